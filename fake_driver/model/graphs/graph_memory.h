// Allocations that are nodes of a graph. Each keeps its address for as long as the graph, or an
// executable of it, exists. One that the graph does not free is live from a launch until the
// program, or another graph, frees it.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_MEMORY_H_
#define CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_MEMORY_H_

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "cuseam/fake_driver/model/allocations/allocation.h"
#include "cuseam/fake_driver/model/graphs/captured_frees.h"
#include "cuseam/fake_driver/model/graphs/edge.h"

namespace cuseam::model {

struct Graph;
struct Stream;

// What a graph's nodes allocate and free. The graph shares it with its executable.
struct GraphMemory {
  struct Range {
    bool is_freed = false;  // By a later node.
    bool is_freed_elsewhere = false;
    bool is_live = false;
  };

  std::map<CUdeviceptr, Range> ranges;
  std::map<CUdeviceptr, std::uint64_t> borrowed;  // The ids of other graphs' that it frees.
  CapturedFrees frees;
  int users = 1;     // The graph, and its executable.
  TaskPtr last_use;  // Of executables that have let go of it.
};

using GraphMemories = std::vector<std::shared_ptr<GraphMemory>>;

CapturedFrees::Seen FreesBefore(std::span<const Edge> dependencies);

// Each of these adds a node, once all is checked. The first sets the parameters' address.
GraphNode& AddAllocationNode(Call& call, Graph& graph, std::span<const Edge> dependencies,
                             CUDA_MEM_ALLOC_NODE_PARAMS& parameters, ContextPtr context = nullptr);
GraphNode& AddFreeNode(Call& call, Graph& graph, std::span<const Edge> dependencies,
                       CUdeviceptr address, ContextPtr context = nullptr);

CUdeviceptr AllocateInCapture(Call& call, Stream& stream, const Pool& pool, std::size_t size);
void FreeInCapture(Call& call, Stream& stream, CUdeviceptr address);
void FreeOutsideGraph(Process& process, Allocation& allocation, const TaskPtr& turn);

// Counts the physical memory that an upload or a launch takes.
void ReserveGraphMemory(Process& process, const GraphMemories& memories);

// A launch calls the first before it queues anything, and the second with its last task.
void AllocateForLaunch(Call& call, const GraphMemories& memories, bool frees_first);
void FreeBorrowed(Process& process, const GraphMemories& memories, const TaskPtr& launch);

void ReleaseGraphMemory(Process& process, GraphMemory& memory, const TaskPtr& last_use);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_MEMORY_H_
