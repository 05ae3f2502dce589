// A node of each kind, and short ways to ask about graphs.

#ifndef CUSEAM_TESTS_CONFORMANCE_SCENES_GRAPH_STAGE_H_
#define CUSEAM_TESTS_CONFORMANCE_SCENES_GRAPH_STAGE_H_

#include <atomic>
#include <deque>

#include "cuseam/tests/conformance/scenes/stage.h"

namespace cuseam::test {

using Nodes = std::vector<CUgraphNode>;
using NodeType = CUgraphNodeType;

inline constexpr NodeType kKernel = CU_GRAPH_NODE_TYPE_KERNEL, kCopy = CU_GRAPH_NODE_TYPE_MEMCPY,
                          kFill = CU_GRAPH_NODE_TYPE_MEMSET, kHostCall = CU_GRAPH_NODE_TYPE_HOST,
                          kChild = CU_GRAPH_NODE_TYPE_GRAPH, kEmpty = CU_GRAPH_NODE_TYPE_EMPTY,
                          kWait = CU_GRAPH_NODE_TYPE_WAIT_EVENT,
                          kRecord = CU_GRAPH_NODE_TYPE_EVENT_RECORD,
                          kAllocate = CU_GRAPH_NODE_TYPE_MEM_ALLOC,
                          kFree = CU_GRAPH_NODE_TYPE_MEM_FREE,
                          kWords = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP,
                          kConditional = CU_GRAPH_NODE_TYPE_CONDITIONAL;

// A row of notes has a column for each, in this order.
inline constexpr NodeType kNodeTypes[] = {kKernel,   kCopy,  kFill,  kHostCall,
                                          kChild,    kEmpty, kWait,  kRecord,
                                          kAllocate, kFree,  kWords, kConditional};

CUgraph NewGraph();
CUgraphExec Instantiate(CUgraph graph, unsigned long long flags = 0);
Nodes NodesOf(CUgraph graph);

// Its place among the graph's nodes, -1 for null, or -2 for another graph's.
int PlaceOf(CUgraph graph, CUgraphNode node);
std::string PlacesOf(CUgraph graph, const Nodes& nodes);

// The types of the nodes, the roots, and the edges with their data, each in the driver's order.
std::string Outline(CUgraph graph);

// These give the result and the details. Instantiating leaves nothing behind.
std::string TryToInstantiate(CUgraph graph, unsigned long long flags = 0);
std::string TryToUpdate(CUgraphExec executable, CUgraph graph);

// These and TryToAdd use the calls for any type, but a batch's own for a batch.
CUresult TryToSet(CUgraphNode node, CUgraphNodeParams parameters);
CUresult TryToSet(CUgraphExec executable, CUgraphNode node, CUgraphNodeParams parameters);

struct GraphStage : Stage {
  using Stage::Stage;

  // Valid parameters, for a node of `graph`. Its work changes word `slot` alone, by `amount` where
  // it can choose.
  CUgraphNodeParams Parameters(NodeType type, CUgraph graph, size_t slot = 0, unsigned amount = 1);
  CUDA_KERNEL_NODE_PARAMS KernelParameters(size_t slot = 0, unsigned amount = 1);
  CUDA_MEMCPY3D CopyParameters(size_t slot = 0, unsigned amount = 1);
  CUDA_MEMSET_NODE_PARAMS FillParameters(size_t slot = 0, unsigned amount = 1);
  CUDA_BATCH_MEM_OP_NODE_PARAMS WordParameters(size_t slot = 0, unsigned amount = 1);

  CUresult TryToAdd(CUgraph graph, CUgraphNodeParams parameters, const Nodes& after = {});
  CUgraphNode Add(CUgraph graph, NodeType type, const Nodes& after = {}, size_t slot = 0,
                  unsigned amount = 1);
  CUgraph GraphOf(NodeType type, size_t slot = 0, unsigned amount = 1);

  // Launches, waits, and gives a word.
  unsigned Run(CUgraphExec executable, size_t slot = 0);

  CUgraphNode added = nullptr;   // By the last call that added a node.
  CUgraphNodeParams returned{};  // As that call left them.
  std::atomic<int> host_calls = 0;

 private:
  struct Arguments {
    CUdeviceptr word;
    unsigned amount;
    void* pointers[2];
    CUstreamBatchMemOpParams write;
  };

  std::deque<Arguments> arguments_;
};

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_CONFORMANCE_SCENES_GRAPH_STAGE_H_
