// What each call makes of each type of node.

#include "cuseam/tests/conformance/scenes/graph_stage.h"

namespace cuseam::test {
namespace {

// Gives `call` a new graph with one node, of each type in turn.
#define FOR_EACH_TYPE(call)                            \
  NoteRow(#call, kNodeTypes, [&](NodeType type) {      \
    [[maybe_unused]] CUgraph graph = on.GraphOf(type); \
    [[maybe_unused]] CUgraphNode node = on.added;      \
    return call;                                       \
  })

SCENE(GettersOfEachType) {
  GraphStage on;
  CUDA_KERNEL_NODE_PARAMS kernel{};
  CUDA_MEMCPY3D copy{};
  CUDA_MEMSET_NODE_PARAMS fill{};
  CUDA_HOST_NODE_PARAMS host{};
  CUDA_MEM_ALLOC_NODE_PARAMS allocation{};
  CUDA_BATCH_MEM_OP_NODE_PARAMS words{};
  CUkernelNodeAttrValue value{};
  CUgraph child = nullptr;
  CUevent event = nullptr;
  CUdeviceptr address = 0;
  unsigned is_enabled = 0;
  FOR_EACH_TYPE(Outline(graph));
  FOR_EACH_TYPE(cuGraphKernelNodeGetParams(node, &kernel));
  FOR_EACH_TYPE(cuGraphMemcpyNodeGetParams(node, &copy));
  FOR_EACH_TYPE(cuGraphMemsetNodeGetParams(node, &fill));
  FOR_EACH_TYPE(cuGraphHostNodeGetParams(node, &host));
  FOR_EACH_TYPE(cuGraphChildGraphNodeGetGraph(node, &child));
  FOR_EACH_TYPE(cuGraphEventWaitNodeGetEvent(node, &event));
  FOR_EACH_TYPE(cuGraphEventRecordNodeGetEvent(node, &event));
  FOR_EACH_TYPE(cuGraphMemAllocNodeGetParams(node, &allocation));
  FOR_EACH_TYPE(cuGraphMemFreeNodeGetParams(node, &address));
  FOR_EACH_TYPE(cuGraphBatchMemOpNodeGetParams(node, &words));
  FOR_EACH_TYPE(cuGraphKernelNodeGetAttribute(node, CU_LAUNCH_ATTRIBUTE_PRIORITY, &value));
  FOR_EACH_TYPE(cuGraphNodeGetEnabled(Instantiate(graph), node, &is_enabled));
  FOR_EACH_TYPE(cuGraphKernelNodeGetParams(node, nullptr));
  FOR_EACH_TYPE(cuGraphMemcpyNodeGetParams(node, nullptr));
  FOR_EACH_TYPE(cuGraphHostNodeGetParams(node, nullptr));
  FOR_EACH_TYPE(cuGraphChildGraphNodeGetGraph(node, nullptr));
  FOR_EACH_TYPE(cuGraphEventWaitNodeGetEvent(node, nullptr));
  FOR_EACH_TYPE(cuGraphEventRecordNodeGetEvent(node, nullptr));
  FOR_EACH_TYPE(cuGraphMemAllocNodeGetParams(node, nullptr));
  FOR_EACH_TYPE(cuGraphMemFreeNodeGetParams(node, nullptr));
  FOR_EACH_TYPE(cuGraphBatchMemOpNodeGetParams(node, nullptr));
}

SCENE(SettersOfEachType) {
  GraphStage on;
  const CUDA_KERNEL_NODE_PARAMS kernel = on.KernelParameters();
  const CUDA_MEMCPY3D copy = on.CopyParameters();
  const CUDA_MEMSET_NODE_PARAMS fill = on.FillParameters();
  const CUDA_HOST_NODE_PARAMS host = {[](void*) {}, nullptr};
  const CUDA_BATCH_MEM_OP_NODE_PARAMS words = on.WordParameters();
  const CUkernelNodeAttrValue value{};
  CUgraph child = on.GraphOf(kKernel);
  CUgraphNode other = on.added;
  CUevent event = on.events[0];
  FOR_EACH_TYPE(cuGraphKernelNodeSetParams(node, &kernel));
  FOR_EACH_TYPE(cuGraphMemcpyNodeSetParams(node, &copy));
  FOR_EACH_TYPE(cuGraphMemsetNodeSetParams(node, &fill));
  FOR_EACH_TYPE(cuGraphHostNodeSetParams(node, &host));
  FOR_EACH_TYPE(cuGraphEventWaitNodeSetEvent(node, event));
  FOR_EACH_TYPE(cuGraphEventRecordNodeSetEvent(node, event));
  FOR_EACH_TYPE(cuGraphBatchMemOpNodeSetParams(node, &words));
  FOR_EACH_TYPE(cuGraphKernelNodeSetAttribute(node, CU_LAUNCH_ATTRIBUTE_PRIORITY, &value));
  FOR_EACH_TYPE(cuGraphKernelNodeCopyAttributes(node, other));
  FOR_EACH_TYPE(cuGraphKernelNodeCopyAttributes(other, node));
  FOR_EACH_TYPE(cuGraphExecKernelNodeSetParams(Instantiate(graph), node, &kernel));
  FOR_EACH_TYPE(cuGraphExecMemcpyNodeSetParams(Instantiate(graph), node, &copy, on.context));
  FOR_EACH_TYPE(cuGraphExecMemsetNodeSetParams(Instantiate(graph), node, &fill, on.context));
  FOR_EACH_TYPE(cuGraphExecHostNodeSetParams(Instantiate(graph), node, &host));
  FOR_EACH_TYPE(cuGraphExecChildGraphNodeSetParams(Instantiate(graph), node, child));
  FOR_EACH_TYPE(cuGraphExecEventWaitNodeSetEvent(Instantiate(graph), node, event));
  FOR_EACH_TYPE(cuGraphExecEventRecordNodeSetEvent(Instantiate(graph), node, event));
  FOR_EACH_TYPE(cuGraphExecBatchMemOpNodeSetParams(Instantiate(graph), node, &words));
  FOR_EACH_TYPE(cuGraphNodeSetEnabled(Instantiate(graph), node, 0));
}

SCENE(ChangingOneTypeToAnother) {
  GraphStage on;
  for (const NodeType from : kNodeTypes) {
    NoteRow(Words("cuGraphNodeSetParams of type", from), kNodeTypes, [&](NodeType to) {
      CUgraph graph = on.GraphOf(from);
      CUgraphNode node = on.added;
      CUgraphNodeParams parameters = on.Parameters(to, graph);
      return cuGraphNodeSetParams(node, &parameters);
    });
    NoteRow(Words("cuGraphExecNodeSetParams of type", from), kNodeTypes, [&](NodeType to) {
      CUgraph graph = on.GraphOf(from);
      CUgraphNode node = on.added;
      CUgraphExec executable = Instantiate(graph);
      CUgraphNodeParams parameters = on.Parameters(to, graph);
      return cuGraphExecNodeSetParams(executable, node, &parameters);
    });
    NoteRow(Words("cuGraphExecUpdate of type", from), kNodeTypes, [&](NodeType to) {
      CUgraphExec executable = Instantiate(on.GraphOf(from));
      return TryToUpdate(executable, on.GraphOf(to, 1, 2));
    });
  }
}

SCENE(WholeGraphsOfEachType) {
  GraphStage on;
  CUgraph clone = nullptr;
  CUgraphNode made = nullptr;
  FOR_EACH_TYPE(cuGraphClone(&clone, graph));
  FOR_EACH_TYPE(cuGraphAddChildGraphNode(&made, NewGraph(), nullptr, 0, graph));
  FOR_EACH_TYPE(on.TryToAdd(
      NewGraph(), {.type = kChild, .graph = {graph, CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE}}));
  FOR_EACH_TYPE(cuGraphDestroyNode(node));
  FOR_EACH_TYPE(cuGraphDestroyNode(on.Add(graph, kEmpty)));
  FOR_EACH_TYPE((made = on.Add(graph, kEmpty, {node}),
                 cuGraphRemoveDependencies(graph, &node, &made, nullptr, 1)));
  FOR_EACH_TYPE((Instantiate(graph), TryToInstantiate(graph)));
  FOR_EACH_TYPE(TryToUpdate(Instantiate(graph), graph));
  FOR_EACH_TYPE((Instantiate(graph), on.TryToAdd(graph, {.type = kEmpty})));
  FOR_EACH_TYPE(TryToInstantiate(graph, CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH));
  FOR_EACH_TYPE(
      (on.Add(graph, kKernel), TryToInstantiate(graph, CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)));
  FOR_EACH_TYPE((Instantiate(graph), cuGraphDestroyNode(node)));
  FOR_EACH_TYPE(cuGraphDestroy(graph));
}

SCENE(EachTypeWithinAnother) {
  GraphStage on;
  const auto add_within = [&](CUgraph outer, CUgraph inner, NodeType type) {
    const CUresult result = on.TryToAdd(inner, on.Parameters(type, inner));
    return Words(result, TryToInstantiate(outer));
  };
  NoteRow("in a body", kNodeTypes, [&](NodeType type) {
    CUgraph outer = on.GraphOf(kConditional);
    return add_within(outer, on.returned.conditional.phGraph_out[0], type);
  });
  NoteRow("in a child", kNodeTypes, [&](NodeType type) {
    CUgraph outer = on.GraphOf(kChild);
    CUgraph inner = nullptr;
    Must(cuGraphChildGraphNodeGetGraph(on.added, &inner));
    return add_within(outer, inner, type);
  });
  NoteRow("in a child that was moved", kNodeTypes, [&](NodeType type) {
    CUgraph outer = NewGraph();
    CUgraph inner = NewGraph();
    Must(on.TryToAdd(outer,
                     {.type = kChild, .graph = {inner, CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE}}));
    return add_within(outer, inner, type);
  });
  NoteRow("in a child of a body", kNodeTypes, [&](NodeType type) {
    CUgraph outer = on.GraphOf(kConditional);
    CUgraph body = on.returned.conditional.phGraph_out[0];
    const CUresult result = on.TryToAdd(body, {.type = kChild, .graph = {on.GraphOf(type)}});
    return Words(result, TryToInstantiate(outer));
  });
}

SCENE(RunningEachType) {
  GraphStage on;
  for (const NodeType type : kNodeTypes) {
    if (type == kFree) continue;
    on.Clear();
    CUgraph graph = on.GraphOf(type, 0, 5);
    CUgraphNode node = on.added;
    CUgraphExec executable = Instantiate(graph, CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH);
    const CUgraphNodeParams changed = on.Parameters(type, NewGraph(), 1, 8);
    const auto outcome = [&](CUresult result) {
      on.Clear();
      const unsigned first = on.Run(executable);
      return Words(type, ":", result, first, on.Read(1), on.host_calls.exchange(0));
    };
    Note("as made", outcome(CUDA_SUCCESS));
    Note("the node changed", outcome(TryToSet(node, changed)));
    Note("disabled", outcome(cuGraphNodeSetEnabled(executable, node, 0)));
    Note("the executable changed", outcome(TryToSet(executable, node, changed)));
    Note("enabled", outcome(cuGraphNodeSetEnabled(executable, node, 2)));
  }
}

SCENE(GraphsWithNoContextCurrent) {
  GraphStage on;
  CUgraph graph = on.GraphOf(kKernel);
  CUgraphExec executable = Instantiate(graph);
  const CUDA_MEMCPY3D copy = on.CopyParameters();
  CUgraphNode node = nullptr;
  CUgraph clone = nullptr;
  Must(cuCtxSetCurrent(nullptr));
  SEE(cuGraphClone(&clone, graph));
  Note("an update", TryToUpdate(executable, graph));
  SEE(cuGraphNodeSetEnabled(executable, on.added, 0));
  SEE(cuGraphLaunch(executable, on.stream));
  SEE(cuGraphAddMemcpyNode(&node, graph, nullptr, 0, &copy, on.context));
  SEE(cuGraphDestroyNode(on.added));
}

SCENE(ReservedFieldsOfEachType) {
  GraphStage on;
  const auto add_after = [&](NodeType type, void (*change)(CUgraphNodeParams&)) {
    CUgraph graph = NewGraph();
    CUgraphNodeParams parameters = on.Parameters(type, graph);
    change(parameters);
    return on.TryToAdd(graph, parameters);
  };
  FOR_EACH_TYPE(add_after(type, [](auto& it) { it.reserved0[1] = 1; }));
  FOR_EACH_TYPE(add_after(type, [](auto& it) { it.reserved1[28] = 1; }));
  FOR_EACH_TYPE(add_after(type, [](auto& it) { it.reserved2 = 1; }));
  for (const NodeType type : kNodeTypes) ASK(on.TryToAdd(NewGraph(), {.type = type}), type);
  SEE(on.TryToAdd(NewGraph(), {.type = static_cast<NodeType>(15)}));
  SEE(cuGraphAddNode(&on.added, NewGraph(), nullptr, nullptr, 0, nullptr));
  on.GraphOf(kKernel);
  SEE(cuGraphNodeSetParams(on.added, nullptr));
}

}  // namespace
}  // namespace cuseam::test
