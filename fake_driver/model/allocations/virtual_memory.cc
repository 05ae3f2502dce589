#include "cuseam/fake_driver/model/allocations/virtual_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <span>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/allocations/multicast.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

constexpr int kHasVirtualMemory = CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED;

bool IsWholePages(std::size_t size) { return size > 0 && size % kDevicePage == 0; }

bool IsHost(const CUmemLocation& location) {
  return location.type == kLocationHostNuma || location.type == kLocationHost;
}

std::shared_ptr<SharedStorage> NewStorage(Call& call, const CUmemAllocationProp& properties,
                                          std::size_t size) {
  const CUmemLocation& location = properties.location;
  if (location.type == CU_MEM_LOCATION_TYPE_DEVICE) {
    const Device& device = FindDevice(call, location.id);
    Require(properties.type == CU_MEM_ALLOCATION_TYPE_PINNED,
            "the type of allocation is not pinned");
    RequireFeature(*device.model, kHasVirtualMemory);
    if (properties.allocFlags.gpuDirectRDMACapable != 0) {
      RequireFeature(*device.model, CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED,
                     CUDA_ERROR_INVALID_DEVICE);
    }
    RequireHandleTypes(call, device.gpu, properties.requestedHandleTypes);
    return NewDeviceStorage(call.process(), device, size);
  }
  Require(IsHost(location), "this driver does not take that type of location");
  Require(properties.type == CU_MEM_ALLOCATION_TYPE_PINNED, "the type of allocation is not pinned");
  Require(location.type == kLocationHost ? properties.requestedHandleTypes == 0 : location.id == 0,
          location.type == kLocationHost ? "host memory can be shared only if it names a NUMA node"
                                         : "the host has only NUMA node 0");
  RequireFeature(*FindDevice(call, 0).model, location.type == kLocationHost
                                                 ? internal::kAttributeHostVirtualMemory
                                                 : internal::kAttributeHostNumaVirtualMemory);
  RequireHandleTypes(call, kOnHost, properties.requestedHandleTypes);
  Require(size < kImpossibleSize, CUDA_ERROR_OUT_OF_MEMORY,
          "the size is more than any machine has");
  return std::make_shared<SharedStorage>(call.process().memory.arena, size, kOnHost);
}

// Compression is a hint, and a handle's properties say whether it was taken.
CUmemAllocationProp AsGranted(Call& call, CUmemAllocationProp properties) {
  if (properties.location.type == CU_MEM_LOCATION_TYPE_DEVICE &&
      FindDevice(call, properties.location.id)
              .model->Attribute(CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED) == 0)
    properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
  return properties;
}

void ForgetIfUnused(Process& process, const MemoryHandle& memory) {
  if (memory.references == 0 && memory.mappings == 0) process.memory.handles.Remove(memory.handle);
}

// The mappings in a range, which must start in a reservation and cut through none of them.
std::vector<Allocation*> MappingsIn(Process& process, CUdeviceptr address, std::size_t size) {
  Require(size > 0, "the size is 0");
  Require(size < kImpossibleSize, "the size is more than any machine has");
  Require(process.memory.reservations.Find(address) != nullptr,
          "the address is not in a reservation");
  std::vector<Allocation*> mappings;
  for (CUdeviceptr next = address; next < address + size;) {
    Allocation* mapping = process.memory.allocations.FindOverlap(next, address + size - next);
    if (mapping == nullptr) break;
    next = mapping->base + mapping->size;
    Require(mapping->kind == Allocation::Kind::kVirtual,
            "the range covers memory that cuMemMap did not map");
    Require(mapping->base >= address && next <= address + size,
            "the range covers only part of a mapping");
    mappings.push_back(mapping);
  }
  return mappings;
}

// What a kernel will touch shows only when it runs.
void WarnIfInUse(Call& call, const Allocation& mapping) {
  for (const TaskPtr& task : call.process().scheduler.unfinished()) {
    const Purpose& purpose = task->activity().purpose;
    for (const auto& [base, size] : purpose.uses) {
      if (base >= mapping.base + mapping.size || base + size <= mapping.base) continue;
      call.ReleasesEarly("unmapped memory that a queued " + std::string(purpose.name) +
                         " still uses");
    }
  }
}

void SetHostAccess(Process& process, Allocation& mapping, CUmemAccess_flags flags) {
  mapping.host_access = flags;
  if (flags == CU_MEM_ACCESS_FLAGS_PROT_NONE) return HideFromHost(mapping.base, mapping.size);
  ShowToHost(process, static_cast<const SharedStorage&>(*mapping.handle->storage), mapping.base,
             mapping.size);
  if (flags == CU_MEM_ACCESS_FLAGS_PROT_READ)
    mprotect(PointerTo(mapping.base), mapping.size, PROT_READ);
}

void ValidateGrant(Call& call, const Allocation& mapping, const CUmemAccessDesc& grant) {
  RequireValidAccess(grant.flags);
  if (IsHost(grant.location)) {
    return Require(mapping.is_host_memory(), CUDA_ERROR_NOT_SUPPORTED,
                   "the host cannot be given access to device memory");
  }
  Require(grant.location.type == CU_MEM_LOCATION_TYPE_DEVICE,
          "this driver does not take that type of location");
  const Device& device = FindDevice(call, grant.location.id, CUDA_ERROR_INVALID_VALUE);
  RequireFeature(*device.model, kHasVirtualMemory);
  if (const auto* multicast = dynamic_cast<const Multicast*>(mapping.handle->storage.get())) {
    return Require(multicast->HasMember(device.gpu), CUDA_ERROR_INVALID_DEVICE,
                   "the device has not joined the multicast object");
  }
  const int owner = static_cast<const SharedStorage&>(*mapping.handle->storage).gpu();
  Require(owner == kOnHost || owner == device.gpu || ArePeers(call.machine(), owner, device.gpu),
          CUDA_ERROR_INVALID_DEVICE, "the device is not a peer of the GPU that has the memory");
}

void SetDeviceAccess(Call& call, Allocation& mapping, const CUmemAccessDesc& grant) {
  if (const auto* storage = dynamic_cast<const SharedStorage*>(mapping.handle->storage.get())) {
    mapping.peer_links.Set(call.process(), FindDevice(call, grant.location.id).gpu, storage->gpu(),
                           grant.flags);
  }
  mapping.access.Set(grant.location.id, grant.flags);
}

}  // namespace

std::shared_ptr<MemoryHandle> FindMemoryHandle(Call& call, CUmemGenericAllocationHandle handle) {
  return call.Find(call.process().memory.handles, handle, CUDA_ERROR_INVALID_VALUE);
}

void RequireHandleTypes(const Call& call, int gpu, unsigned long long types) {
  Require((types & (CU_MEM_HANDLE_TYPE_WIN32 | CU_MEM_HANDLE_TYPE_WIN32_KMT)) == 0,
          "the handle type is for Windows");
  const GpuModel& model = call.machine().gpus[std::max(gpu, 0)];
  if ((types & CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR) != 0)
    RequireFeature(model, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED);
  if ((types & CU_MEM_HANDLE_TYPE_FABRIC) == 0) return;
  const std::optional<int> advertised = AttributeOf(
      call.machine(), std::max(gpu, 0), CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED);
  Require(advertised != 0, CUDA_ERROR_NOT_SUPPORTED, "the GPU does not have fabric handles");
  Require(call.machine().HasImexChannel(), CUDA_ERROR_NOT_PERMITTED,
          "fabric handles need an IMEX channel, and the machine has none");
  if (gpu == kOnHost) RequireFeature(model, internal::kAttributeHostNumaMultinodeIpc);
}

const Device* DeviceOfGpu(const Process& process, int gpu) {
  const auto device = std::ranges::find(process.contexts.devices, gpu, &Device::gpu);
  return device != process.contexts.devices.end() ? &*device : nullptr;
}

// The driver does not look at the properties.
void MemGetAllocationGranularity(Call& call, size_t* granularity,
                                 const CUmemAllocationProp* properties,
                                 CUmemAllocationGranularity_flags option) {
  call.process();
  RequireOutput(granularity);
  Require(properties != nullptr, "the properties are null");
  Require(static_cast<unsigned>(option) <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED,
          "the option is unknown");
  *granularity = kDevicePage;
}

void MemAddressReserve(Call& call, CUdeviceptr* address, size_t size, size_t alignment,
                       CUdeviceptr hint, unsigned long long flags) {
  Process& process = call.process();
  RequireOutput(address);
  Require(std::ranges::any_of(
              process.contexts.devices,
              [](const Device& it) { return it.model->Attribute(kHasVirtualMemory) != 0; }),
          CUDA_ERROR_NOT_SUPPORTED, "no GPU has virtual memory management");
  Require(IsWholePages(size), "the size is not a positive multiple of 2 MiB");
  Require(std::popcount(alignment) <= 1, "the alignment is not a power of two");
  Require(hint % kDevicePage == 0, "the address that is asked for is not a multiple of 2 MiB");
  RequireNoFlags(flags);
  *address = process.memory.reservations
                 .Add({process.memory.addresses.Reserve(size, alignment, hint), size})
                 .base;
  call.Hand(*address, size);
}

void MemAddressFree(Call& call, CUdeviceptr address, size_t size) {
  Process& process = call.process();
  const Reservation* reservation = process.memory.reservations.FindBase(address);
  Require(reservation != nullptr, "no reservation starts at the address");
  Require(reservation->size == size, "the size is not that of the reservation");
  Require(!process.memory.addresses.IsAnyMapped(address, size),
          "part of the reservation is still mapped");
  process.memory.reservations.Remove(address);
  process.ledger.RemoveReservation(address);
  process.memory.addresses.Release(address, size);
}

void MemCreate(Call& call, CUmemGenericAllocationHandle* handle, size_t size,
               const CUmemAllocationProp* properties, unsigned long long flags) {
  Process& process = call.process();
  RequireOutput(handle);
  Require(properties != nullptr, "the properties are null");
  RequireNoFlags(flags);
  Require(IsWholePages(size), "the size is not a positive multiple of 2 MiB");
  Require((properties->allocFlags.usage & CU_MEM_CREATE_USAGE_TILE_POOL) == 0 ||
              properties->requestedHandleTypes == 0,
          "a tile pool cannot be shared");
  const auto memory =
      std::make_shared<MemoryHandle>(MemoryHandle{.storage = NewStorage(call, *properties, size),
                                                  .properties = AsGranted(call, *properties),
                                                  .poison = Poison(process)});
  memory->poison.Apply(*memory->storage);
  if (process.checker != nullptr)
    NoteAllocated(process, ViewOfAll(*memory->storage),
                  properties->location.type != CU_MEM_LOCATION_TYPE_DEVICE);
  *handle = call.Hand(process.memory.handles.Add(memory), size);
}

void MemRelease(Call& call, CUmemGenericAllocationHandle handle) {
  const std::shared_ptr<MemoryHandle> memory = FindMemoryHandle(call, handle);
  Require(memory->references > 0, "the handle has already been released");
  --memory->references;
  call.process().ledger.RemoveOne(handle);
  ForgetIfUnused(call.process(), *memory);
}

void MemRetainAllocationHandle(Call& call, CUmemGenericAllocationHandle* handle, void* address) {
  const Allocation* mapping = call.process().memory.allocations.Find(AddressOf(address));
  RequireOutput(handle);
  Require(mapping != nullptr && mapping->handle != nullptr,
          "the address is not mapped by cuMemMap");
  ++mapping->handle->references;
  *handle = call.Hand(mapping->handle->handle, mapping->size);
}

void MemGetAllocationPropertiesFromHandle(Call& call, CUmemAllocationProp* properties,
                                          CUmemGenericAllocationHandle handle) {
  const std::shared_ptr<MemoryHandle> memory = FindMemoryHandle(call, handle);
  RequireOutput(properties);
  *properties = memory->properties;
  properties->allocFlags.usage &= ~CU_MEM_CREATE_USAGE_TILE_POOL;
}

// Only a whole handle can be mapped.
void MemMap(Call& call, CUdeviceptr address, size_t size, size_t offset,
            CUmemGenericAllocationHandle handle, unsigned long long flags) {
  Process& process = call.process();
  Require(address != 0, "the address is null");
  Require(size > 0, "the size is 0");
  RequireNoFlags(flags);
  const std::shared_ptr<MemoryHandle> memory = FindMemoryHandle(call, handle);
  Require(!memory->is_tile_pool(), "a tile pool is only for arrays");
  Require(offset == 0, CUDA_ERROR_NOT_SUPPORTED, "the offset must be 0");
  Require(size == memory->storage->size(), CUDA_ERROR_NOT_SUPPORTED,
          "the size is not that of the whole handle");
  if (const auto* multicast = dynamic_cast<const Multicast*>(memory->storage.get())) {
    multicast->WaitForAllMembers(call);
  }
  const Reservation* reservation = process.memory.reservations.Find(address);
  Require(reservation != nullptr, "the address is not in a reservation");
  Require(address % kDevicePage == 0, "the address is not a multiple of 2 MiB");
  Require(Fits(address - reservation->base, size, reservation->size),
          "the range goes past the end of its reservation");
  Require(!process.memory.addresses.IsAnyMapped(address, size), "the range is already mapped");
  ++memory->mappings;
  process.memory.addresses.Map(address, memory->storage, CU_MEMHOSTALLOC_PORTABLE);
  AddAllocation(process,
                {.base = address,
                 .size = size,
                 .kind = Allocation::Kind::kVirtual,
                 .device = IsHost(memory->properties.location) ? 0 : memory->properties.location.id,
                 .handle = memory});
  call.Hand(address, size);
}

// Gaps are allowed. It does not wait for queued work.
void MemUnmap(Call& call, CUdeviceptr address, size_t size) {
  Process& process = call.process();
  for (Allocation* mapping : MappingsIn(process, address, size)) {
    if (mapping->host_access != CU_MEM_ACCESS_FLAGS_PROT_NONE)
      SetHostAccess(process, *mapping, CU_MEM_ACCESS_FLAGS_PROT_NONE);
    ++process.memory.revocations;
    const Allocation removed = process.memory.allocations.Remove(mapping->base);
    WarnIfInUse(call, removed);
    process.ledger.RemoveOne(removed.base);
    process.memory.addresses.Unmap(removed.base);
    --removed.handle->mappings;
    ForgetIfUnused(process, *removed.handle);
  }
}

void MemSetAccess(Call& call, CUdeviceptr address, size_t size, const CUmemAccessDesc* grants,
                  size_t count) {
  Process& process = call.process();
  Require(grants != nullptr && count > 0, "the array of access descriptions is null or empty");
  std::vector<Allocation*> mappings = MappingsIn(process, address, size);
  Require(!mappings.empty(), "nothing is mapped in the range");
  Require(mappings.front()->base == address &&
              mappings.back()->base + mappings.back()->size == address + size,
          "the range starts or ends where nothing is mapped");
  // A gap in the middle is no error, but the driver stops there.
  const auto before_gap = std::ranges::adjacent_find(
      mappings,
      [](const auto* left, const auto* right) { return left->base + left->size != right->base; });
  if (before_gap != mappings.end()) mappings.erase(before_gap + 1, mappings.end());
  for (const Allocation* mapping : mappings) {
    for (const CUmemAccessDesc& grant : std::span(grants, count))
      ValidateGrant(call, *mapping, grant);
  }
  ++process.memory.revocations;
  for (Allocation* mapping : mappings) {
    for (const CUmemAccessDesc& grant : std::span(grants, count)) {
      IsHost(grant.location) ? SetHostAccess(process, *mapping, grant.flags)
                             : SetDeviceAccess(call, *mapping, grant);
    }
  }
}

void MemGetAccess(Call& call, unsigned long long* flags, const CUmemLocation* location,
                  CUdeviceptr address) {
  const Allocation* allocation = call.process().memory.allocations.Find(address);
  RequireOutput(flags);
  Require(location != nullptr, "the location is null");
  if (IsHost(*location)) {
    Require(allocation != nullptr, "the address is not in any allocation");
    *flags = allocation->host_access;
    return;
  }
  Require(location->type == CU_MEM_LOCATION_TYPE_DEVICE,
          "this driver does not take that type of location");
  const Device& device = FindDevice(call, location->id);
  Require(allocation != nullptr, "the address is not in any allocation");
  *flags = AccessOf(*allocation, device.ordinal, {});
}

}  // namespace cuseam::model
