#include <algorithm>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

// Of the device's allocations that a launch has made and nothing has freed.
std::uint64_t LiveGraphBytes(Process& process, const Device& device,
                             const GraphMemories& but_for = {}) {
  std::uint64_t bytes = 0;
  auto& allocations = process.memory.allocations.items();
  for (const auto& [type, pool] : device.graph_pools) {
    for (auto it = allocations.lower_bound(pool->base);
         it != allocations.end() && it->second.pool == pool; ++it) {
      const GraphMemory* owner = it->second.graph_memory;
      const bool is_left_out =
          std::ranges::any_of(but_for, [&](const auto& memory) { return memory.get() == owner; });
      if (!is_left_out && (owner == nullptr || owner->ranges.at(it->first).is_live))
        bytes += it->second.size;
    }
  }
  return RoundUp(bytes, Pool::kChunk);
}

Access CheckGraphAccess(Call& call, const Device& owner, std::span<const CUmemAccessDesc> grants) {
  Access access;
  access.Set(owner.ordinal, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  for (const CUmemAccessDesc& grant : grants) {
    RequireValidAccess(grant.flags);
    Require(grant.flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE, CUDA_ERROR_NOT_SUPPORTED,
            "the access to a graph's memory can only be read-write");
    if (grant.location.type != CU_MEM_LOCATION_TYPE_DEVICE) continue;
    const Device& device = FindDevice(call, grant.location.id);
    Require(&device == &owner || ArePeers(call.machine(), device.gpu, owner.gpu),
            CUDA_ERROR_INVALID_DEVICE, "a device is not a peer of the allocation's");
    access.Set(device.ordinal, grant.flags);
  }
  return access;
}

Allocation& AllocateInGraph(Process& process, GraphMemory& memory, const CapturedFrees::Seen& seen,
                            Device& device, CUmemAllocationType type, std::size_t size) {
  const bool is_managed = type == kManagedAllocation;
  if (const auto reused =
          is_managed ? std::nullopt : memory.frees.Take(seen, device.ordinal, size)) {
    memory.ranges.at(*reused).is_freed = false;
    return *process.memory.allocations.FindBase(*reused);
  }
  std::shared_ptr<Pool>& pool = device.graph_pools[type];
  if (pool == nullptr)
    pool = NewPool(process, device, {.allocType = type, .location = LocationOf(device)}, 0);
  Allocation& allocation = AllocateFromPool(process, pool, size, 0);
  allocation.graph_memory = &memory;
  allocation.is_allocated_now = std::make_shared<bool>(false);
  memory.ranges.try_emplace(allocation.base);
  return allocation;
}

GraphNode& AddMemoryNode(Call& call, Graph& graph, std::span<const Edge> dependencies,
                         Operation operation, ContextPtr context) {
  for (Graph* holder = &graph; holder != nullptr; holder = holder->parent)
    holder->has_memory_nodes = true;
  return AddNode(call.process(), graph,
                 {NewWork(std::move(operation), call.facts().name), std::move(context)},
                 dependencies);
}

void RequireRoomForMemoryNodes(const Graph& graph) {
  Require(graph.role == Graph::Role::kRoot || graph.role == Graph::Role::kBody,
          CUDA_ERROR_NOT_SUPPORTED, "a child graph cannot be given nodes that allocate or free");
}

// Null unless a launch has allocated it, and nothing has freed it.
Allocation* FindLiveInGraph(Process& process, CUdeviceptr address, std::uint64_t id) {
  Allocation* allocation = process.memory.allocations.FindBase(address);
  if (allocation == nullptr || allocation->id != id) return nullptr;
  const GraphMemory* owner = allocation->graph_memory;
  return owner == nullptr || owner->ranges.at(address).is_live ? allocation : nullptr;
}

}  // namespace

CapturedFrees::Seen FreesBefore(std::span<const Edge> dependencies) {
  CapturedFrees::Seen seen;
  for (const Edge& edge : dependencies) seen = CapturedFrees::Merge(seen, edge.node->frees);
  return seen;
}

GraphNode& AddAllocationNode(Call& call, Graph& graph, std::span<const Edge> dependencies,
                             CUDA_MEM_ALLOC_NODE_PARAMS& parameters, ContextPtr context) {
  const CUmemPoolProps& properties = parameters.poolProps;
  Require(parameters.bytesize > 0, "the size is 0");
  RequireKnownAllocationType(properties.allocType);
  Require(properties.location.type != CU_MEM_LOCATION_TYPE_INVALID,
          "the type of the location is invalid");
  Require(properties.location.type == CU_MEM_LOCATION_TYPE_DEVICE, CUDA_ERROR_NOT_SUPPORTED,
          "a graph can allocate only on a device");
  Require(properties.handleTypes == 0, CUDA_ERROR_NOT_SUPPORTED,
          "a graph's memory cannot be exported");
  Device& device = FindDevice(call, properties.location.id, CUDA_ERROR_INVALID_VALUE);
  RequireFeature(*device.model, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED);
  if (parameters.accessDescCount > 0 && parameters.accessDescs == nullptr)
    call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given a null array of access descriptions");
  const std::span grants(parameters.accessDescs, parameters.accessDescCount);
  const Access access = CheckGraphAccess(call, device, grants);
  RequireRoomForMemoryNodes(graph);

  Allocation& allocation = AllocateInGraph(call.process(), *graph.memory, FreesBefore(dependencies),
                                           device, properties.allocType, parameters.bytesize);
  // An address that is used again has the access of each of its uses.
  allocation.access.read |= access.read;
  allocation.access.write |= access.write;
  parameters.dptr = allocation.base;
  const auto described = std::make_shared<const op::Allocate::Request>(
      op::Allocate::Request{properties, {grants.begin(), grants.end()}});
  return AddMemoryNode(call, graph, dependencies,
                       op::Allocate{allocation.base, allocation.size, allocation.poison,
                                    allocation.is_allocated_now, described},
                       std::move(context));
}

GraphNode& AddFreeNode(Call& call, Graph& graph, std::span<const Edge> dependencies,
                       CUdeviceptr address, ContextPtr context) {
  const Allocation* allocation = call.process().memory.allocations.FindBase(address);
  Require(allocation != nullptr && allocation->is_of_graph(),
          "a graph can free only memory that a graph allocated");
  RequireRoomForMemoryNodes(graph);
  GraphMemory& memory = *graph.memory;
  GraphMemory::Range of_a_destroyed_graph;
  GraphMemory::Range& range = allocation->graph_memory != nullptr
                                  ? allocation->graph_memory->ranges.at(address)
                                  : of_a_destroyed_graph;
  const bool is_own = allocation->graph_memory == &memory;
  Require(!range.is_freed, "the graph that allocates the memory already frees it");
  if (is_own) {
    Require(!range.is_freed_elsewhere, "another graph already frees the memory");
    range.is_freed = true;
  } else {
    Require(memory.borrowed.emplace(address, allocation->id).second,
            "the graph already frees the memory");
    range.is_freed_elsewhere = true;
  }
  GraphNode& node = AddMemoryNode(call, graph, dependencies,
                                  op::Free{address, allocation->size, allocation->is_allocated_now},
                                  std::move(context));
  if (is_own && !allocation->is_managed())
    node.frees = memory.frees.Add(node.frees, allocation->device, allocation->size, address);
  return node;
}

// The pool gives its access, but does not count the memory.
CUdeviceptr AllocateInCapture(Call& call, Stream& stream, const Pool& pool, std::size_t size) {
  RequireValidCapture(stream);
  std::vector<CUmemAccessDesc> grants;
  for (const Device& device : call.process().contexts.devices) {
    if (&device != pool.device && pool.access.write[device.ordinal])
      grants.push_back({LocationOf(device), CU_MEM_ACCESS_FLAGS_PROT_READWRITE});
  }
  CUDA_MEM_ALLOC_NODE_PARAMS parameters = {
      {.allocType = pool.properties.allocType, .location = pool.properties.location},
      grants.data(),
      grants.size(),
      size};
  stream.capture_frontier = {{&AddAllocationNode(
      call, *stream.capture->graph, stream.capture_frontier, parameters, stream.context)}};
  return parameters.dptr;
}

void FreeInCapture(Call& call, Stream& stream, CUdeviceptr address) {
  RequireValidCapture(stream);
  stream.capture_frontier = {{&AddFreeNode(call, *stream.capture->graph, stream.capture_frontier,
                                           address, stream.context)}};
}

void FreeOutsideGraph(Process& process, Allocation& allocation, const TaskPtr& turn) {
  Require(
      std::exchange(allocation.graph_memory->ranges.at(allocation.base).is_live, false),
      "the graph's allocation is not live: it has been freed, or the graph has not been launched");
  process.ledger.RemoveAll(allocation.base);
  allocation.ready =
      process.scheduler.Add(std::vector{allocation.ready, turn},
                            [is_allocated = allocation.is_allocated_now](Lock&, Activity&) {
                              *is_allocated = false;
                              return true;
                            });
}

// Graphs share what is not live, and only a trim gives it back.
void ReserveGraphMemory(Process& process, const GraphMemories& memories) {
  std::map<CUdevice, std::uint64_t> needed;
  for (const std::shared_ptr<GraphMemory>& memory : memories) {
    for (const auto& [base, range] : memory->ranges) {
      const Allocation& allocation = *process.memory.allocations.FindBase(base);
      needed[allocation.device] += allocation.size;
    }
  }
  for (const auto& [ordinal, bytes] : needed) {
    Device& device = process.contexts.devices[ordinal];
    device.graph_bytes = std::max(device.graph_bytes, LiveGraphBytes(process, device, memories) +
                                                          RoundUp(bytes, Pool::kChunk));
    for (std::uint64_t& high : device.graph_bytes_high) high = std::max(high, device.graph_bytes);
  }
}

void AllocateForLaunch(Call& call, const GraphMemories& memories, bool frees_first) {
  Process& process = call.process();
  for (const std::shared_ptr<GraphMemory>& memory : memories) {
    Require(
        frees_first || std::ranges::none_of(memory->ranges,
                                            [](const auto& entry) { return entry.second.is_live; }),
        "an allocation of the previous launch has not been freed");
    for (const auto& [address, id] : memory->borrowed) {
      const auto allocates_it = [at = address](const auto& other) {
        return other->ranges.contains(at);
      };
      Require(FindLiveInGraph(process, address, id) != nullptr ||
                  std::ranges::any_of(memories, allocates_it),
              "the graph frees another graph's allocation, which is not live");
    }
  }
  ReserveGraphMemory(process, memories);
  for (const std::shared_ptr<GraphMemory>& memory : memories) {
    for (auto& [base, range] : memory->ranges) {
      if (range.is_freed || std::exchange(range.is_live, true)) continue;
      call.Hand(base, process.memory.allocations.FindBase(base)->size);
    }
  }
}

void FreeBorrowed(Process& process, const GraphMemories& memories, const TaskPtr& launch) {
  for (const std::shared_ptr<GraphMemory>& memory : memories) {
    for (const auto& [address, id] : memory->borrowed) {
      Allocation* allocation = FindLiveInGraph(process, address, id);
      if (allocation == nullptr) continue;
      if (allocation->graph_memory == nullptr) {
        FreeToPool(process, address, 0, launch);
        continue;
      }
      allocation->graph_memory->ranges.at(address).is_live = false;
      allocation->ready = launch;
      process.ledger.RemoveAll(address);
    }
  }
}

void ReleaseGraphMemory(Process& process, GraphMemory& memory, const TaskPtr& last_use) {
  if (!IsDone(last_use))
    memory.last_use = process.scheduler.Add(std::vector{memory.last_use, last_use});
  if (--memory.users > 0) return;
  for (const auto& [base, range] : memory.ranges) {
    process.memory.allocations.FindBase(base)->graph_memory = nullptr;
    if (!range.is_live) FreeToPool(process, base, 0, memory.last_use);
  }
}

// All that is reserved counts as used.
void DeviceGetGraphMemAttribute(Call& call, CUdevice device, CUgraphMem_attribute attribute,
                                void* value) {
  const Device& found = FindDevice(call, device);
  RequireOutput(value);
  const auto index = static_cast<unsigned>(attribute);
  Require(index <= CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH, "the attribute is unknown");
  *static_cast<cuuint64_t*>(value) =
      index % 2 == 0 ? found.graph_bytes : found.graph_bytes_high[index / 2];
}

void DeviceSetGraphMemAttribute(Call& call, CUdevice device, CUgraphMem_attribute attribute,
                                void* value) {
  Device& found = FindDevice(call, device);
  Require(value != nullptr, "the pointer to the value is null");
  Require(attribute == CU_GRAPH_MEM_ATTR_USED_MEM_HIGH ||
              attribute == CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH,
          "the attribute is unknown or read-only");
  Require(*static_cast<const cuuint64_t*>(value) == 0, "a high-water mark can only be set to 0");
  found.graph_bytes_high[attribute / 2] = found.graph_bytes;
}

void DeviceGraphMemTrim(Call& call, CUdevice device) {
  Device& found = FindDevice(call, device);
  found.graph_bytes = LiveGraphBytes(call.process(), found);
  for (const auto& [type, pool] : found.graph_pools) TrimPool(call.process(), *pool, 0);
}

}  // namespace cuseam::model
