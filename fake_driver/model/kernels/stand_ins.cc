#include "cuseam/fake_driver/model/kernels/stand_ins.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <set>
#include <sstream>
#include <thread>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/base/standard_error.h"
#include "cuseam/fake_driver/model/allocations/multicast.h"
#include "cuseam/fake_driver/model/driver_instance.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

struct Registry : CuseamRegistry {
  StandIns* stand_ins;
};

// The C functions of a launch. They take the process's lock, and throw nothing.
class RunningLaunch : public CuseamLaunch {
 public:
  RunningLaunch(const op::Launch& launch, Execution& execution)
      : CuseamLaunch{},
        process_(execution.process),
        context_(execution.context.owner()),
        activity_(execution.activity),
        checked_(execution.checked) {
    const images::Kernel& declared = *launch.function->kernel;
    for (const images::Parameter& parameter : declared.parameters) {
      pointers_.push_back(launch.arguments.data() + parameter.offset);
      sizes_.push_back(parameter.size);
    }
    sm_ids_ = SmIdsOf(execution.context.resources.sms.tpcs);
    const auto [grid_x, grid_y, grid_z] = launch.grid;
    const auto [block_x, block_y, block_z] = launch.block;
    static_cast<CuseamLaunch&>(*this) = {.struct_size = sizeof(CuseamLaunch),
                                         .kernel = declared.name.c_str(),
                                         .device = context_.device->ordinal,
                                         .grid = {grid_x, grid_y, grid_z},
                                         .block = {block_x, block_y, block_z},
                                         .dynamic_shared_bytes = launch.dynamic_shared,
                                         .sms = sm_ids_.data(),
                                         .sm_count = sm_ids_.size(),
                                         .arguments = pointers_.data(),
                                         .argument_sizes = sizes_.data(),
                                         .argument_count = pointers_.size(),
                                         .view = Enter<&RunningLaunch::ViewRange>,
                                         .multicast_store = Enter<&RunningLaunch::Store>,
                                         .multicast_load = Enter<&RunningLaunch::Load>,
                                         .pause = Pause,
                                         .fault = Enter<&RunningLaunch::Fault>,
                                         .view_rows = Enter<&RunningLaunch::ViewRows>,
                                         .view_flag = Enter<&RunningLaunch::ViewFlag>,
                                         .meet = Enter<&RunningLaunch::Meet>};
  }
  RunningLaunch(const RunningLaunch&) = delete;
  RunningLaunch& operator=(const RunningLaunch&) = delete;

  ~RunningLaunch() {
    for (const std::span<std::byte> range : stitched_) munmap(range.data(), range.size());
  }

  const std::optional<Failure>& failure() const { return failure_; }

 private:
  static RunningLaunch& Of(const CuseamLaunch* launch) {
    return *static_cast<RunningLaunch*>(const_cast<CuseamLaunch*>(launch));
  }

  template <auto kMethod, class Return, class... Arguments>
  static Return Enter(const CuseamLaunch* launch, Arguments... given) noexcept {
    RunningLaunch& self = Of(launch);
    Lock lock;
    self.process_.instance.Enter(lock);
    try {
      if (!self.failure_) return (self.*kMethod)(given...);
    } catch (const Failure& failure) {
      self.failure_ = failure;
    } catch (const std::exception& error) {
      self.failure_ = {CUDA_ERROR_UNKNOWN, error.what()};
    }
    return Return();
  }

  static int Pause(const CuseamLaunch* launch) noexcept {
    std::this_thread::sleep_for(std::chrono::microseconds(20));
    RunningLaunch& self = Of(launch);
    Lock lock;
    self.process_.instance.Enter(lock);
    if (const auto [address, word] = self.last_word_; word != nullptr) {
      self.activity_.flag = {address, nullptr, 0, std::atomic_ref(*word).load(), sizeof *word};
    }
    self.process_.scheduler.Yield(lock, self.activity_);
    return !self.process_.scheduler.stopping() && self.context_.sticky_error == CUDA_SUCCESS;
  }

  void Fault(int code, const char* reason) {
    const std::string what = "kernel " + internal::Demangle(kernel) + " faulted: " + reason;
    process_.notices.Tell(NoteKind::kMisuse, what, "(this faults the context)");
    Fail(code != 0 ? static_cast<CUresult>(code) : CUDA_ERROR_LAUNCH_FAILED, what);
  }

  void FaultAt(CUdeviceptr address, std::size_t size, const char* what) {
    std::ostringstream reason;
    reason << size << " bytes at 0x" << std::hex << address << " " << what;
    Fault(CUDA_ERROR_ILLEGAL_ADDRESS, reason.str().c_str());
  }

  View Resolve(CUdeviceptr address, std::size_t size, bool write, bool multicast) {
    for (std::size_t checked = 0; checked < std::max<std::size_t>(size, 1);) {
      const Allocation* part = FindUsable(process_, address + checked, size - checked);
      if (part == nullptr || (checked > 0 && part->kind != Allocation::Kind::kVirtual)) {
        FaultAt(address, size, "are not all allocated");
      }
      const std::size_t covered = part->base + part->size - address;
      if (covered < size && part->kind != Allocation::Kind::kVirtual) {
        FaultAt(address, size, "go past the end of their allocation");
      }
      const CUmemAccess_flags access = AccessOf(*part, device, context_.peers);
      if (access < (write ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_READ)) {
        FaultAt(address, size, "are not open to this device in that way");
      }
      if (multicast != (part->handle != nullptr &&
                        dynamic_cast<const Multicast*>(part->handle->storage.get()) != nullptr)) {
        FaultAt(address, size,
                multicast ? "are not multicast memory" : "need multicast operations");
      }
      checked = covered;
    }
    return process_.memory.addresses.Resolve(address, std::max<std::size_t>(size, 1));
  }

  // Tells the checks of an access. A multicast load reads every member.
  void Show(const View& range, CUdeviceptr address, std::size_t position, std::size_t size,
            bool writes) {
    if (checked_ == nullptr) return;
    ViewedAt(process_, range, address)
        .ForEachStretch(position, size, true, [&](const checks::Stretch& it) {
          writes ? checked_->WriteResult(it) : checked_->ReadInput(it);
        });
  }

  void* ViewRange(std::uint64_t address, std::size_t size, int writable) {
    return ViewRows(address, size, 0, 1, writable);
  }

  void* ViewRows(std::uint64_t address, std::size_t width, std::size_t pitch, std::size_t rows,
                 int writable) {
    const std::size_t size = Shape{width, std::max<std::size_t>(rows, 1)}.Extent(pitch);
    const View range = Resolve(address, size, writable != 0, false);
    if (pitch <= width) width = size, rows = 1;
    for (std::size_t row = 0; checked_ != nullptr && row < rows; ++row)
      Show(range, address, row * pitch, width, writable != 0);
    return Lend(range, address, size);
  }

  void* ViewFlag(std::uint64_t address, std::size_t size) {
    const View range = Resolve(address, size, true, false);
    if (checked_ != nullptr) {
      ViewedAt(process_, range, address).ForEachStretch(true, [&](const checks::Stretch& it) {
        checked_->ShareFlag(it);
      });
    }
    return Lend(range, address, size);
  }

  void Meet(std::uint64_t key) {
    if (checked_ != nullptr) checked_->Meet(key);
  }

  void* Lend(const View& range, std::uint64_t address, std::size_t size) {
    in_use_.insert(range.owners().begin(), range.owners().end());
    void* data = range.pieces().size() == 1 ? range.pieces()[0].bytes.data() : Stitch(range);
    if ((size == 4 || size == 8) && address % size == 0)
      last_word_ = {address, static_cast<std::uint32_t*>(data)};
    return data;
  }

  // Maps the pieces of a view side by side. They meet at page boundaries.
  std::byte* Stitch(const View& range) {
    const std::size_t lead = range.pieces()[0].file_offset % getpagesize();
    const std::size_t size = RoundUp(lead + range.size(), kDevicePage);
    std::byte* start = ReserveHostRange(size);
    Require(start != nullptr, CUDA_ERROR_OUT_OF_MEMORY,
            "the host has no address space left for a kernel's view");
    stitched_.emplace_back(start, size);
    for (const View::Piece& piece : range.pieces()) {
      const std::size_t before = piece.position == 0 ? lead : 0;
      process_.memory.arena->file().Map(piece.file_offset - before, before + piece.bytes.size(),
                                        start + lead + piece.position - before);
    }
    return start + lead;
  }

  int Store(std::uint64_t address, const void* value, std::size_t size) {
    const View source({static_cast<std::byte*>(const_cast<void*>(value)), size});
    if (size == 0) return 1;
    const View range = Resolve(address, size, true, true);
    Show(range, address, 0, size, true);
    range.CopyFrom(0, source, 0, size);
    return 1;
  }

  std::size_t Load(std::uint64_t address, std::size_t size, void* values,
                   std::size_t most_members) {
    const View range = Resolve(address, size, false, true);
    const std::vector<std::byte*> words = range.WordsAt(0);
    Require(range.pieces().size() == 1, CUDA_ERROR_MISALIGNED_ADDRESS,
            "a multicast load spans two bindings");
    Require(words.size() <= most_members, CUDA_ERROR_MISALIGNED_ADDRESS,
            "a multicast load has too little room for the members");
    Show(range, address, 0, size, false);
    for (std::size_t i = 0; i < words.size(); ++i) {
      std::memcpy(static_cast<std::byte*>(values) + i * size, words[i], size);
    }
    return words.size();
  }

  Process& process_;
  Context& context_;
  Activity& activity_;
  checks::CheckedWork* const checked_;
  std::pair<CUdeviceptr, std::uint32_t*> last_word_{};  // What it is likely to be waiting for.
  std::vector<const void*> pointers_;
  std::vector<std::size_t> sizes_;
  std::vector<unsigned> sm_ids_;
  std::set<std::shared_ptr<const Storage>> in_use_;
  std::vector<std::span<std::byte>> stitched_;
  std::optional<Failure> failure_;
};

void LoadPlugIn(const std::string& path, StandIns& stand_ins) {
  const auto add = [](const CuseamRegistry* registry, const char* kernel, CuseamStandIn stand_in,
                      void* data) {
    static_cast<const Registry*>(registry)->stand_ins->emplace(
        kernel,
        std::make_shared<StandIn>([=](const CuseamLaunch& launch) { stand_in(&launch, data); }));
  };
  const Registry registry{{sizeof(CuseamRegistry), add}, &stand_ins};
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "CuseamRegisterStandIns") : nullptr;
  if (entry == nullptr) {
    const char* error = dlerror();
    const std::string reason = "cannot load stand-ins: " + (error != nullptr ? error : path);
    Say(reason);
    Fail(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, reason);
  }
  reinterpret_cast<decltype(&CuseamRegisterStandIns)>(entry)(&registry);
}

}  // namespace

void LoadPlugIns(Process& process) {
  for (const std::string& path : process.machine.stand_ins)
    LoadPlugIn(path, process.kernels.stand_ins);
}

std::shared_ptr<const StandIn> FindStandIn(Process& process, const std::string& kernel) {
  KernelArea& area = process.kernels;
  // Not at cuInit, which every program would pay for.
  const std::string& shipped = process.instance.live_machine->shipped_stand_ins;
  if (!process.machine.RunsPtx() && !area.has_shipped_stand_ins && !shipped.empty() &&
      !area.stand_ins.contains(kernel)) {
    LoadPlugIn(shipped, area.stand_ins);
    area.has_shipped_stand_ins = true;
  }
  const auto found = area.stand_ins.find(kernel);
  return found != area.stand_ins.end() ? found->second : nullptr;
}

void RunStandIn(const op::Launch& launch, Execution& execution) {
  RunningLaunch running(launch, execution);
  {
    const Unlocked unlocked(execution.lock);
    (*launch.stand_in)(running);
  }
  if (const std::optional<Failure>& failure = running.failure())
    Fail(failure->code, failure->reason);
}

}  // namespace cuseam::model
