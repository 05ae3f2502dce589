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
  GraphMemory& memory = *stream.capture->graph->memory;
  if (const std::optional<CUdeviceptr> reused =
          memory.frees.Take(FreesUpTo(stream.capture_frontier), pool.device->ordinal, size)) {
    memory.ranges.at(*reused).is_freed = false;
    return *process.memory.allocations.FindBase(*reused);
  }
  // The pool gives its access, but does not count the memory.
  std::shared_ptr<Pool>& own = pool.device->graph_pool;
  if (own == nullptr) own = NewPool(process, *pool.device, {}, 0);
  own->access = pool.access;
  Allocation& allocation = AllocateFromPool(process, own, size, 0);
  allocation.graph_memory = &memory;
  allocation.is_allocated_now = std::make_shared<bool>(false);
  memory.ranges.try_emplace(allocation.base);
  return allocation;
}

void FreeInCapture(Call& call, const StreamPtr& stream, const Allocation& allocation) {
  Require(allocation.graph_memory != nullptr,
          "a capture can free only memory that a graph allocated");
  GraphMemory& memory = *stream->capture->graph->memory;
  if (allocation.graph_memory != &memory) call.NotModelled("another graph's allocation");
  GraphMemory::Range& range = memory.ranges.at(allocation.base);
  Require(!range.is_freed, "the graph already frees the memory");
  Submit(call, stream, op::Free{allocation.base, allocation.is_allocated_now});
  range.is_freed = true;
  GraphNode& node = *stream->capture_frontier.front();
  node.frees = memory.frees.Add(node.frees, allocation.device, allocation.size, allocation.base);
}

void Run(const op::Free& free, Execution& execution) {
  *free.is_allocated_now = false;
  ++execution.process.memory.revocations;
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

void AllocateForLaunch(Call& call, GraphMemory& memory, bool frees_first) {
  Require(frees_first || std::ranges::none_of(
                             memory.ranges, [](const auto& entry) { return entry.second.is_live; }),
          "an allocation of the previous launch has not been freed");
  for (auto& [base, range] : memory.ranges) {
    if (range.is_freed || std::exchange(range.is_live, true)) continue;
    call.Hand(base, call.process().memory.allocations.FindBase(base)->size);
  }
}

void ReleaseGraphMemory(Process& process, GraphMemory& memory, const TaskPtr& last_use) {
  memory.last_use = process.scheduler.Add(std::vector{memory.last_use, last_use});
  if (--memory.users > 0) return;
  for (const auto& [base, range] : memory.ranges) {
    process.memory.allocations.FindBase(base)->graph_memory = nullptr;
    if (!range.is_live) FreeToPool(process, base, 0, memory.last_use);
  }
}

}  // namespace cuseam::model
