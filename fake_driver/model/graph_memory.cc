// Allocations that are nodes of a graph. Each keeps its address for as long as the graph, or an
// executable of it, exists. One that the graph does not free is live from a launch until the
// program frees it.

#include <algorithm>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

using Memory = Graph::Memory;

Memory* FindMemory(Graph& graph, CUdeviceptr base) {
  const auto found = std::ranges::find(graph.memory, base, &Memory::base);
  return found != graph.memory.end() ? &*found : nullptr;
}

// What the graph has freed by the time that it gets to the stream's next node.
Memory* FindReusable(Process& process, const Stream& stream, const Pool& pool, std::size_t size) {
  const NodeSet earlier = NodesUpTo(stream.capture_frontier);
  for (Memory& memory : stream.capture->graph->memory) {
    const Allocation& allocation = *process.allocations.FindBase(memory.base);
    if (earlier.contains(memory.freed_by) && allocation.size == size &&
        allocation.device == pool.device->ordinal)
      return &memory;
  }
  return nullptr;
}

}  // namespace

Allocation& AllocateInCapture(Process& process, const Stream& stream, const Pool& pool,
                              std::size_t size) {
  RequireValidCapture(stream);
  if (Memory* reused = FindReusable(process, stream, pool, size)) {
    reused->freed_by = nullptr;
    return *process.allocations.FindBase(reused->base);
  }
  // The pool gives its access, but does not count the memory.
  std::shared_ptr<Pool>& own = pool.device->graph_pool;
  if (own == nullptr) own = NewPool(process, *pool.device, {}, 0);
  own->access = pool.access;
  Allocation& allocation = AllocateFromPool(process, own, size, 0);
  allocation.graph = stream.capture->graph.get();
  allocation.is_allocated_now = std::make_shared<bool>(false);
  allocation.graph->memory.push_back({allocation.base});
  return allocation;
}

void FreeInCapture(Call& call, const StreamPtr& stream, const Allocation& allocation) {
  Require(allocation.graph != nullptr, "a capture can free only memory that a graph allocated");
  if (allocation.graph != stream->capture->graph.get())
    call.NotModelled("another graph's allocation");
  Memory& memory = *FindMemory(*allocation.graph, allocation.base);
  Require(memory.freed_by == nullptr, "the graph already frees the memory");
  auto free = [is_allocated = allocation.is_allocated_now](Execution&) {
    *is_allocated = false;
    return true;
  };
  Submit(call, stream, {CU_GRAPH_NODE_TYPE_MEM_FREE, std::move(free)});
  memory.freed_by = stream->capture_frontier.front();
}

void FreeOutsideGraph(Process& process, Allocation& allocation, const TaskPtr& turn) {
  Require(
      std::exchange(FindMemory(*allocation.graph, allocation.base)->is_live, false),
      "the graph's allocation is not live: it has been freed, or the graph has not been launched");
  process.ledger.RemoveAll(allocation.base);
  allocation.ready =
      process.scheduler.Add(std::vector{allocation.ready, turn},
                            [is_allocated = allocation.is_allocated_now](Lock&, Activity&) {
                              *is_allocated = false;
                              return true;
                            });
}

void AllocateForLaunch(Call& call, Graph& graph, bool frees_first) {
  Require(frees_first || std::ranges::none_of(graph.memory, &Memory::is_live),
          "an allocation of the previous launch has not been freed");
  for (Memory& memory : graph.memory) {
    if (memory.freed_by != nullptr || std::exchange(memory.is_live, true)) continue;
    call.Hand(HandleKind::kDeviceMemory, memory.base,
              call.process().allocations.FindBase(memory.base)->size);
  }
}

void ReleaseGraphMemory(Process& process, const Graph& graph) {
  for (const Memory& memory : graph.memory) {
    process.allocations.FindBase(memory.base)->graph = nullptr;
    if (!memory.is_live) FreeToPool(process, memory.base, 0, graph.last_use);
  }
}

}  // namespace cuseam::model
