// Allocations that are nodes of a graph. Each keeps its address for as long as the graph, or an
// executable of it, exists. One that the graph does not free is live from a launch until the
// program frees it.

#include <algorithm>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

CapturedFrees::Seen FreesUpTo(const std::vector<GraphNode*>& nodes) {
  CapturedFrees::Seen seen;
  for (const GraphNode* node : nodes) seen = CapturedFrees::Merge(seen, node->frees);
  return seen;
}

Allocation& AllocateInCapture(Process& process, const Stream& stream, const Pool& pool,
                              std::size_t size) {
  RequireValidCapture(stream);
  Graph& graph = *stream.capture->graph;
  if (const std::optional<CUdeviceptr> reused =
          graph.frees.Take(FreesUpTo(stream.capture_frontier), pool.device->ordinal, size)) {
    graph.memory.at(*reused).is_freed = false;
    return *process.allocations.FindBase(*reused);
  }
  // The pool gives its access, but does not count the memory.
  std::shared_ptr<Pool>& own = pool.device->graph_pool;
  if (own == nullptr) own = NewPool(process, *pool.device, {}, 0);
  own->access = pool.access;
  Allocation& allocation = AllocateFromPool(process, own, size, 0);
  allocation.graph = &graph;
  allocation.is_allocated_now = std::make_shared<bool>(false);
  graph.memory.try_emplace(allocation.base);
  return allocation;
}

void FreeInCapture(Call& call, const StreamPtr& stream, const Allocation& allocation) {
  Require(allocation.graph != nullptr, "a capture can free only memory that a graph allocated");
  if (allocation.graph != stream->capture->graph.get())
    call.NotModelled("another graph's allocation");
  Graph::Memory& memory = allocation.graph->memory.at(allocation.base);
  Require(!memory.is_freed, "the graph already frees the memory");
  auto free = [is_allocated = allocation.is_allocated_now](Execution&) {
    *is_allocated = false;
    return true;
  };
  Submit(call, stream, {CU_GRAPH_NODE_TYPE_MEM_FREE, std::move(free)});
  memory.is_freed = true;
  GraphNode& node = *stream->capture_frontier.front();
  node.frees =
      node.graph->frees.Add(node.frees, allocation.device, allocation.size, allocation.base);
}

void FreeOutsideGraph(Process& process, Allocation& allocation, const TaskPtr& turn) {
  Require(
      std::exchange(allocation.graph->memory.at(allocation.base).is_live, false),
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
  Require(frees_first || std::ranges::none_of(
                             graph.memory, [](const auto& entry) { return entry.second.is_live; }),
          "an allocation of the previous launch has not been freed");
  for (auto& [base, memory] : graph.memory) {
    if (memory.is_freed || std::exchange(memory.is_live, true)) continue;
    call.Hand(base, call.process().allocations.FindBase(base)->size);
  }
}

void ReleaseGraphMemory(Process& process, const Graph& graph) {
  for (const auto& [base, memory] : graph.memory) {
    process.allocations.FindBase(base)->graph = nullptr;
    if (!memory.is_live) FreeToPool(process, base, 0, graph.last_use);
  }
}

}  // namespace cuseam::model
