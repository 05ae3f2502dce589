#include <algorithm>
#include <ranges>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

template <class Visit>
void ForEachChunk(const Pool& pool, CUdeviceptr base, std::size_t size, Visit visit) {
  for (CUdeviceptr chunk = base - (base - pool.base) % Pool::kChunk; chunk < base + size;
       chunk += Pool::kChunk) {
    visit(chunk);
  }
}

void Back(Process& process, Pool& pool, CUdeviceptr base, std::size_t size) {
  ForEachChunk(pool, base, size, [&](CUdeviceptr chunk) {
    if (pool.chunk_users.contains(chunk)) return;
    MapChunk(process, chunk,
             pool.is_on_host() || pool.is_managed()
                 ? std::make_shared<SharedStorage>(process.memory.arena, Pool::kChunk, kOnHost)
                 : NewDeviceStorage(process, *pool.device, Pool::kChunk));
    pool.chunk_users[chunk] = 0;
    pool.idle_chunks.insert(chunk);
  });
}

void CountUsers(Pool& pool, CUdeviceptr base, std::size_t size, int change) {
  if (size == 0) return;
  ForEachChunk(pool, base, size, [&](CUdeviceptr chunk) {
    int& users = pool.chunk_users[chunk];
    users += change;
    if (users == 0) {
      pool.idle_chunks.insert(chunk);
    } else {
      pool.idle_chunks.erase(chunk);
    }
  });
}

std::optional<CUdeviceptr> ReusePending(Pool& pool, std::size_t size, unsigned long long stream) {
  const auto own = pool.pending.find(stream);
  if (stream == 0 || own == pool.pending.end()) return std::nullopt;
  for (auto& [id, range] : own->second | std::views::reverse) {
    if (range.size < size) continue;
    const CUdeviceptr base = range.base;
    CountUsers(pool, base, range.size, -1);
    range = {base + size, range.size - size};
    CountUsers(pool, range.base, range.size, 1);
    return base;
  }
  return std::nullopt;
}

CUdeviceptr TakeFresh(Process& process, Pool& pool, std::size_t size) {
  if (pool.base == 0) {
    pool.base = process.memory.addresses.Reserve(pool.span);
    pool.ranges.AddRegion(pool.base, pool.span);
  }
  const std::optional<CUdeviceptr> base = pool.ranges.Allocate(size);
  Require(base.has_value(), CUDA_ERROR_OUT_OF_MEMORY, "the pool has no free range of that size");
  for (const bool last_try : {false, true}) {
    try {
      Back(process, pool, *base, size);
      break;
    } catch (const Failure&) {
      TrimPool(process, pool, 0);
      if (!last_try) continue;
      pool.ranges.Free(*base, size);
      throw;
    }
  }
  return *base;
}

void FinishFree(Process& process, Pool& pool, unsigned long long stream, std::uint64_t id) {
  process.memory.retired.erase(id);
  ++process.memory.revocations;
  const Pool::PendingFree range = pool.pending[stream].extract(id).mapped();
  if (pool.pending[stream].empty()) pool.pending.erase(stream);
  CountUsers(pool, range.base, range.size, -1);
  if (range.size > 0) pool.ranges.Free(range.base, range.size);
  if (pool.destroyed) TrimPool(process, pool, 0);
}

// Each import has addresses of its own, for all the chunks that it touches.
void ReleaseImport(Process& process, const Allocation& allocation, const TaskPtr& task) {
  allocation.pool->imports.erase(allocation.manifest->Share());
  const CUdeviceptr first = process.memory.addresses.FindMapping(allocation.base)->base;
  const std::size_t span = RoundUp(allocation.base + allocation.size - first, Pool::kChunk);
  process.scheduler.Add({&task, 1}, [&process, first, span, id = allocation.id](Lock&, Activity&) {
    process.memory.retired.erase(id);
    ++process.memory.revocations;
    for (std::size_t offset = 0; offset < span; offset += Pool::kChunk)
      UnmapChunk(process, first + offset);
    process.memory.addresses.Release(first, span);
    return true;
  });
}

}  // namespace

std::shared_ptr<Pool> NewPool(Process& process, Device& device, const CUmemPoolProps& properties,
                              std::size_t max_size) {
  // With more addresses than memory, gaps between allocations cost none.
  const std::size_t ample = device.model->memory + device.model->memory / 4;
  const auto pool = std::make_shared<Pool>();
  pool->device = &device;
  pool->properties = properties;
  pool->span = RoundUp(max_size != 0 ? std::min(max_size, ample) : ample, Pool::kChunk);
  if (pool->is_on_host()) {
    pool->host_access = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
  } else if (!pool->is_managed()) {
    pool->access.Set(device.ordinal, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  }
  process.memory.pools.Add(pool);
  return pool;
}

PoolKind KindOf(const CUmemPoolProps& properties) {
  const int type = properties.location.type;
  return {properties.allocType, type,
          type == CU_MEM_LOCATION_TYPE_DEVICE ? properties.location.id : 0};
}

void MapChunk(Process& process, CUdeviceptr base, const std::shared_ptr<SharedStorage>& storage) {
  if (storage->gpu() == kOnHost) ShowToHost(process, *storage, base, Pool::kChunk);
  process.memory.addresses.Map(base, storage);
}

void UnmapChunk(Process& process, CUdeviceptr base) {
  const Storage& storage = *process.memory.addresses.FindMapping(base)->storage;
  // A task may be freeing it, and cannot fail.
  if (static_cast<const SharedStorage&>(storage).gpu() == kOnHost)
    Attempt([&] { HideFromHost(base, Pool::kChunk); });
  process.memory.addresses.Unmap(base);
}

Allocation& AllocateFromPool(Process& process, const std::shared_ptr<Pool>& pool, std::size_t size,
                             unsigned long long stream) {
  Require(size <= pool->span, CUDA_ERROR_OUT_OF_MEMORY, "the size is more than the pool can hold");
  const std::size_t footprint = RoundUp(size, kAllocationAlignment);
  const std::optional<CUdeviceptr> reused = ReusePending(*pool, footprint, stream);
  const CUdeviceptr base = reused ? *reused : TakeFresh(process, *pool, footprint);
  CountUsers(*pool, base, footprint, 1);
  pool->used += size;
  pool->used_high = std::max(pool->used_high, pool->used);
  pool->reserved_high = std::max(pool->reserved_high, pool->reserved());
  Allocation& allocation = AddAllocation(process, {.base = base,
                                                   .size = size,
                                                   .kind = Allocation::Kind::kPooled,
                                                   .device = pool->device->ordinal,
                                                   .poison = Poison(process),
                                                   .pool = pool});
  // What is reused in stream order keeps its past, which may not have been ordered before its free.
  if (!reused) NoteAllocated(process, allocation);
  return allocation;
}

void FreeToPool(Process& process, CUdeviceptr base, unsigned long long stream,
                const TaskPtr& task) {
  const Allocation allocation = Retire(process, base);
  const std::shared_ptr<Pool> pool = allocation.pool;
  if (pool->is_imported) return ReleaseImport(process, allocation, task);
  pool->used -= allocation.size;
  pool->pending[stream][allocation.id] = {base, RoundUp(allocation.size, kAllocationAlignment)};
  process.scheduler.Add(std::vector{task, allocation.ready},
                        [&process, pool, stream, id = allocation.id](Lock&, Activity&) {
                          FinishFree(process, *pool, stream, id);
                          return true;
                        });
}

void TrimPool(Process& process, Pool& pool, std::uint64_t keep) {
  while (!pool.idle_chunks.empty() && pool.reserved() - Pool::kChunk >= keep) {
    const CUdeviceptr chunk = pool.idle_chunks.extract(std::prev(pool.idle_chunks.end())).value();
    pool.chunk_users.erase(chunk);
    UnmapChunk(process, chunk);
  }
  if (pool.destroyed && pool.base != 0 && pool.chunk_users.empty()) {
    process.memory.addresses.Release(std::exchange(pool.base, 0), pool.span);
  }
}

void TrimPools(Process& process) {
  for (const auto& [handle, pool] : process.memory.pools.all()) {
    TrimPool(process, *pool, pool->release_threshold);
  }
}

}  // namespace cuseam::model
