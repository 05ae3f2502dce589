// Conditional nodes.

#include <utility>

#include "cuseam/tests/conformance/scenes/graph_stage.h"

namespace cuseam::test {
namespace {

// Takes 1 from a word, and makes what is left the condition.
constexpr char kCountDown[] = R"(
.version 8.3
.target sm_80
.address_size 64
.extern .func cudaGraphSetConditional(.param .b64 handle, .param .b32 value);
.visible .entry count_down(.param .u64 condition, .param .u64 counter) {
  .reg .b64 %handle, %address;
  .reg .b32 %left;
  .param .b64 first;
  .param .b32 second;
  ld.param.u64 %handle, [condition];
  ld.param.u64 %address, [counter];
  ld.u32 %left, [%address];
  sub.s32 %left, %left, 1;
  max.s32 %left, %left, 0;
  st.u32 [%address], %left;
  st.param.b64 [first], %handle;
  st.param.b32 [second], %left;
  call.uni cudaGraphSetConditional, (first, second);
  ret;
}
)";

struct ConditionalStage : GraphStage {
  static constexpr size_t kCounter = 9;

  ConditionalStage() {
    CUmodule loaded = nullptr;
    Must(cuModuleLoadData(&loaded, kCountDown));
    Must(cuModuleGetFunction(&count_down, loaded, "count_down"));
  }

  CUgraphConditionalHandle NewCondition(CUgraph graph, unsigned initial, unsigned flags = 1) {
    CUgraphConditionalHandle handle = 0;
    Must(cuGraphConditionalHandleCreate(&handle, graph, context, initial, flags));
    return handle;
  }

  CUresult TryConditional(CUgraph graph, CUgraphConditionalHandle handle, int type, unsigned size,
                          const Nodes& after = {}) {
    return TryToAdd(graph,
                    {.type = kConditional,
                     .conditional = {handle, static_cast<CUgraphConditionalNodeType>(type), size,
                                     nullptr, context}},
                    after);
  }

  // Body i adds `amount` times 10 to the power of i to word 0.
  std::vector<CUgraph> AddConditional(CUgraph graph, CUgraphConditionalHandle handle, int type,
                                      unsigned size, const Nodes& after = {}, unsigned amount = 1) {
    Must(TryConditional(graph, handle, type, size, after));
    const std::vector bodies(returned.conditional.phGraph_out,
                             returned.conditional.phGraph_out + size);
    for (CUgraph body : bodies) Add(body, kKernel, {}, 0, std::exchange(amount, 10 * amount));
    return bodies;
  }

  CUgraphNode AddCountDown(CUgraph graph, CUgraphConditionalHandle handle,
                           size_t counter = kCounter) {
    CUdeviceptr address = Word(counter);
    void* arguments[] = {&handle, &address};
    Must(
        TryToAdd(graph, {.type = kKernel, .kernel = {count_down, 1, 1, 1, 1, 1, 1, 0, arguments}}));
    return added;
  }

  unsigned RunFrom(CUgraphExec executable, unsigned count) {
    Clear();
    Must(cuMemsetD32Async(Word(kCounter), count, 1, stream));
    return Run(executable);
  }

  CUfunction count_down = nullptr;
};

SCENE(WhichBodyRuns) {
  ConditionalStage on;
  for (const auto& [type, size] :
       {std::pair(0, 1U), std::pair(0, 2U), std::pair(2, 1U), std::pair(2, 3U)}) {
    NoteRow(Words("type", type, "of size", size, "by default"), UpTo(5), [&](int initial) {
      CUgraph graph = NewGraph();
      on.AddConditional(graph, on.NewCondition(graph, initial), type, size);
      return on.RunFrom(Instantiate(graph), 0);
    });
    CUgraph graph = NewGraph();
    const CUgraphConditionalHandle handle = on.NewCondition(graph, 0, 0);
    on.AddConditional(graph, handle, type, size, {on.AddCountDown(graph, handle)});
    CUgraphExec executable = Instantiate(graph);
    NoteRow("set by a kernel", UpTo(5),
            [&](int value) { return on.RunFrom(executable, value + 1); });
  }
}

SCENE(Loops) {
  ConditionalStage on;
  CUgraph graph = NewGraph();
  const CUgraphConditionalHandle handle = on.NewCondition(graph, 1);
  CUgraph body = on.AddConditional(graph, handle, CU_GRAPH_COND_TYPE_WHILE, 1)[0];
  CUgraphNode in_body = on.added;
  on.AddCountDown(body, handle);
  on.AddConditional(body, on.NewCondition(graph, 1), CU_GRAPH_COND_TYPE_IF, 1, {}, 1000);
  CUgraphNodeParams copy = on.Parameters(kCopy, graph, 1);
  copy.memcpy.copyParams.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.memcpy.copyParams.srcDevice = on.words;
  Must(on.TryToAdd(graph, copy, NodesOf(graph)));
  CUgraphExec executable = Instantiate(graph);
  NoteRow("rounds", {1, 2, 300}, [&](int rounds) {
    on.RunFrom(executable, rounds);
    return on.Read(1);
  });
  const CUDA_KERNEL_NODE_PARAMS kernel = on.KernelParameters(0, 5);
  ASK(cuGraphExecKernelNodeSetParams(executable, in_body, &kernel), on.RunFrom(executable, 2));
  ASK(cuGraphNodeSetEnabled(executable, in_body, 0), on.RunFrom(executable, 2));
  SEE(cuStreamBeginCaptureToGraph(on.stream, body, nullptr, nullptr, 0,
                                  CU_STREAM_CAPTURE_MODE_RELAXED));
  SEE(cuMemsetD32Async(on.Word(2), 4, 1, on.stream));
  Note("while a body is captured", TryToInstantiate(graph));
  SEE(cuStreamEndCapture(on.stream, nullptr));
  SEE(cuGraphExecDestroy(executable));
  SEE(on.RunFrom(Instantiate(graph), 1));
  SEE(on.Read(2));
}

SCENE(RulesOfConditions) {
  ConditionalStage on;
  const Stage elsewhere(NewContext());
  Must(cuCtxSetCurrent(on.context));
  CUgraph graph = NewGraph();
  CUgraphConditionalHandle handle = 0;
  SEE(cuGraphConditionalHandleCreate(nullptr, graph, on.context, 0, 0));
  SEE(cuGraphConditionalHandleCreate(&handle, nullptr, on.context, 0, 0));
  SEE(cuGraphConditionalHandleCreate(&handle, NewGraph(), nullptr, 0, 0));
  SEE(cuGraphConditionalHandleCreate(&handle, NewGraph(), on.context, 0, 2));
  SEE(cuGraphConditionalHandleCreate(&handle, graph, on.context, 1, 0));
  Note("with a handle that is unused", TryToInstantiate(graph));
  CUgraph clone = nullptr;
  SEE(cuGraphClone(&clone, graph));
  SEE(cuGraphAddChildGraphNode(&on.added, NewGraph(), nullptr, 0, graph));
  for (const int type : UpTo(4)) {
    NoteRow(Words("sizes of type", type), UpTo(4), [&](int size) {
      CUgraph own = NewGraph();
      const CUresult result = on.TryConditional(own, on.NewCondition(own, 0), type, size);
      return Words(result, TryToInstantiate(own));
    });
  }
  SEE(on.TryConditional(NewGraph(), handle, 0, 1));
  SEE(on.TryConditional(graph, 0, 0, 1));
  SEE(on.TryToAdd(graph,
                  {.type = kConditional,
                   .conditional = {handle, CU_GRAPH_COND_TYPE_IF, 1, nullptr, elsewhere.context}}));
  SEE(on.TryToAdd(graph,
                  {.type = kConditional, .conditional = {handle, CU_GRAPH_COND_TYPE_IF, 1}}));

  graph = NewGraph();
  handle = on.NewCondition(graph, 0);
  CUgraph body = on.AddConditional(graph, handle, 0, 1)[0];
  SEE(on.TryConditional(graph, handle, 0, 1));
  SEE(on.TryConditional(body, handle, 0, 1));
  SEE(on.TryConditional(graph, on.NewCondition(body, 0), 0, 1));
  Note("instantiating a body", TryToInstantiate(body));
  SEE(cuGraphClone(&clone, body));

  graph = on.GraphOf(kConditional);
  body = on.returned.conditional.phGraph_out[0];
  SEE(on.TryToAdd(body, {.type = kKernel, .kernel = {elsewhere.idle, 1, 1, 1, 1, 1, 1}}));
  Note("with another context's kernel", TryToInstantiate(graph));
  graph = on.GraphOf(kConditional);
  body = on.returned.conditional.phGraph_out[0];
  CUgraphNodeParams copy = on.Parameters(kCopy, body);
  copy.memcpy.copyParams.srcHost = &handle;
  SEE(on.TryToAdd(body, copy));
  Note("with a copy of pageable memory", TryToInstantiate(graph));
  SEE(cuGraphDestroyNode(NodesOf(graph)[0]));
  Note("without its node", TryToInstantiate(graph));
  on.GraphOf(kConditional);
  SEE(cuGraphDestroy(on.returned.conditional.phGraph_out[0]));
}

SCENE(UpdatesOfConditionals) {
  ConditionalStage on;
  const auto build = [&](int type, unsigned size, unsigned initial, unsigned amount) {
    CUgraph graph = NewGraph();
    on.AddConditional(graph, on.NewCondition(graph, initial), type, size, {}, amount);
    return graph;
  };
  CUgraph first = build(0, 2, 1, 1);
  CUgraph second = build(0, 2, 0, 2);
  CUgraphExec executable = Instantiate(first);
  Note("another default", TryToUpdate(executable, second));
  SEE(on.RunFrom(executable, 0));
  Note("the first graph's next executable", TryToInstantiate(first));
  Note("the second graph's next executable", TryToInstantiate(second));
  Note("another size", TryToUpdate(executable, build(0, 1, 0, 3)));
  Note("another type", TryToUpdate(executable, build(2, 2, 0, 3)));

  const auto build_with_setter = [&](unsigned amount) {
    CUgraph graph = NewGraph();
    const CUgraphConditionalHandle handle = on.NewCondition(graph, 0);
    on.AddConditional(graph, handle, 0, 1, {on.AddCountDown(graph, handle)}, amount);
    return graph;
  };
  executable = Instantiate(build_with_setter(1));
  Note("with a kernel that sets it", TryToUpdate(executable, build_with_setter(7)));
  SEE(on.RunFrom(executable, 2));
}

}  // namespace
}  // namespace cuseam::test
