// Making pools, choosing the current ones, and their attributes and access.

#include <algorithm>
#include <cstring>
#include <span>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

// Older toolkits call these bytes reserved.
std::size_t MaxSizeOf(const CUmemPoolProps& properties) {
  std::size_t max_size = 0;
  std::memcpy(&max_size, &properties.win32SecurityAttributes + 1, sizeof max_size);
  return max_size;
}

template <class T>
T& As(void* value) {
  return *static_cast<T*>(value);
}

int* ReusePolicy(Pool& pool, CUmemPool_attribute attribute) {
  const unsigned index = attribute - CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES;
  return index < std::size(pool.reuse_policies) ? &pool.reuse_policies[index] : nullptr;
}

void RequirePools(const GpuModel& gpu, const CUmemPoolProps& properties) {
  RequireFeature(gpu, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED);
  if (properties.allocType == kManagedAllocation) {
    RequireFeature(gpu, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY);
    RequireFeature(gpu, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS);
  } else if (properties.location.type != CU_MEM_LOCATION_TYPE_DEVICE) {
    RequireFeature(gpu, properties.location.type == kLocationHost
                            ? internal::kAttributeHostPools
                            : internal::kAttributeHostNumaPools);
  }
}

// Fails unless this driver has pools of that kind. Gives the device that stands for it.
Device& CheckPoolKind(Call& call, const CUmemPoolProps& properties) {
  RequireKnownAllocationType(properties.allocType);
  const int type = properties.location.type;
  if (type == CU_MEM_LOCATION_TYPE_DEVICE)
    return FindDevice(call, properties.location.id, CUDA_ERROR_INVALID_VALUE);
  if (properties.allocType == kManagedAllocation) {
    Require(type >= 0 && type <= kLocationCurrentNuma, CUDA_ERROR_NOT_SUPPORTED,
            "the type of the location is unknown");
  } else {
    Require(type == kLocationHost || type == kLocationHostNuma,
            "this driver has no pools at that type of location");
  }
  Require(type != kLocationHostNuma || properties.location.id == 0,
          "the host has only NUMA node 0");
  return FindDevice(call, 0);
}

CUmemPoolProps PropertiesAt(Call& call, const CUmemLocation* location, CUmemAllocationType type) {
  call.process();
  Require(location != nullptr, "the location is null");
  Require(static_cast<unsigned>(location->type) < kLocationCurrentNuma, CUDA_ERROR_NOT_SUPPORTED,
          "that type of location has no default pool");
  const CUmemPoolProps properties = {.allocType = type, .location = *location};
  CheckPoolKind(call, properties);
  return properties;
}

CUmemPoolProps PropertiesOn(const Device& device) {
  return {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED, .location = LocationOf(device)};
}

std::shared_ptr<Pool> DefaultPool(Call& call, const CUmemPoolProps& properties) {
  auto& pools = call.process().memory.default_pools;
  if (const auto made = pools.find(KindOf(properties)); made != pools.end()) return made->second;
  Device& device = CheckPoolKind(call, properties);
  RequirePools(*device.model, properties);
  return pools[KindOf(properties)] = NewPool(call.process(), device, properties, 0);
}

std::shared_ptr<Pool> CurrentPoolOfKind(Call& call, const CUmemPoolProps& properties) {
  const auto& pools = call.process().memory.current_pools;
  const auto chosen = pools.find(KindOf(properties));
  return chosen != pools.end() ? chosen->second : DefaultPool(call, properties);
}

// The attributes that only repeat its properties, from CU_MEMPOOL_ATTR_ALLOCATION_TYPE on.
void DescribePool(const Pool& pool, CUmemPool_attribute attribute, void* value) {
  constexpr unsigned kMaxSize = 4;
  const PoolKind kind = KindOf(pool.properties);
  const int answers[] = {kind.type, pool.properties.handleTypes, kind.id, kind.location_type, 0, 0};
  const unsigned index = attribute - CU_MEMPOOL_ATTR_USED_MEM_HIGH - 1;
  Require(index < std::size(answers), "this driver does not know the attribute");
  if (index == kMaxSize) {
    As<std::uint64_t>(value) = MaxSizeOf(pool.properties) != 0 ? pool.span : 0;
  } else {
    As<int>(value) = answers[index];
  }
}

bool NamesTheHost(const CUmemLocation& location) {
  return location.type == kLocationHost || location.type == kLocationHostNuma;
}

void CheckDeviceGrant(Call& call, const Pool& pool, const Device& device, CUmemAccess_flags flags) {
  if (pool.is_on_host() || pool.is_managed()) return;
  if (&device == pool.device)
    return Require(flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE, CUDA_ERROR_INVALID_DEVICE,
                   "the pool's own device must keep read-write access");
  Require(ArePeers(call.machine(), device.gpu, pool.device->gpu), CUDA_ERROR_INVALID_DEVICE,
          "the device is not a peer of the pool's");
}

}  // namespace

std::shared_ptr<Pool> FindPool(Call& call, CUmemoryPool handle) {
  return call.Find(call.process().memory.pools, handle, CUDA_ERROR_INVALID_VALUE);
}

std::shared_ptr<Pool> FindOwnPool(Call& call, CUmemoryPool handle) {
  std::shared_ptr<Pool> pool = FindPool(call, handle);
  Require(!pool->is_imported, "the pool was imported");
  return pool;
}

std::shared_ptr<Pool> CurrentPool(Call& call, const Device& device) {
  return CurrentPoolOfKind(call, PropertiesOn(device));
}

void RequireKnownAllocationType(CUmemAllocationType type) {
  Require(type == CU_MEM_ALLOCATION_TYPE_PINNED || type == kManagedAllocation,
          "this driver does not know the type of allocation");
}

void MemPoolCreate(Call& call, CUmemoryPool* pool, const CUmemPoolProps* properties) {
  Process& process = call.process();
  RequireOutput(pool);
  Require(properties != nullptr, "the properties are null");
  const bool is_managed = properties->allocType == kManagedAllocation;
  const std::size_t max_size = MaxSizeOf(*properties);
  Require(
      properties->handleTypes == 0 || (!is_managed && properties->location.type != kLocationHost),
      "a pool can be shared only if it is pinned, on a device or a NUMA node");
  Require(max_size == 0 || !is_managed, "a managed pool cannot have a limit");
  Device& device = CheckPoolKind(call, *properties);
  RequirePools(*device.model, *properties);
  const int supported =
      AttributeOf(call.machine(), device.gpu, CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES)
          .value_or(0);
  Require((properties->handleTypes & ~supported) == 0,
          "the device's pools do not have a handle type that is asked for");
  *pool = call.Hand(NewPool(process, device, *properties, max_size)->handle);
}

// Its allocations stay valid until they are freed. Only a device's pinned memory goes back to its
// default pool: for any other kind, the driver goes on giving the dead handle.
void MemPoolDestroy(Call& call, CUmemoryPool pool) {
  MemoryArea& memory = call.process().memory;
  const std::shared_ptr<Pool> found = FindPool(call, pool);
  const auto is_it = [&](const auto& entry) { return entry.second == found; };
  Require(std::ranges::none_of(memory.default_pools, is_it), "a default pool cannot be destroyed");
  if (!found->is_on_host() && !found->is_managed()) std::erase_if(memory.current_pools, is_it);
  found->destroyed = true;
  memory.pools.Remove(pool);
  TrimPool(call.process(), *found, 0);
}

void MemPoolTrimTo(Call& call, CUmemoryPool pool, size_t keep) {
  TrimPool(call.process(), *FindOwnPool(call, pool), keep);
}

void MemPoolGetAttribute(Call& call, CUmemoryPool pool, CUmemPool_attribute attribute,
                         void* value) {
  Pool& found = *FindOwnPool(call, pool);
  RequireOutput(value);
  if (const int* policy = ReusePolicy(found, attribute)) {
    As<int>(value) = *policy;
    return;
  }
  const std::uint64_t figures[] = {found.release_threshold, found.reserved(), found.reserved_high,
                                   found.used, found.used_high};
  const unsigned index = attribute - CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
  if (attribute > CU_MEMPOOL_ATTR_USED_MEM_HIGH) return DescribePool(found, attribute, value);
  Require(index < std::size(figures), "this driver does not know the attribute");
  As<std::uint64_t>(value) = figures[index];
}

void MemPoolSetAttribute(Call& call, CUmemoryPool pool, CUmemPool_attribute attribute,
                         void* value) {
  Pool& found = *FindOwnPool(call, pool);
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
  const bool is_host = NamesTheHost(*location);
  Require(is_host || location->type == CU_MEM_LOCATION_TYPE_DEVICE,
          "the location is neither a device nor the host");
  *flags = is_host
               ? found.host_access
               : found.access.Of(FindDevice(call, location->id, CUDA_ERROR_INVALID_VALUE).ordinal);
}

// A managed pool keeps what it is told, but anything can use its memory.
void MemPoolSetAccess(Call& call, CUmemoryPool pool, const CUmemAccessDesc* grants, size_t count) {
  Pool& found = *FindPool(call, pool);
  Require(grants != nullptr || count == 0, "the array of access descriptions is null");
  Access access = found.access;
  PeerLinks links = found.peer_links;
  CUmemAccess_flags host_access = found.host_access;
  for (const auto& [location, flags] : std::span(grants, count)) {
    RequireValidAccess(flags);
    Require(flags != CU_MEM_ACCESS_FLAGS_PROT_READ, CUDA_ERROR_NOT_SUPPORTED,
            "a pool's memory cannot be read-only");
    if (location.type == CU_MEM_LOCATION_TYPE_DEVICE) {
      const Device& device = FindDevice(call, location.id);
      CheckDeviceGrant(call, found, device, flags);
      if (!found.is_on_host() && !found.is_managed())
        links.Set(call.process(), device.gpu, found.device->gpu, flags);
      access.Set(device.ordinal, flags);
      continue;
    }
    Require(found.is_on_host() || found.is_managed(), CUDA_ERROR_NOT_SUPPORTED,
            "only devices can be given access to a device's pool");
    Require(NamesTheHost(location), "a location is neither a device nor the host");
    Require(found.is_managed() || flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
            CUDA_ERROR_NOT_SUPPORTED, "the host must keep its access to a host pool");
    host_access = flags;
  }
  found.access = access;
  found.peer_links = std::move(links);
  found.host_access = host_access;
  ++call.process().memory.revocations;
}

void DeviceGetDefaultMemPool(Call& call, CUmemoryPool* pool, CUdevice device) {
  RequireOutput(pool);
  *pool = DefaultPool(call, PropertiesOn(FindDevice(call, device)))->handle;
}

void DeviceGetMemPool(Call& call, CUmemoryPool* pool, CUdevice device) {
  RequireOutput(pool);
  *pool = CurrentPool(call, FindDevice(call, device, CUDA_ERROR_INVALID_VALUE))->handle;
}

void DeviceSetMemPool(Call& call, CUdevice device, CUmemoryPool pool) {
  CUmemLocation location = LocationOf(FindDevice(call, device, CUDA_ERROR_INVALID_VALUE));
  MemSetMemPool(call, &location, FindPool(call, pool)->properties.allocType, pool);
}

void MemGetDefaultMemPool(Call& call, CUmemoryPool* pool, CUmemLocation* location,
                          CUmemAllocationType type) {
  RequireOutput(pool);
  *pool = DefaultPool(call, PropertiesAt(call, location, type))->handle;
}

void MemGetMemPool(Call& call, CUmemoryPool* pool, CUmemLocation* location,
                   CUmemAllocationType type) {
  RequireOutput(pool);
  *pool = CurrentPoolOfKind(call, PropertiesAt(call, location, type))->handle;
}

void MemSetMemPool(Call& call, CUmemLocation* location, CUmemAllocationType type,
                   CUmemoryPool pool) {
  const std::shared_ptr<Pool> found = FindOwnPool(call, pool);
  const PoolKind kind = KindOf(PropertiesAt(call, location, type));
  Require(KindOf(found->properties) == kind, "the pool is of another location or type");
  call.process().memory.current_pools[kind] = found;
}

}  // namespace cuseam::model
