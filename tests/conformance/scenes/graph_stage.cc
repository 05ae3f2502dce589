#include "cuseam/tests/conformance/scenes/graph_stage.h"

#include <algorithm>
#include <cstring>

namespace cuseam::test {

CUresult TryToSet(CUgraphNode node, CUgraphNodeParams parameters) {
  return cuGraphNodeSetParams(node, &parameters);
}

CUresult TryToSet(CUgraphExec executable, CUgraphNode node, CUgraphNodeParams parameters) {
  return cuGraphExecNodeSetParams(executable, node, &parameters);
}

CUgraph NewGraph() {
  CUgraph graph = nullptr;
  Must(cuGraphCreate(&graph, 0));
  return graph;
}

CUgraphExec Instantiate(CUgraph graph, unsigned long long flags) {
  CUgraphExec executable = nullptr;
  Must(cuGraphInstantiate(&executable, graph, flags));
  return executable;
}

Nodes NodesOf(CUgraph graph) {
  size_t count = 0;
  Must(cuGraphGetNodes(graph, nullptr, &count));
  Nodes nodes(count);
  Must(cuGraphGetNodes(graph, nodes.data(), &count));
  return nodes;
}

int PlaceOf(CUgraph graph, CUgraphNode node) {
  const Nodes nodes = NodesOf(graph);
  const auto found = std::ranges::find(nodes, node);
  if (found != nodes.end()) return static_cast<int>(found - nodes.begin());
  return node == nullptr ? -1 : -2;
}

std::string PlacesOf(CUgraph graph, const Nodes& nodes) {
  std::string places;
  for (CUgraphNode node : nodes) places += " " + std::to_string(PlaceOf(graph, node));
  return places;
}

std::string Outline(CUgraph graph) {
  std::string outline = "types";
  for (CUgraphNode node : NodesOf(graph)) {
    NodeType type{};
    Must(cuGraphNodeGetType(node, &type));
    outline += " " + std::to_string(type);
  }
  size_t count = 0;
  Must(cuGraphGetRootNodes(graph, nullptr, &count));
  Nodes roots(count);
  Must(cuGraphGetRootNodes(graph, roots.data(), &count));
  outline += ", roots" + PlacesOf(graph, roots) + ", edges";
  Must(cuGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  Nodes from(count);
  Nodes to(count);
  std::vector<CUgraphEdgeData> data(count);
  Must(cuGraphGetEdges(graph, from.data(), to.data(), data.data(), &count));
  for (size_t i = 0; i < count; ++i) {
    outline += " " + Words(PlaceOf(graph, from[i])) + ">" + Words(PlaceOf(graph, to[i]));
    if ((data[i].from_port | data[i].to_port | data[i].type) != 0)
      outline += "(" + Words(+data[i].from_port, +data[i].to_port, +data[i].type) + ")";
  }
  return outline;
}

std::string TryToInstantiate(CUgraph graph, unsigned long long flags) {
  CUgraphExec executable = nullptr;
  CUDA_GRAPH_INSTANTIATE_PARAMS parameters{.flags = flags};
  const CUresult result = cuGraphInstantiateWithParams(&executable, graph, &parameters);
  if (result == CUDA_SUCCESS) Must(cuGraphExecDestroy(executable));
  return Words(result, parameters.result_out, PlaceOf(graph, parameters.hErrNode_out));
}

std::string TryToUpdate(CUgraphExec executable, CUgraph graph) {
  CUgraphExecUpdateResultInfo details{};
  const CUresult result = cuGraphExecUpdate(executable, graph, &details);
  return Words(result, details.result, PlaceOf(graph, details.errorNode),
               PlaceOf(graph, details.errorFromNode));
}

CUDA_KERNEL_NODE_PARAMS GraphStage::KernelParameters(size_t slot, unsigned amount) {
  Arguments& kept = arguments_.emplace_back(Arguments{Word(slot), amount});
  kept.pointers[0] = &kept.word;
  kept.pointers[1] = &kept.amount;
  return {add, 1, 1, 1, 1, 1, 1, 0, kept.pointers};
}

CUDA_MEMCPY3D GraphStage::CopyParameters(size_t slot, unsigned amount) {
  return {.srcMemoryType = CU_MEMORYTYPE_HOST,
          .srcHost = pinned + amount,
          .dstMemoryType = CU_MEMORYTYPE_DEVICE,
          .dstDevice = Word(slot),
          .WidthInBytes = 4,
          .Height = 1,
          .Depth = 1};
}

CUDA_MEMSET_NODE_PARAMS GraphStage::FillParameters(size_t slot, unsigned amount) {
  return {Word(slot), 0, amount, 4, 1, 1};
}

CUDA_BATCH_MEM_OP_NODE_PARAMS GraphStage::WordParameters(size_t slot, unsigned amount) {
  CUstreamBatchMemOpParams& write = arguments_.emplace_back().write;
  write.writeValue.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32;
  write.writeValue.address = Word(slot);
  write.writeValue.value = amount;
  return {context, 1, &write, 0};
}

CUgraphNodeParams GraphStage::Parameters(NodeType type, CUgraph graph, size_t slot,
                                         unsigned amount) {
  CUgraphNodeParams made{.type = type};
  const auto take = [&](const auto& typed) { std::memcpy(made.reserved1, &typed, sizeof typed); };
  if (type == kKernel) take(KernelParameters(slot, amount));
  if (type == kCopy) made.memcpy = {0, 0, context, CopyParameters(slot, amount)};
  if (type == kFill) take(FillParameters(slot, amount)), made.memset.ctx = context;
  if (type == kHostCall) {  // By member: to an older driver, its padding is reserved.
    made.host.fn = [](void* calls) { ++*static_cast<std::atomic<int>*>(calls); };
    made.host.userData = &host_calls;
  }
  if (type == kChild) made.graph.graph = GraphOf(kKernel, slot, amount);
  if (type == kWait || type == kRecord) made.eventWait.event = events[amount % 2];
  if (type == kAllocate) made.alloc = {.poolProps = PoolAt(kGpu), .bytesize = 1024};
  if (type == kFree) GraphOf(kAllocate), made.free.dptr = returned.alloc.dptr;
  if (type == kWords) {
    made.memOp.ctx = context;
    made.memOp.count = 1;
    made.memOp.paramArray = WordParameters(slot, amount).paramArray;
  }
  if (type == kConditional) {
    made.conditional = {.type = CU_GRAPH_COND_TYPE_IF, .size = 1, .ctx = context};
    cuGraphConditionalHandleCreate(&made.conditional.handle, graph, context, amount % 2,
                                   CU_GRAPH_COND_ASSIGN_DEFAULT);
  }
  return made;
}

CUresult GraphStage::TryToAdd(CUgraph graph, CUgraphNodeParams parameters, const Nodes& after) {
  returned = parameters;
  return cuGraphAddNode(&added, graph, after.data(), nullptr, after.size(), &returned);
}

CUgraphNode GraphStage::Add(CUgraph graph, NodeType type, const Nodes& after, size_t slot,
                            unsigned amount) {
  Must(TryToAdd(graph, Parameters(type, graph, slot, amount), after));
  return added;
}

CUgraph GraphStage::GraphOf(NodeType type, size_t slot, unsigned amount) {
  CUgraph graph = NewGraph();
  Add(graph, type, {}, slot, amount);
  return graph;
}

unsigned GraphStage::Run(CUgraphExec executable, size_t slot) {
  Must(cuGraphLaunch(executable, stream));
  return Read(slot);
}

}  // namespace cuseam::test
