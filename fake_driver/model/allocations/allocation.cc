#include <sys/mman.h>

#include <algorithm>
#include <iterator>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/streams/waiting.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

using Kind = Allocation::Kind;

// Allocations up to this size share a device page with others.
constexpr std::size_t kLargestShared = kMiB;

constexpr std::size_t kPoisonSize = 4 * kKiB;
constexpr long kMostPoisoned = 4096;
constexpr std::byte kPoison[] = {std::byte{0xcd}};

RangeAllocator& HeapOf(Context& context, Kind kind, unsigned host_flags) {
  return context.heaps[{static_cast<int>(kind), (host_flags & CU_MEMHOSTALLOC_WRITECOMBINED) != 0}];
}

CUdeviceptr MapBlock(Process& process, const Context& context, Kind kind, std::size_t size,
                     unsigned host_flags, Contents contents) {
  if (kind == Kind::kDevice) {
    return process.memory.addresses.MapAnywhere(
        NewDeviceStorage(process, *context.device, size, contents));
  }
  const auto storage = std::make_shared<HostStorage>(size);
  process.memory.addresses.Map(AddressOf(storage->data()), storage, host_flags);
  return AddressOf(storage->data());
}

CUdeviceptr Place(Process& process, Context& context, Kind kind, std::size_t size,
                  unsigned host_flags) {
  if (kind == Kind::kManaged)
    RequireFeature(*context.device->model, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY);
  Require(size < kImpossibleSize, CUDA_ERROR_OUT_OF_MEMORY,
          "the size is more than any machine has");
  if (size > kLargestShared) {
    return MapBlock(process, context, kind, RoundUp(size, kDevicePage), host_flags,
                    Contents::kZeros);
  }
  RangeAllocator& heap = HeapOf(context, kind, host_flags);
  for (;;) {
    if (const auto base = heap.Allocate(RoundUp(size, kAllocationAlignment))) return *base;
    heap.AddRegion(MapBlock(process, context, kind, kDevicePage, host_flags, Contents::kAnything),
                   kDevicePage);
  }
}

}  // namespace

void Access::Set(CUdevice device, CUmemAccess_flags flags) {
  read[device] = flags != CU_MEM_ACCESS_FLAGS_PROT_NONE;
  write[device] = flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
}

CUmemAccess_flags Access::Of(CUdevice device) const {
  if (write[device]) return CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
  return read[device] ? CU_MEM_ACCESS_FLAGS_PROT_READ : CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

void RequireValidAccess(CUmemAccess_flags flags) {
  Require(flags == CU_MEM_ACCESS_FLAGS_PROT_NONE || flags == CU_MEM_ACCESS_FLAGS_PROT_READ ||
              flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
          "the access flags are not none, read or read-write");
}

Poison::Poison(Process& process) {
  if (process.memory.poison_budget.use_count() <= kMostPoisoned)
    share_ = process.memory.poison_budget;
}

void Poison::Apply(const Storage& storage) const {
  if (share_ == nullptr) return;
  View view;
  storage.AppendTo(view, 0, kPoisonSize);
  view.Fill(0, kPoisonSize, kPoison);
}

void Poison::Apply(Process& process, CUdeviceptr address, std::size_t size) const {
  if (share_ == nullptr) return;
  const View view = process.memory.addresses.Resolve(address, std::min(size, kPoisonSize));
  view.Fill(0, view.size(), kPoison);
}

bool Allocation::is_host_memory() const {
  if (kind == Kind::kVirtual)
    return handle->properties.location.type != CU_MEM_LOCATION_TYPE_DEVICE;
  if (kind == Kind::kPooled) return pool->is_on_host();
  return kind == Kind::kPinned || kind == Kind::kRegistered;
}

bool Allocation::is_managed() const {
  return kind == Kind::kPooled ? pool->is_managed() : kind == Kind::kManaged;
}

void ShowToHost(Process& process, const SharedStorage& storage, CUdeviceptr base,
                std::size_t size) {
  process.memory.arena->file().Map(storage.file_offset(), size, PointerTo(base));
}

void HideFromHost(CUdeviceptr base, std::size_t size) {
  Require(mmap(PointerTo(base), size, PROT_NONE,
               MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED,
          CUDA_ERROR_OUT_OF_MEMORY, "the host refused to change a mapping");
}

std::shared_ptr<SharedStorage> NewDeviceStorage(Process& process, const Device& device,
                                                std::size_t size, Contents contents) {
  return std::make_shared<SharedStorage>(process.memory.arena, size, device.gpu,
                                         device.model->memory, contents);
}

CUmemAccess_flags AccessOf(const Allocation& allocation, CUdevice device,
                           const std::set<unsigned long long>& peers) {
  if (allocation.is_managed()) return CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
  if (allocation.kind == Kind::kVirtual || allocation.is_of_graph())
    return allocation.access.Of(device);
  if (allocation.kind == Kind::kPooled) return allocation.pool->access.Of(device);
  if (allocation.read_only) return CU_MEM_ACCESS_FLAGS_PROT_READ;
  // Imported memory is mapped into the context that opened it.
  const bool is_on_a_device =
      allocation.kind == Kind::kDevice || allocation.kind == Kind::kImported;
  const bool reachable = !is_on_a_device || allocation.context->device->ordinal == device ||
                         peers.contains(allocation.context->id);
  return reachable ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

Allocation& AddAllocation(Process& process, Allocation allocation) {
  allocation.id = ++process.ids_given;
  return process.memory.allocations.Add(std::move(allocation));
}

Allocation& Allocate(Process& process, const ContextPtr& context, Kind kind, std::size_t size,
                     unsigned host_flags) {
  const ContextPtr owner = OwnerOf(context);
  Allocation& allocation =
      AddAllocation(process, {.base = Place(process, *owner, kind, size, host_flags),
                              .size = size,
                              .kind = kind,
                              .device = owner->device->ordinal,
                              .context = owner,
                              .sync_memops = kind == Kind::kManaged,
                              .poison = Poison(process)});
  allocation.poison.Apply(process, allocation.base, size);
  NoteAllocated(process, allocation);
  return allocation;
}

Allocation Retire(Process& process, CUdeviceptr base) {
  Allocation allocation = process.memory.allocations.Remove(base);
  process.ledger.RemoveAll(base);
  process.memory.retired.emplace(allocation.id, allocation);
  return allocation;
}

void FreeRetired(Process& process, const Allocation& allocation) {
  process.memory.retired.erase(allocation.id);
  ++process.memory.revocations;
  const Mapping& block = *process.memory.addresses.FindMapping(allocation.base);
  RangeAllocator& heap = HeapOf(*allocation.context, allocation.kind, block.host_flags);
  if (heap.Covers(allocation.base)) {
    heap.Free(allocation.base, RoundUp(allocation.size, kAllocationAlignment));
    if (!heap.RemoveRegionIfFree(allocation.base)) return;
  }
  process.memory.addresses.UnmapAndRelease(block.base);
}

void SynchronizeAndFree(Call& call, CUdeviceptr base) {
  Process& process = call.process();
  const Allocation allocation = Retire(process, base);
  const ContextPtr& owner = allocation.context;
  std::vector<TaskPtr> users;
  for (const auto& [handle, context] : process.contexts.by_handle.all()) {
    const bool can_reach_it = context == owner || context->peers.contains(owner->id) ||
                              allocation.is_host_memory() || allocation.kind == Kind::kManaged;
    if (can_reach_it)
      std::ranges::copy(OutstandingWork(process, *context), std::back_inserter(users));
  }
  if (!users.empty()) Await(call, process.scheduler.Add(users));
  FreeRetired(process, allocation);
  RequireNoFault(*owner);
}

const Allocation& RequireRange(Process& process, CUdeviceptr address, std::size_t size,
                               bool write) {
  const Allocation* const first = process.memory.allocations.Find(address);
  Require(first != nullptr,
          "the address is not in any allocation: it may be freed, unmapped or the host's");
  if (first->kind != Kind::kVirtual) {
    if (!Fits(address - first->base, size, first->size)) {
      Fail(CUDA_ERROR_INVALID_VALUE,
           std::to_string(size) + " bytes at offset " + std::to_string(address - first->base) +
               " go past the end of an allocation of " + std::to_string(first->size));
    }
    Require(!(write && first->read_only), "the memory was registered as read-only");
    return *first;
  }
  for (const Allocation* part = first;;
       part = process.memory.allocations.Find(part->base + part->size)) {
    Require(part != nullptr && part->kind == Kind::kVirtual,
            "the range goes past the end of what is mapped");
    Require(
        (write ? part->access.write : part->access.read).any() || Allows(part->host_access, write),
        write ? "cuMemSetAccess has not granted write access to the mapping"
              : "cuMemSetAccess has not granted access to the mapping");
    if (size <= part->base + part->size - address) return *first;
  }
}

}  // namespace cuseam::model
