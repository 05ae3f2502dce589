#include "cuseam/fake_driver/model/kernels/running_kernel.h"

#include <thread>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/model/allocations/multicast.h"
#include "cuseam/fake_driver/model/allocations/surroundings.h"
#include "cuseam/fake_driver/model/driver_instance.h"
#include "cuseam/fake_driver/model/work/checking.h"
#include "cuseam/fake_driver/ptx/launch.h"

namespace cuseam::model {
namespace {

// Under a schedule that takes turns, a kernel keeps its own until it waits, or for this long.
constexpr std::uint64_t kWarpTurnsInATurn = 1 << 20;

// The process, as one launch sees it. Each method takes the lock, unless the launch is
// checked: then it has one thread, which holds the lock but while it sleeps.
class KernelsView final : public ptx::Machine {
 public:
  explicit KernelsView(Execution& execution)
      : instance_(execution.process.instance),
        context_(OwnerOf(execution.activity.context)),
        activity_(execution.activity),
        held_(execution.checked != nullptr ? &execution.lock : nullptr),
        revocations_(execution.process.memory.revocations) {}

  std::optional<ptx::Region> Find(std::uint64_t address) override {
    Lock own;
    Process& process = instance_.Enter(LockOr(own));
    const Allocation* allocation = FindUsable(process, address, 1);
    if (allocation == nullptr) return std::nullopt;
    // A compiler may widen an aligned read of a variable.
    AddressRange range{allocation->base, RoundUp(allocation->size, allocation->of_module ? 16 : 1)};
    if (DeviceHeap* heap = HeapAt(process, address)) {
      const DeviceHeap::Piece* piece = heap->pieces().Find(address);
      if (piece == nullptr) return std::nullopt;
      range = {piece->base, piece->size};
    }
    const CUmemAccess_flags access =
        AccessOf(*allocation, context_->device->ordinal, context_->peers);
    const bool is_multicast =
        allocation->handle != nullptr &&
        dynamic_cast<const Multicast*>(allocation->handle->storage.get()) != nullptr;
    std::optional<ptx::Region> region;
    Attempt([&] { region = RegionAround(process, address, range, is_multicast); });
    if (!region) return std::nullopt;
    region->is_readable = Allows(access, false);
    region->is_writable = Allows(access, true);
    region->is_seen_by_host = allocation->is_seen_by_host();
    return region;
  }

  const std::atomic<std::uint64_t>& revocations() const override { return revocations_; }

  std::shared_ptr<const ptx::Texture> FindTexture(std::uint64_t handle) override {
    Lock own;
    Process& process = instance_.Enter(LockOr(own));
    return process.arrays.FindForKernel(process, *context_, handle);
  }

  std::string DescribeSurroundings(std::uint64_t address) override {
    Lock own;
    Process& process = instance_.Enter(LockOr(own));
    if (DeviceHeap* heap = HeapAt(process, address))
      return "in the heap of malloc, " + DescribeNearest(heap->pieces().items(), address);
    return model::DescribeSurroundings(process, address);
  }

  std::uint64_t Allocate(std::size_t size) override {
    Lock own;
    Process& process = instance_.Enter(LockOr(own));
    std::optional<DeviceHeap>& heap = process.kernels.heaps[context_->id];
    if (!heap) {
      Attempt([&] {
        Allocation& memory = model::Allocate(process, context_, Allocation::Kind::kDevice,
                                             MallocHeapSize(*context_));
        memory.of_module = true;
        heap.emplace(memory.base, memory.size);
      });
    }
    const CUdeviceptr piece = heap ? heap->Allocate(size) : 0;
    if (piece != 0 && size != 0 && held_ != nullptr)
      NoteAllocated(process, process.memory.addresses.Resolve(piece, size), false);
    return piece;
  }

  bool Free(std::uint64_t address) override {
    Lock own;
    Process& process = instance_.Enter(LockOr(own));
    ++process.memory.revocations;
    DeviceHeap* heap = HeapAt(process, address);
    return heap != nullptr && heap->Free(address);
  }

  void Print(Output output, std::string_view text) override {
    Lock own;
    instance_.Enter(LockOr(own))
        .kernels.output.Add(output == Output::kErrors ? stderr : stdout, text);
  }

  void ReportMisuse(const std::string& what) override {
    instance_.notices.Tell(NoteKind::kMisuse,
                           "kernel " + internal::Demangle(activity_.purpose.name) + " " + what,
                           "(a GPU may hang or go on)");
  }

  void Sleep(std::chrono::nanoseconds length) override {
    std::optional<Unlocked> unlocked;
    if (held_ != nullptr) unlocked.emplace(*held_);
    std::this_thread::sleep_for(length);
  }

  bool CheckIn(const ptx::Status& status) override {
    // A mutex is not fair, so others get it only if it stays free until they have woken.
    if (held_ != nullptr && !status.is_waiting) Sleep(std::chrono::microseconds(10));
    Lock own;
    Scheduler& scheduler = instance_.Enter(LockOr(own)).scheduler;
    if (status.has_progressed) scheduler.NoteProgress();
    if (!status.wait.empty()) activity_.kernel_wait = status.wait;
    if (status.is_waiting || status.turns > kWarpTurnsInATurn)
      scheduler.Yield(LockOr(own), activity_);
    return !scheduler.stopping() && !HasShutDown() && context_->sticky_error == CUDA_SUCCESS;
  }

  bool SetCondition(std::uint64_t handle, unsigned value) override {
    Lock own;
    const std::shared_ptr<Condition> condition =
        instance_.Enter(LockOr(own)).graphs.FindCondition(handle);
    if (condition == nullptr || OwnerOf(condition->context) != context_) return false;
    condition->value = value;
    return true;
  }

 private:
  Lock& LockOr(Lock& own) const { return held_ != nullptr ? *held_ : own; }

  DeviceHeap* HeapAt(Process& process, CUdeviceptr address) const {
    const auto found = process.kernels.heaps.find(context_->id);
    return found != process.kernels.heaps.end() && found->second && found->second->Covers(address)
               ? &*found->second
               : nullptr;
  }

  // Multicast memory is bound a page at a time. Of other memory, a bounded part keeps this quick.
  static ptx::Region RegionAround(Process& process, CUdeviceptr address, AddressRange range,
                                  bool is_multicast) {
    const std::size_t reach = is_multicast ? kDevicePage : 1024 * kMiB;
    const CUdeviceptr first = std::max<CUdeviceptr>(range.base, address / reach * reach);
    const CUdeviceptr end =
        std::min<CUdeviceptr>(range.base + range.size, RoundUp(address + 1, reach));
    const auto view =
        std::make_shared<const View>(process.memory.addresses.Resolve(first, end - first));
    const View::Piece& piece = *std::prev(
        std::ranges::upper_bound(view->pieces(), address - first, {}, &View::Piece::position));
    return {.base = first + piece.position,
            .size = piece.bytes.size(),
            .bytes = piece.bytes.data(),
            .replicas = is_multicast ? view->WordsAt(piece.position) : std::vector<std::byte*>(),
            .owner = view};
  }

  DriverInstance& instance_;
  const ContextPtr context_;
  Activity& activity_;
  Lock* const held_;
  const std::atomic<std::uint64_t>& revocations_;
};

}  // namespace

void RunProgram(const op::Launch& launch, Execution& execution) {
  Process& process = execution.process;
  const GpuModel& gpu = *execution.context.device->model;
  const std::vector<unsigned> sms = SmIdsOf(execution.context.resources.sms.tpcs);
  const std::uint64_t id = ++process.kernels.launches;
  const bool is_seeded = process.machine.schedule != ScheduleKind::kEager;
  ptx::Launch described{
      .grid = launch.grid,
      .block = launch.block,
      .cluster = launch.cluster,
      .is_cooperative = launch.attributes.cooperative != 0,
      .dynamic_shared = launch.dynamic_shared,
      .arguments = launch.arguments,
      .parameters = launch.function->kernel->parameters,
      .globals = *launch.globals,
      .id = id,
      .compute_capability = gpu.compute_capability(),
      .clock_khz = gpu.Attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
      .sms = sms,
      .sms_of_gpu = static_cast<unsigned>(gpu.sm_count()),
      .warps_of_sm = static_cast<unsigned>(
          gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) / 32),
      .most_resident_blocks = launch.blocks_per_sm * sms.size(),
      .seed = is_seeded ? std::optional(id << 32 | process.machine.seed) : std::nullopt};
  if (checks::CheckedWork* checked = execution.checked)
    described.observe = [checked](ptx::Cluster& cluster) { return checked->Observe(cluster); };
  KernelsView machine(execution);
  process.scheduler.KeepTurn(execution.activity);
  std::optional<Failure> failure;
  {
    std::optional<Unlocked> unlocked;
    if (execution.checked == nullptr) unlocked.emplace(execution.lock);
    failure = Attempt([&] { ptx::Run(*launch.program, described, machine); });
  }
  process.scheduler.NoteProgress();
  if (!failure || HasShutDown()) return;
  process.kernels.output.Flush();  // Once the context has faulted, no call waits.
  const std::string& name = launch.function->kernel->name;
  const std::string what = "kernel " + internal::Demangle(name) + " faulted: " + failure->reason;
  if (failure->code == CUDA_ERROR_NOT_SUPPORTED) {
    process.notices.Tell(NoteKind::kKernelMissing, name, "cannot run: " + failure->reason);
  } else {
    process.notices.Tell(NoteKind::kMisuse, what, "(this faults the context)");
  }
  Fail(failure->code, what);
}

}  // namespace cuseam::model
