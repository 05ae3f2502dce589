// What callers have allocated or mapped. Calls are checked against this, byte for byte.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_ALLOCATION_H_
#define CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_ALLOCATION_H_

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "cuseam/fake_driver/memory/storage.h"
#include "cuseam/fake_driver/model/contexts/context.h"
#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam::model {

struct GraphMemory;
struct ManagedPages;

// Older toolkits lack these.
inline constexpr int kLocationHost = 2;
inline constexpr int kLocationHostNuma = 3;
inline constexpr int kLocationCurrentNuma = 4;
inline constexpr auto kManagedAllocation = static_cast<CUmemAllocationType>(2);

using DeviceSet = std::bitset<kMaxGpus>;  // By ordinal.

struct Access {
  DeviceSet read;
  DeviceSet write;

  void Set(CUdevice device, CUmemAccess_flags flags);
  CUmemAccess_flags Of(CUdevice device) const;
};

inline bool Allows(CUmemAccess_flags flags, bool write) {
  return flags >= (write ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_READ);
}

// Fails unless `flags` is one of the three kinds of access.
void RequireValidAccess(CUmemAccess_flags flags);

// A fresh allocation starts with garbage, for as long as a small budget lasts, so that code which
// expects zeros fails. This is one allocation's share of the budget.
class Poison {
 public:
  Poison() = default;
  explicit Poison(Process& process);

  // Does nothing if the budget had run out.
  void Apply(const Storage& storage) const;
  void Apply(Process& process, CUdeviceptr address, std::size_t size) const;

 private:
  std::shared_ptr<const void> share_;
};

// A CUmemGenericAllocationHandle: memory from cuMemCreate, or a multicast object.
struct MemoryHandle {
  CUmemGenericAllocationHandle handle = 0;
  std::shared_ptr<Storage> storage;
  CUmemAllocationProp properties{};
  int references = 1;
  int mappings = 0;  // The handle stays known until both counts are 0.
  Poison poison;

  bool is_tile_pool() const {
    return (properties.allocFlags.usage & CU_MEM_CREATE_USAGE_TILE_POOL) != 0;
  }
};

struct Allocation {
  enum class Kind { kDevice, kPinned, kRegistered, kManaged, kPooled, kVirtual, kImported };

  CUdeviceptr base = 0;
  std::size_t size = 0;
  Kind kind = Kind::kDevice;
  CUdevice device = 0;
  ContextPtr context;  // Null for pooled and virtual memory, which outlive contexts.
  std::uint64_t id = 0;
  bool sync_memops = false;
  bool read_only = false;  // Host memory that was registered with the flag READ_ONLY.
  bool of_module = false;  // A variable, which goes with its module.
  Poison poison;

  std::shared_ptr<Pool> pool;
  TaskPtr ready;  // Of pooled memory: its allocation in stream order.
  GraphMemory* graph_memory =
      nullptr;  // Or that of the graph which allocates it, while it has users.

  // Of a graph's memory, which keeps its address between a free and the next launch: whether work
  // that runs now comes after its allocation and before its free.
  std::shared_ptr<bool> is_allocated_now;

  std::shared_ptr<MemoryHandle> handle;
  Access access;  // Of virtual memory, and a graph's.
  CUmemAccess_flags host_access = CU_MEM_ACCESS_FLAGS_PROT_NONE;
  PeerLinks peer_links;

  int times_opened = 0;  // Of imported memory.

  std::shared_ptr<SharedStorage> manifest;  // Of pooled memory that is exported or imported.
  std::shared_ptr<ManagedPages> pages;      // Null until managed memory is advised or prefetched.

  bool is_host_memory() const;
  bool is_managed() const;
  bool is_seen_by_host() const { return is_host_memory() || is_managed(); }
  bool is_of_graph() const { return is_allocated_now != nullptr; }
  bool is_backed() const { return is_allocated_now == nullptr || *is_allocated_now; }
};

// What a kernel on `device` may do to the memory, in a context that has enabled `peers`.
CUmemAccess_flags AccessOf(const Allocation& allocation, CUdevice device,
                           const std::set<unsigned long long>& peers);

Allocation& AddAllocation(Process& process, Allocation allocation);

// Allocates device, pinned or managed memory in a context.
Allocation& Allocate(Process& process, const ContextPtr& context, Allocation::Kind kind,
                     std::size_t size, unsigned host_flags = 0);

// Frees an allocation that belongs to a context, in two steps. Between them callers cannot name
// it, and queued work can still use it.
Allocation Retire(Process& process, CUdeviceptr base);
void FreeRetired(Process& process, const Allocation& allocation);

// Frees as cuMemFree does: once all the work that could be using the memory has finished.
void SynchronizeAndFree(Call& call, CUdeviceptr base);

// The allocation that a range starts in. Fails unless all of the range is in it, or in adjacent
// virtual mappings, with the access needed.
const Allocation& RequireRange(Process& process, CUdeviceptr address, std::size_t size, bool write);

// Lets the host use the start of a storage at a device address, and stops it.
void ShowToHost(Process& process, const SharedStorage& storage, CUdeviceptr base, std::size_t size);
void HideFromHost(CUdeviceptr base, std::size_t size);

// Fresh memory, charged to the device.
std::shared_ptr<SharedStorage> NewDeviceStorage(Process& process, const Device& device,
                                                std::size_t size,
                                                Contents contents = Contents::kZeros);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_ALLOCATION_H_
