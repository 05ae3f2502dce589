#ifndef CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_MEMORY_AREA_H_
#define CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_MEMORY_AREA_H_

#include <map>
#include <memory>

#include "cuseam/fake_driver/memory/address_space.h"
#include "cuseam/fake_driver/model/allocations/allocation.h"
#include "cuseam/fake_driver/model/allocations/pool.h"
#include "cuseam/fake_driver/model/handle_table.h"

namespace cuseam::model {

struct Reservation {
  CUdeviceptr base;
  std::size_t size;
};

// A process's memory.
struct MemoryArea {
  explicit MemoryArea(Ledger& ledger) : handles(ledger, "memory handle"), pools(ledger, "pool") {}

  // Frees what a context allocated, registered or imported. Pooled and virtual memory stay.
  void TearDown(Process& process, Context& context);

  std::shared_ptr<Arena> arena;  // Null until cuInit.
  AddressSpace addresses;
  RangeMap<Allocation> allocations;
  std::map<std::uint64_t, Allocation> retired;  // By id. Freed, but not yet for queued work.
  std::atomic<std::uint64_t> revocations = 0;   // Counts what may end a running kernel's access.
  RangeMap<Reservation> reservations;
  std::shared_ptr<const void> poison_budget = std::make_shared<char>();
  HandleTable<CUmemGenericAllocationHandle, MemoryHandle> handles;
  HandleTable<CUmemoryPool, Pool> pools;
  std::map<PoolKind, std::shared_ptr<Pool>> default_pools;
  std::map<PoolKind, std::shared_ptr<Pool>> current_pools;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_MEMORY_AREA_H_
