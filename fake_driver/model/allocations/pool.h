#ifndef CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_POOL_H_
#define CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_POOL_H_

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>

#include "cuseam/fake_driver/base/range_allocator.h"
#include "cuseam/fake_driver/model/allocations/allocation.h"

namespace cuseam::model {

// The type of a pool's memory, and its location. The id is 0 unless that is a device.
struct PoolKind {
  int type;
  int location_type;
  int id;

  auto operator<=>(const PoolKind&) const = default;
};

PoolKind KindOf(const CUmemPoolProps& properties);

// A stream-ordered allocator: a range of addresses, backed by chunks as they are needed.
struct Pool {
  static constexpr std::size_t kChunk = 32 << 20;

  // A range that was freed on a stream which has not got that far yet.
  struct PendingFree {
    CUdeviceptr base;
    std::size_t size;
  };

  CUmemoryPool handle = nullptr;
  Device* device = nullptr;  // The first, if its location is not one.
  CUmemPoolProps properties{};
  bool destroyed = false;
  Access access;
  PeerLinks peer_links;
  CUmemAccess_flags host_access = CU_MEM_ACCESS_FLAGS_PROT_NONE;  // As it is reported.

  // Null until it is exported. An imported pool has no memory but what is imported into it.
  std::shared_ptr<SharedStorage> shared;
  bool is_imported = false;
  std::map<SharedId, CUdeviceptr> imports;  // By their manifests.

  CUdeviceptr base = 0;
  std::size_t span = 0;
  RangeAllocator ranges;
  std::map<CUdeviceptr, int> chunk_users;  // The chunks that are mapped.
  std::set<CUdeviceptr> idle_chunks;
  // By the id of the stream, and then that of the allocation.
  std::map<unsigned long long, std::map<std::uint64_t, PendingFree>> pending;

  int reuse_policies[3] = {1, 1, 1};
  std::uint64_t release_threshold = 0;
  std::uint64_t used = 0;
  std::uint64_t used_high = 0;
  std::uint64_t reserved_high = 0;

  bool is_managed() const { return properties.allocType == kManagedAllocation; }
  bool is_on_host() const {
    return !is_managed() && properties.location.type != CU_MEM_LOCATION_TYPE_DEVICE;
  }
  std::uint64_t reserved() const { return chunk_users.size() * kChunk; }
};

// A `max_size` of 0 means no limit.
std::shared_ptr<Pool> NewPool(Process& process, Device& device, const CUmemPoolProps& properties,
                              std::size_t max_size);
std::shared_ptr<Pool> FindPool(Call& call, CUmemoryPool handle);

// Fails for an imported pool, whose memory is another process's to manage.
std::shared_ptr<Pool> FindOwnPool(Call& call, CUmemoryPool handle);

// What cuMemAllocAsync draws on.
std::shared_ptr<Pool> CurrentPool(Call& call, const Device& device);

void RequireKnownAllocationType(CUmemAllocationType type);

// The host sees a chunk too, unless its memory is a device's.
void MapChunk(Process& process, CUdeviceptr base, const std::shared_ptr<SharedStorage>& storage);
void UnmapChunk(Process& process, CUdeviceptr base);

// Reuses what was freed on the same stream, even if that has not run yet. Stream 0 is none.
Allocation& AllocateFromPool(Process& process, const std::shared_ptr<Pool>& pool, std::size_t size,
                             unsigned long long stream);

// The range can be reused once `task` is done.
void FreeToPool(Process& process, CUdeviceptr base, unsigned long long stream, const TaskPtr& task);

void TrimPool(Process& process, Pool& pool, std::uint64_t keep);

// What a synchronisation does: pools give back what they hold above their thresholds.
void TrimPools(Process& process);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_POOL_H_
