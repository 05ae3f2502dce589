// Stream-ordered allocation, and the settings of pools.

#include <algorithm>
#include <cstring>
#include <span>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

using Kind = Allocation::Kind;

std::shared_ptr<Pool> FindPool(Call& call, CUmemoryPool handle) {
  return call.Find(call.process().memory.pools, handle, CUDA_ERROR_INVALID_VALUE);
}

const std::shared_ptr<Pool>& CurrentPool(Process& process, Device& device) {
  return device.current_pool != nullptr ? device.current_pool : DefaultPool(process, device);
}

// Older toolkits call these bytes reserved.
std::size_t MaxSizeOf(const Call& call, const CUmemPoolProps& properties) {
  std::size_t max_size = 0;
  std::memcpy(&max_size, &properties.win32SecurityAttributes + 1, sizeof max_size);
  return call.Has(behaviour::kPoolMaxSize) ? max_size : 0;
}

// Frees that a schedule is holding back must not make a program run out of memory.
Allocation& AllocateOrCatchUp(Call& call, const std::shared_ptr<Pool>& pool, std::size_t size,
                              unsigned long long stream) {
  Process& process = call.process();
  try {
    return AllocateFromPool(process, pool, size, stream);
  } catch (const Failure&) {
    process.scheduler.DemandAll();
    process.scheduler.Drain(call.lock());
    return AllocateFromPool(process, pool, size, stream);
  }
}

void AllocateOnStream(Call& call, CUdeviceptr* address, size_t size,
                      const std::shared_ptr<Pool>& pool, const StreamPtr& stream) {
  Process& process = call.process();
  RequireOutput(address);
  *address = 0;
  if (size == 0) return;
  const bool captured = stream->capture != nullptr;
  if (!captured) {
    ForbidLegacyStreamWhileCapturing(process, *stream);
    ForbidUnsafeCall(call);
  }

  Allocation& allocation = captured ? AllocateInCapture(process, *stream, *pool, size)
                                    : AllocateOrCatchUp(call, pool, size, stream->id);
  allocation.ready =
      Submit(call, stream,
             op::Allocate{allocation.base, size, allocation.poison, allocation.is_allocated_now});
  *address = allocation.base;
  if (!captured) call.Hand(*address, size);
}

template <class T>
T& As(void* value) {
  return *static_cast<T*>(value);
}

int* ReusePolicy(Pool& pool, CUmemPool_attribute attribute) {
  const unsigned index = attribute - CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES;
  return index < std::size(pool.reuse_policies) ? &pool.reuse_policies[index] : nullptr;
}

}  // namespace

void Run(const op::Allocate& allocate, Execution& execution) {
  if (allocate.is_allocated_now != nullptr) *allocate.is_allocated_now = true;
  allocate.poison.Apply(execution.process, allocate.address, allocate.size);
}

void MemAllocAsync(Call& call, CUdeviceptr* address, size_t size, CUstream stream) {
  const StreamPtr on = FindStream(call, stream);
  AllocateOnStream(call, address, size, CurrentPool(call.process(), *on->context->device), on);
}

void MemAllocFromPoolAsync(Call& call, CUdeviceptr* address, size_t size, CUmemoryPool pool,
                           CUstream stream) {
  const StreamPtr on = FindStream(call, stream);
  AllocateOnStream(call, address, size, FindPool(call, pool), on);
}

void MemFreeAsync(Call& call, CUdeviceptr address, CUstream stream) {
  Process& process = call.process();
  const StreamPtr on = FindStream(call, stream);
  if (address == 0) return;
  Allocation* allocation = process.memory.allocations.FindBase(address);
  Require(allocation != nullptr,
          "no allocation starts at the address: it may have been freed already");
  Require(!allocation->of_module, "the memory is a module's variable");
  if (on->capture != nullptr) return FreeInCapture(call, on, *allocation);
  ForbidUnsafeCall(call);

  if (allocation->graph_memory != nullptr)
    return FreeOutsideGraph(process, *allocation, Submit(call, on, op::Marker{}));
  const Kind kind = allocation->kind;
  if (kind == Kind::kPooled)
    return FreeToPool(process, address, on->id, Submit(call, on, op::Marker{}));
  const bool frees_any = call.Has(behaviour::kFreeAsyncTakesPinnedAndManaged);
  Require(kind != Kind::kManaged || frees_any, CUDA_ERROR_NOT_SUPPORTED,
          "this driver cannot free managed memory in stream order");
  Require(
      kind == Kind::kDevice || kind == Kind::kManaged || (kind == Kind::kPinned && frees_any),
      "the memory is pinned, registered, mapped or imported, and has its own call to release it");
  const TaskPtr turn = Submit(call, on, op::Marker{});
  process.scheduler.Add({&turn, 1},
                        [&process, retired = Retire(process, address)](Lock&, Activity&) {
                          FreeRetired(process, retired);
                          return true;
                        });
}

void MemPoolCreate(Call& call, CUmemoryPool* pool, const CUmemPoolProps* properties) {
  Process& process = call.process();
  RequireOutput(pool);
  Require(properties != nullptr, "the properties are null");
  Require(properties->allocType != 0, "the type of allocation is invalid");
  Require(properties->location.type != CU_MEM_LOCATION_TYPE_INVALID,
          "the type of the location is invalid");
  if (properties->allocType != CU_MEM_ALLOCATION_TYPE_PINNED ||
      properties->location.type != CU_MEM_LOCATION_TYPE_DEVICE) {
    call.NotModelled("host or managed memory");
  }
  Device& device = FindDevice(call, properties->location.id, CUDA_ERROR_INVALID_VALUE);
  const int supported =
      AttributeOf(call.machine(), device.gpu, CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES)
          .value_or(0);
  Require((properties->handleTypes & ~supported) == 0,
          "the device's pools do not have a handle type that is asked for");
  *pool = NewPool(process, device, *properties, MaxSizeOf(call, *properties))->handle;
  call.Hand(*pool);
}

// Its allocations stay valid until they are freed.
void MemPoolDestroy(Call& call, CUmemoryPool pool) {
  const std::shared_ptr<Pool> found = FindPool(call, pool);
  Require(found != found->device->default_pool, "a device's default pool cannot be destroyed");
  if (found == found->device->current_pool) found->device->current_pool = nullptr;
  found->destroyed = true;
  call.process().memory.pools.Remove(pool);
  TrimPool(call.process(), *found, 0);
}

void MemPoolTrimTo(Call& call, CUmemoryPool pool, size_t keep) {
  TrimPool(call.process(), *FindPool(call, pool), keep);
}

void MemPoolGetAttribute(Call& call, CUmemoryPool pool, CUmemPool_attribute attribute,
                         void* value) {
  Pool& found = *FindPool(call, pool);
  RequireOutput(value);
  if (const int* policy = ReusePolicy(found, attribute)) {
    As<int>(value) = *policy;
    return;
  }
  const std::uint64_t figures[] = {found.release_threshold, found.reserved(), found.reserved_high,
                                   found.used, found.used_high};
  const unsigned index = attribute - CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
  if (attribute > CU_MEMPOOL_ATTR_USED_MEM_HIGH &&
      call.Has(behaviour::kPoolAttributesAboveUsedHigh)) {
    call.NotModelled("an attribute above USED_MEM_HIGH");
  }
  Require(index < std::size(figures), "this driver does not know the attribute");
  As<std::uint64_t>(value) = figures[index];
}

void MemPoolSetAttribute(Call& call, CUmemoryPool pool, CUmemPool_attribute attribute,
                         void* value) {
  Pool& found = *FindPool(call, pool);
  Require(value != nullptr, "the pointer to the value is null");
  if (int* policy = ReusePolicy(found, attribute)) {
    *policy = As<int>(value) != 0;
  } else if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) {
    found.release_threshold = As<std::uint64_t>(value);
  } else if (attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH && As<std::uint64_t>(value) == 0) {
    found.reserved_high = found.reserved();
  } else {
    Require(attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH ||
                attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH,
            "the attribute is unknown or read-only");
    Require(As<std::uint64_t>(value) == 0, "a high-water mark can only be set to 0");
    found.used_high = found.used;
  }
}

void MemPoolGetAccess(Call& call, CUmemAccess_flags* flags, CUmemoryPool pool,
                      CUmemLocation* location) {
  const Pool& found = *FindPool(call, pool);
  RequireOutput(flags);
  Require(location != nullptr, "the location is null");
  Require(location->type == CU_MEM_LOCATION_TYPE_DEVICE, "the location is not a device");
  *flags = found.access.Of(FindDevice(call, location->id).ordinal);
}

void MemPoolSetAccess(Call& call, CUmemoryPool pool, const CUmemAccessDesc* grants, size_t count) {
  Pool& found = *FindPool(call, pool);
  Require(grants != nullptr || count == 0, "the array of access descriptions is null");
  Access access = found.access;
  for (const CUmemAccessDesc& grant : std::span(grants, count)) {
    Require(grant.location.type == CU_MEM_LOCATION_TYPE_DEVICE, "a location is not a device");
    RequireValidAccess(grant.flags);
    const Device& device = FindDevice(call, grant.location.id);
    Require(&device == found.device ? grant.flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                                    : ArePeers(call.machine(), device.gpu, found.device->gpu),
            CUDA_ERROR_INVALID_DEVICE,
            &device == found.device ? "the pool's own device must keep read-write access"
                                    : "the device is not a peer of the pool's");
    access.Set(device.ordinal, grant.flags);
  }
  found.access = access;
  ++call.process().memory.revocations;
}

void DeviceGetDefaultMemPool(Call& call, CUmemoryPool* pool, CUdevice device) {
  RequireOutput(pool);
  *pool = DefaultPool(call.process(), FindDevice(call, device))->handle;
}

void DeviceGetMemPool(Call& call, CUmemoryPool* pool, CUdevice device) {
  RequireOutput(pool);
  *pool = CurrentPool(call.process(), FindDevice(call, device, CUDA_ERROR_INVALID_VALUE))->handle;
}

void DeviceSetMemPool(Call& call, CUdevice device, CUmemoryPool pool) {
  std::shared_ptr<Pool> found = FindPool(call, pool);
  Device& owner = FindDevice(call, device, CUDA_ERROR_INVALID_VALUE);
  Require(found->device == &owner, "the pool belongs to another device");
  owner.current_pool = std::move(found);
}

}  // namespace cuseam::model
