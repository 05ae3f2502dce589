// Edges, removal, clones, children, and capture into a graph.

#include <unistd.h>

#include "cuseam/tests/conformance/scenes/graph_stage.h"

namespace cuseam::test {
namespace {

#define OUTLINE(graph) Note("outline of " #graph, Outline(graph))

constexpr CUgraphEdgeData kProgrammatic = {.from_port = 1, .type = 1};

SCENE(RemovingNodesAndEdges) {
  GraphStage on;
  CUgraph graph = NewGraph();
  CUgraphNode a = on.Add(graph, kKernel);
  CUgraphNode b = on.Add(graph, kCopy);
  CUgraphNode c = on.Add(graph, kFill, {b, a});
  CUgraphNode d = on.Add(graph, kHostCall, {a});
  CUgraphNode e = on.Add(graph, kEmpty, {d, c, a});
  CUgraphNode foreign = on.Add(NewGraph(), kEmpty);
  OUTLINE(graph);
  SEE(cuGraphRemoveDependencies(graph, &a, &b, nullptr, 1));
  SEE(cuGraphRemoveDependencies(graph, &c, &a, nullptr, 1));
  SEE(cuGraphRemoveDependencies(graph, &a, &foreign, nullptr, 1));
  SEE(cuGraphRemoveDependencies(graph, &a, &c, &kProgrammatic, 1));
  SEE(cuGraphRemoveDependencies(graph, nullptr, nullptr, nullptr, 0));
  SEE(cuGraphRemoveDependencies(graph, nullptr, &c, nullptr, 1));
  SEE(cuGraphRemoveDependencies(nullptr, &a, &c, nullptr, 1));
  const CUgraphNode from[] = {a, a};
  const CUgraphNode to[] = {d, b};
  SEE(cuGraphRemoveDependencies(graph, from, to, nullptr, 2));
  OUTLINE(graph);
  SEE(cuGraphRemoveDependencies(graph, &a, &c, nullptr, 1));
  SEE(cuGraphAddDependencies(graph, &a, &c, nullptr, 1));
  SEE(cuGraphAddDependencies(graph, &d, &b, nullptr, 1));
  OUTLINE(graph);
  SEE(cuGraphDestroyNode(a));
  OUTLINE(graph);
  on.Add(graph, kWait, {e});
  SEE(cuGraphDestroyNode(c));
  OUTLINE(graph);
  SEE(cuGraphDestroyNode(nullptr));
}

SCENE(TheDataOfEdges) {
  GraphStage on;
  const auto connect = [&](NodeType from, NodeType to, const CUgraphEdgeData& data) {
    CUgraph graph = NewGraph();
    CUgraphNode first = on.Add(graph, from);
    CUgraphNode second = on.Add(graph, to);
    const CUresult result = cuGraphAddDependencies(graph, &first, &second, &data, 1);
    return Words(result, TryToInstantiate(graph));
  };
  for (const unsigned char type : {0, 1, 2}) {
    for (const unsigned char port : {0, 1, 2, 3}) {
      const CUgraphEdgeData data = {.from_port = port, .type = type};
      const std::string which = Words("type", +type, "and port", +port);
      NoteRow(which + " from a kernel", kNodeTypes,
              [&](NodeType to) { return connect(kKernel, to, data); });
      NoteRow(which + " to a kernel", kNodeTypes,
              [&](NodeType from) { return connect(from, kKernel, data); });
    }
  }
  Note("a port at the target", connect(kKernel, kKernel, {.to_port = 1}));
  Note("a reserved byte", connect(kKernel, kKernel, {.reserved = {1}}));

  CUgraph graph = NewGraph();
  CUgraphNode first = on.Add(graph, kKernel);
  CUgraphNode second = nullptr;
  CUgraphNodeParams kernel = on.Parameters(kKernel, graph);
  SEE(cuGraphAddNode(&second, graph, &first, &kProgrammatic, 1, &kernel));
  OUTLINE(graph);
  CUgraphNode found = nullptr;
  CUgraphEdgeData data{};
  size_t count = 1;
  ASK(cuGraphGetEdges(graph, &found, &found, nullptr, &count), count);
  ASK(cuGraphGetEdges(graph, nullptr, nullptr, nullptr, &count), count);
  ASK(cuGraphNodeGetDependencies(second, &found, nullptr, &count), count);
  ASK(cuGraphNodeGetDependencies(second, nullptr, nullptr, &count), count);
  ASK(cuGraphNodeGetDependencies(second, &found, &data, &count), +data.from_port, +data.type);
  ASK(cuGraphNodeGetDependentNodes(first, &found, nullptr, &count), count);
  count = 1;
  ASK(cuGraphNodeGetDependentNodes(first, &found, &data, &count), +data.from_port, +data.type);
  CUgraphExec executable = Instantiate(graph);
  SEE(on.Run(executable));
  CUgraph clone = nullptr;
  Must(cuGraphClone(&clone, graph));
  OUTLINE(clone);
  SEE(cuGraphAddDependencies(graph, &first, &second, nullptr, 1));
  OUTLINE(graph);
  SEE(cuGraphRemoveDependencies(graph, &first, &second, nullptr, 1));
  SEE(cuGraphRemoveDependencies(graph, &first, &second, &kProgrammatic, 1));
  SEE(cuGraphAddDependencies(graph, &first, &second, nullptr, 1));
  Note("an update that changes an edge's data", TryToUpdate(executable, graph));
}

SCENE(Clones) {
  GraphStage on;
  CUgraph graph = NewGraph();
  CUgraphNode a = on.Add(graph, kKernel);
  CUgraphNode b = on.Add(graph, kChild);
  CUgraphNode c = on.Add(graph, kFill, {b, a}, 1);
  Must(cuGraphAddDependencies(graph, &b, &a, nullptr, 1));
  CUgraph clone = nullptr;
  CUgraph second = nullptr;
  CUgraphNode found = nullptr;
  SEE(cuGraphClone(nullptr, graph));
  SEE(cuGraphClone(&clone, nullptr));
  SEE(cuGraphClone(&clone, graph));
  SEE(cuGraphClone(&second, clone));
  OUTLINE(graph);
  OUTLINE(clone);
  ASK(cuGraphNodeFindInClone(&found, c, clone), PlaceOf(clone, found));
  SEE(cuGraphNodeFindInClone(&found, c, second));
  SEE(cuGraphNodeFindInClone(&found, c, graph));
  SEE(cuGraphNodeFindInClone(&found, on.Add(graph, kEmpty), clone));
  SEE(cuGraphNodeFindInClone(nullptr, c, clone));
  SEE(cuGraphNodeFindInClone(&found, nullptr, clone));
  SEE(cuGraphNodeFindInClone(&found, c, nullptr));
  CUgraph child = nullptr;
  CUgraph cloned_child = nullptr;
  Must(cuGraphChildGraphNodeGetGraph(b, &child));
  Must(cuGraphChildGraphNodeGetGraph(NodesOf(clone)[1], &cloned_child));
  SEE(cuGraphNodeFindInClone(&found, NodesOf(child)[0], clone));
  SEE(cuGraphNodeFindInClone(&found, NodesOf(child)[0], cloned_child));
  SEE(cuGraphDestroyNode(NodesOf(clone)[2]));
  SEE(cuGraphNodeFindInClone(&found, c, clone));
  SEE(cuGraphDestroy(graph));
  SEE(on.Run(Instantiate(clone)));
}

SCENE(Children) {
  GraphStage on;
  CUgraph inner = on.GraphOf(kKernel);
  CUgraphNode original = on.added;
  CUgraph outer = NewGraph();
  CUgraphNode node = nullptr;
  CUgraph embedded = nullptr;
  CUgraphNode found = nullptr;
  SEE(cuGraphAddChildGraphNode(&node, outer, nullptr, 0, nullptr));

  SEE(cuGraphAddChildGraphNode(&node, outer, nullptr, 0, NewGraph()));
  SEE(cuGraphAddChildGraphNode(&node, outer, nullptr, 0, inner));
  ASK(cuGraphChildGraphNodeGetGraph(node, &embedded), embedded == inner);
  SEE(cuGraphNodeFindInClone(&found, original, embedded));
  on.Add(inner, kKernel, {}, 0, 10);
  on.Add(embedded, kKernel, {}, 0, 100);
  CUgraphExec executable = Instantiate(outer);
  SEE(on.Run(executable));
  Note("instantiating a child", TryToInstantiate(embedded));
  SEE(cuGraphClone(&inner, embedded));
  SEE(cuGraphAddChildGraphNode(&found, NewGraph(), nullptr, 0, embedded));
  const CUDA_KERNEL_NODE_PARAMS kernel = on.KernelParameters(0, 1000);
  ASK(cuGraphExecKernelNodeSetParams(executable, NodesOf(embedded)[0], &kernel),
      on.Run(executable));
  ASK(cuGraphNodeSetEnabled(executable, NodesOf(embedded)[1], 0), on.Run(executable));
  SEE(cuGraphExecKernelNodeSetParams(executable, original, &kernel));
  ASK(cuGraphExecChildGraphNodeSetParams(executable, node, inner), on.Run(executable));
  SEE(cuGraphExecChildGraphNodeSetParams(executable, node, on.GraphOf(kKernel)));
  SEE(cuGraphExecChildGraphNodeSetParams(executable, node, nullptr));
  SEE(cuGraphDestroyNode(NodesOf(embedded)[0]));
  Note("an update with a smaller child", TryToUpdate(executable, outer));
  SEE(cuGraphDestroy(embedded));
}

SCENE(ChildrenThatAreMoved) {
  GraphStage on;
  const auto move = [&](CUgraph parent, CUgraph child, int ownership = 1) {
    return on.TryToAdd(
        parent,
        {.type = kChild, .graph = {child, static_cast<CUgraphChildGraphNodeOwnership>(ownership)}});
  };
  CUgraph inner = on.GraphOf(kKernel);
  CUgraph outer = NewGraph();
  CUgraph other = nullptr;
  SEE(move(outer, inner, 2));
  SEE(move(outer, inner));
  ASK(cuGraphChildGraphNodeGetGraph(on.added, &other), other == inner);
  SEE(move(NewGraph(), inner));
  SEE(move(NewGraph(), inner, 0));
  SEE(cuGraphClone(&other, inner));
  SEE(cuGraphClone(&other, outer));
  Note("instantiating the child", TryToInstantiate(inner));
  Note("updating from the child", TryToUpdate(Instantiate(on.GraphOf(kKernel)), inner));
  SEE(on.Run(Instantiate(outer)));

  CUgraph allocating = on.GraphOf(kAllocate);
  const CUdeviceptr address = on.returned.alloc.dptr;
  CUgraph parent = NewGraph();
  SEE(move(parent, allocating));
  CUgraphNode child = on.added;
  SEE(cuGraphClone(&other, parent));
  SEE(on.TryToAdd(parent, {.type = kFree, .free = {address}}, {child}));
  CUgraphExec executable = Instantiate(parent);
  Note("a second executable", TryToInstantiate(parent));
  SEE(cuGraphLaunch(executable, on.stream));
  SEE(cuGraphLaunch(executable, on.stream));
  SEE(cuStreamSynchronize(on.stream));
  SEE(cuGraphDestroyNode(child));
  SEE(move(NewGraph(), on.GraphOf(kConditional)));
  SEE(cuGraphDestroy(inner));
}

SCENE(CaptureIntoAGraph) {
  GraphStage on;
  constexpr auto kMode = CU_STREAM_CAPTURE_MODE_RELAXED;
  CUgraph graph = on.GraphOf(kKernel);
  CUgraphNode first = on.added;
  CUgraphNode foreign = on.Add(NewGraph(), kEmpty);
  CUgraph ended = nullptr;
  CUgraph clone = nullptr;
  const CUDA_KERNEL_NODE_PARAMS kernel = on.KernelParameters();
  const auto launch = [&] {
    return cuLaunchKernel(on.add, 1, 1, 1, 1, 1, 1, 0, on.stream, kernel.kernelParams, nullptr);
  };
  SEE(cuStreamBeginCaptureToGraph(nullptr, graph, nullptr, nullptr, 0, kMode));
  SEE(cuStreamBeginCaptureToGraph(NewStream(), nullptr, nullptr, nullptr, 0, kMode));
  SEE(cuStreamBeginCaptureToGraph(NewStream(), NewGraph(), &foreign, nullptr, 1, kMode));
  SEE(cuStreamBeginCaptureToGraph(on.stream, graph, &first, &kProgrammatic, 1, kMode));
  SEE(cuStreamBeginCaptureToGraph(on.stream, NewGraph(), nullptr, nullptr, 0, kMode));
  CUstreamCaptureStatus status{};
  const CUgraphNode* frontier = nullptr;
  const CUgraphEdgeData* data = nullptr;
  size_t count = 0;
  SEE(cuStreamGetCaptureInfo(on.stream, &status, nullptr, &ended, &frontier, nullptr, &count));
  SEE(cuStreamGetCaptureInfo(on.stream, &status, nullptr, &ended, nullptr, nullptr, &count));
  ASK(cuStreamGetCaptureInfo(on.stream, &status, nullptr, &ended, &frontier, &data, &count),
      ended == graph, count, +data->from_port);
  SEE(launch());
  SEE(on.TryToAdd(graph, {.type = kEmpty}));
  SEE(cuGraphDestroyNode(on.added));
  SEE(cuGraphClone(&clone, graph));
  SEE(cuGraphAddChildGraphNode(&foreign, NewGraph(), nullptr, 0, graph));
  Note("instantiating it", TryToInstantiate(graph));
  Note("updating from it", TryToUpdate(Instantiate(on.GraphOf(kKernel)), graph));
  SEE(cuGraphDestroy(graph));
  ASK(cuStreamEndCapture(on.stream, &ended), ended == graph);
  OUTLINE(graph);
  SEE(cuStreamBeginCaptureToGraph(on.stream, graph, nullptr, nullptr, 0, kMode));
  SEE(launch());
  SEE(cuStreamEndCapture(on.stream, nullptr));
  OUTLINE(graph);
  SEE(on.Run(Instantiate(graph)));
  SEE(cuStreamBeginCaptureToGraph(on.stream, graph, nullptr, nullptr, 0, kMode));
  SEE(launch());
  SEE(cuStreamSynchronize(on.stream));
  static std::atomic<bool> is_destroyed;
  CUuserObject object = nullptr;
  Must(cuUserObjectCreate(
      &object, nullptr, [](void*) { is_destroyed = true; }, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
  SEE(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
  ASK(cuStreamEndCapture(on.stream, &ended), ended == graph, ended == nullptr);
  usleep(200'000);
  SEE(is_destroyed.load());
}

SCENE(TwoCapturesIntoAGraph) {
  GraphStage on;
  constexpr auto kMode = CU_STREAM_CAPTURE_MODE_RELAXED;
  CUgraph graph = NewGraph();
  CUstream other = NewStream();
  SEE(cuStreamBeginCaptureToGraph(on.stream, graph, nullptr, nullptr, 0, kMode));
  SEE(cuStreamBeginCaptureToGraph(other, graph, nullptr, nullptr, 0, kMode));
  SEE(cuMemsetD32Async(on.words, 1, 1, on.stream));
  SEE(cuGraphDestroyNode(NodesOf(graph)[0]));
  SEE(cuMemsetD32Async(on.words, 1, 1, on.stream));
  SEE(cuStreamEndCapture(on.stream, &graph));
  OUTLINE(graph);
}

SCENE(CapturedLaunchesThatOverlap) {
  GraphStage on;
  CUstream other = NewStream();
  const auto launch = [&](CUstream stream, CUlaunchAttribute attribute) {
    const CUlaunchConfig config = {1, 1, 1, 1, 1, 1, 0, stream, &attribute, 1};
    return cuLaunchKernelEx(&config, on.idle, nullptr, nullptr);
  };
  CUevent event = nullptr;
  Must(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  const CUlaunchAttribute serialized = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                        .value = {.programmaticStreamSerializationAllowed = 1}};
  for (const CUlaunchAttributeID id :
       {CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT, CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT}) {
    const auto recording = [&](CUevent which, int flags = 0) {
      return CUlaunchAttribute{.id = id, .value = {.programmaticEvent = {which, flags}}};
    };
    SEE(launch(on.stream, recording(on.events[0])));
    SEE(launch(on.stream, recording(event, 1)));
    SEE(launch(on.stream, recording(event, 2)));
    SEE(launch(on.stream, recording(event)));
    SEE(cuEventSynchronize(event));
    CUgraph graph = nullptr;
    Must(cuStreamBeginCapture(on.stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    SEE(launch(on.stream, serialized));
    SEE(launch(on.stream, serialized));
    SEE(cuMemsetD32Async(on.words, 1, 1, on.stream));
    SEE(launch(on.stream, serialized));
    SEE(launch(on.stream, recording(event)));
    SEE(cuStreamWaitEvent(other, event, 0));
    SEE(launch(other, {}));
    SEE(cuEventRecord(event, other));
    SEE(cuStreamWaitEvent(on.stream, event, 0));
    SEE(launch(on.stream, serialized));
    ASK(cuStreamEndCapture(on.stream, &graph), graph != nullptr ? Outline(graph) : "");
    Must(cuStreamBeginCapture(on.stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    SEE(launch(on.stream, recording(event)));
    SEE(cuStreamWaitEvent(other, event, 0));
    SEE(cuMemsetD32Async(on.words, 1, 1, other));
    SEE(cuEventRecord(event, other));
    SEE(cuStreamWaitEvent(on.stream, event, 0));
    ASK(cuStreamEndCapture(on.stream, &graph), graph != nullptr ? Outline(graph) : "");
  }
  SEE(launch(on.stream, {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT}));
  SEE(launch(on.stream, {.id = CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT}));
}

SCENE(WaysToInstantiate) {
  GraphStage on;
  CUgraph graph = on.GraphOf(kKernel);
  CUgraphExec executable = nullptr;
  cuuint64_t kept = 0;
  NoteRow("with parameters", UpTo(17), [&](int flags) {
    CUDA_GRAPH_INSTANTIATE_PARAMS parameters{.flags = static_cast<cuuint64_t>(flags),
                                             .hUploadStream = on.stream};
    const CUresult result = cuGraphInstantiateWithParams(&executable, graph, &parameters);
    if (result == CUDA_SUCCESS) Must(cuGraphExecGetFlags(executable, &kept));
    return Words(result, parameters.result_out, result == CUDA_SUCCESS ? kept : 0);
  });
  NoteRow("with flags", UpTo(17),
          [&](int flags) { return cuGraphInstantiate(&executable, graph, flags); });
  SEE(on.Run(Instantiate(graph, CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)));
  SEE(cuGraphExecGetFlags(nullptr, &kept));
  SEE(cuGraphExecGetFlags(Instantiate(graph), nullptr));
  CUDA_GRAPH_INSTANTIATE_PARAMS parameters{};
  ASK(cuGraphInstantiateWithParams(nullptr, graph, &parameters), parameters.result_out);
  parameters = {};
  ASK(cuGraphInstantiateWithParams(&executable, nullptr, &parameters), parameters.result_out);
  Note("with no nodes", TryToInstantiate(NewGraph()));
  Note("with no nodes, for the device", TryToInstantiate(NewGraph(), 4));
  CUgraphNode first = on.Add(graph, kEmpty, {on.added});
  CUgraphNode second = on.Add(graph, kEmpty, {first});
  Must(cuGraphAddDependencies(graph, &second, &first, nullptr, 1));
  Note("with a cycle", TryToInstantiate(graph));
  CUgraph clone = nullptr;
  SEE(cuGraphClone(&clone, graph));
  SEE(cuGraphInstantiateWithParams(&executable, graph, nullptr));
}

}  // namespace
}  // namespace cuseam::test
