// Graphs that are built by hand.

#include "cuseam/tests/runtime/kernels.h"
#include "cuseam/tests/runtime/transcript.h"

namespace cuseam::test {
namespace {

struct Built {
  Built() { Must(cudaGraphCreate(&graph, 0)); }

  cudaGraphExec_t Instantiate() {
    return Must(cudaGraphInstantiate(&executable, graph)), executable;
  }

  unsigned Run(const void* address = nullptr) const {
    Must(cudaGraphLaunch(executable, nullptr));
    return ReadWord(address != nullptr ? address : words);
  }

  cudaError_t Add(cudaGraphNodeParams& parameters) {
    return cudaGraphAddNode(&node, graph, THEN_NO_EDGE_DATA(nullptr), 0, &parameters);
  }

  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphExec_t executable = nullptr;
  unsigned* words = DeviceWords(64);
};

SCENE(Roots) {
  cudaGraph_t made = nullptr;
  cudaGraphNode_t pair[2] = {};
  cudaGraphNode_t roots[2] = {};
  size_t found = 2;
  Must(cudaGraphCreate(&made, 0));
  Must(cudaGraphAddEmptyNode(&pair[0], made, nullptr, 0));
  Must(cudaGraphAddEmptyNode(&pair[1], made, pair, 1));
  CALL(cudaGraphGetRootNodes(made, roots, &found));
  SEE(found);
  SEE(roots[0] == pair[0] && roots[1] == nullptr);
}

SCENE(KernelNodes) {
  Built it;
  unsigned amount = 3;
  void* arguments[] = {&it.words, &amount};
  const cudaKernelNodeParams valid = {const_cast<void*>(AddKernel()), 1, 1, 0, arguments, nullptr};
  const auto add = [&](const void* function, dim3 grid = 1, dim3 block = 1) {
    const cudaKernelNodeParams given = {
        const_cast<void*>(function), grid, block, 0, arguments, nullptr};
    return cudaGraphAddKernelNode(&it.node, it.graph, nullptr, 0, &given);
  };
  cudaKernelNodeParams kept{};
  CALL(cudaGraphAddKernelNode(&it.node, it.graph, nullptr, 0, nullptr));
  CALL(add(nullptr));
  CALL(add(AddKernel(), 0));
  CALL(add(AddKernel(), 1, 2000));
  CALL(add(AddKernel(), 1, 2));
  CALL(cudaGraphKernelNodeGetParams(it.node, nullptr));
  CALL(cudaGraphKernelNodeGetParams(it.node, &kept));
  SEE(kept.func == AddKernel());
  SEE(kept.blockDim.x);
  SEE(*static_cast<unsigned*>(kept.kernelParams[1]));
  amount = 5;
  CALL(cudaGraphKernelNodeSetParams(it.node, &valid));
  CALL(cudaGraphKernelNodeSetParams(it.node, nullptr));
  cudaKernelNodeAttrValue value{.priority = -1};
  CALL(cudaGraphKernelNodeSetAttribute(it.node, cudaLaunchAttributePriority, &value));
  CALL(cudaGraphKernelNodeSetAttribute(it.node, cudaLaunchAttributeSynchronizationPolicy, &value));
  it.Instantiate();
  SEE(it.Run());
  amount = 100;
  CALL(cudaGraphExecKernelNodeSetParams(it.executable, it.node, &valid));

  SEE(it.Run());
  unsigned is_enabled = 1;
  CALL(cudaGraphNodeSetEnabled(it.executable, it.node, 0));
  CALL(cudaGraphNodeGetEnabled(it.executable, it.node, &is_enabled));
  SEE(is_enabled);
  cudaGraphNode_t first = it.node;
  cudaKernel_t kernel = nullptr;
  Must(cudaGetKernel(&kernel, AddKernel()));
  CALL(add(kernel));
  CALL(cudaGraphKernelNodeGetParams(it.node, &kept));
  SEE(kept.func == AddKernel());
  CALL(cudaGraphKernelNodeCopyAttributes(it.node, first));
  CALL(cudaGraphKernelNodeGetAttribute(it.node, cudaLaunchAttributePriority, &value));
  SEE(value.priority);
  cudaFunction_t function = nullptr;
  Must(cudaGetFuncBySymbol(&function, AddKernel()));
  CALL(add(function));

  CUmodule module = nullptr;
  CUDA_KERNEL_NODE_PARAMS foreign = {nullptr, 1, 1, 1, 1, 1, 1};
  Must(cuModuleLoadData(&module,
                        ".version 7.0\n.target sm_80\n.address_size 64\n.entry idle() { ret; }"));
  Must(cuModuleGetFunction(&foreign.func, module, "idle"));
  Must(cuGraphAddKernelNode(&it.node, it.graph, nullptr, 0, &foreign));
  CALL(cudaGraphKernelNodeGetParams(it.node, &kept));
  SEE(kept.func == foreign.func);
}

SCENE(CopyNodes) {
  Built it;
  unsigned* pinned = PinnedWords(4);
  for (unsigned i = 0; i < 4; ++i) pinned[i] = 10 + i;
  constexpr auto kIn = cudaMemcpyHostToDevice;
  constexpr auto kOut = cudaMemcpyDeviceToHost;
  cudaMemcpy3DParms kept{};
  CALL(cudaGraphAddMemcpyNode1D(&it.node, it.graph, nullptr, 0, it.words, pinned, 0, kIn));
  CALL(cudaGraphAddMemcpyNode1D(&it.node, it.graph, nullptr, 0, it.words, pinned, 4,
                                static_cast<cudaMemcpyKind>(7)));
  CALL(cudaGraphAddMemcpyNode1D(&it.node, it.graph, nullptr, 0, it.words, pinned, 4, kIn));
  CALL(cudaGraphMemcpyNodeGetParams(it.node, nullptr));
  CALL(cudaGraphMemcpyNodeGetParams(it.node, &kept));
  SEE(kept.kind);
  SEE(kept.srcPtr.ptr == pinned && kept.dstPtr.ptr == it.words);
  SEE(kept.dstPtr.pitch);
  SEE(kept.dstPtr.xsize);
  SEE(kept.dstPtr.ysize);
  SEE(kept.extent.width * 100 + kept.extent.height * 10 + kept.extent.depth);
  CALL(cudaGraphMemcpyNodeSetParams(it.node, &kept));
  CALL(cudaGraphMemcpyNodeSetParams(it.node, nullptr));
  CALL(cudaGraphMemcpyNodeSetParams1D(it.node, it.words, pinned + 1, 4, kIn));
  it.Instantiate();
  SEE(it.Run());
  CALL(cudaGraphExecMemcpyNodeSetParams1D(it.executable, it.node, it.words, pinned + 2, 4, kIn));
  SEE(it.Run());
  CALL(cudaGraphExecMemcpyNodeSetParams1D(it.executable, it.node, pinned, it.words, 4, kOut));
  CALL(cudaGraphExecMemcpyNodeSetParams(it.executable, it.node, &kept));
  SEE(it.Run());
  CALL(cudaGraphExecMemcpyNodeSetParamsToSymbol(it.executable, it.node, DeviceTable(), pinned, 4, 4,
                                                kIn));
  CALL(cudaGraphExecMemcpyNodeSetParamsToSymbol(it.executable, it.node, DeviceTable(), pinned, 4,
                                                16, kIn));
  CALL(cudaGraphMemcpyNodeSetParamsToSymbol(it.node, DeviceTable(), pinned, 4, 0, kOut));
  CALL(cudaGraphMemcpyNodeSetParamsToSymbol(it.node, DeviceTable(), pinned + 3, 4, 0, kIn));
  CALL(cudaGraphAddMemcpyNodeToSymbol(&it.node, it.graph, nullptr, 0, pinned, pinned, 4, 0, kIn));
  CALL(cudaGraphAddMemcpyNodeToSymbol(&it.node, it.graph, nullptr, 0, DeviceTable(), pinned, 4, 8,
                                      kIn));
  cudaGraphNode_t written = it.node;
  CALL(cudaGraphAddMemcpyNodeFromSymbol(&it.node, it.graph, &written, 1, pinned + 1, DeviceTable(),
                                        4, 0, kIn));
  CALL(cudaGraphAddMemcpyNodeFromSymbol(&it.node, it.graph, &written, 1, pinned + 1, DeviceTable(),
                                        4, 12, kOut));
  CALL(cudaGraphMemcpyNodeSetParamsFromSymbol(it.node, pinned + 1, DeviceTable(), 4, 8, kOut));
  it.Instantiate();
  SEE((it.Run(), pinned[1]));
  CALL(cudaGraphExecMemcpyNodeSetParamsFromSymbol(it.executable, it.node, pinned + 1, DeviceTable(),
                                                  4, 12, kOut));
  SEE((it.Run(), pinned[1]));
  CALL(cudaGraphAddMemcpyNode(&it.node, it.graph, nullptr, 0, nullptr));
  CALL(cudaGraphAddMemcpyNode(&it.node, it.graph, nullptr, 0, &kept));
}

SCENE(OtherNodes) {
  Built it;
  cudaMemsetParams fill = {it.words, 0, 7, 4, 1, 1};
  CALL(cudaGraphAddMemsetNode(&it.node, it.graph, nullptr, 0, nullptr));
  CALL(cudaGraphAddMemsetNode(&it.node, it.graph, nullptr, 0, &fill));
  cudaGraphNode_t filling = it.node;
  fill.value = 8;
  CALL(cudaGraphMemsetNodeSetParams(filling, &fill));
  CALL(cudaGraphMemsetNodeGetParams(filling, &(fill = {})));
  cudaHostNodeParams host = {[](void*) {}, &it};
  CALL(cudaGraphAddHostNode(&it.node, it.graph, &filling, 1, &host));
  cudaGraphNode_t calling = it.node;
  CALL(cudaGraphHostNodeSetParams(calling, &host));
  CALL(cudaGraphHostNodeGetParams(calling, &host));
  CALL(cudaGraphHostNodeGetParams(filling, &host));
  cudaEvent_t event = NewEvent();
  cudaGraphNode_t waiting = nullptr;
  cudaGraphNode_t recording = nullptr;
  Must(cudaGraphAddEventWaitNode(&waiting, it.graph, nullptr, 0, event));
  Must(cudaGraphAddEventRecordNode(&recording, it.graph, nullptr, 0, event));
  CALL(cudaGraphEventWaitNodeSetEvent(waiting, NewEvent()));
  CALL(cudaGraphEventWaitNodeGetEvent(waiting, &event));
  CALL(cudaGraphEventRecordNodeSetEvent(recording, NewEvent()));
  CALL(cudaGraphEventRecordNodeGetEvent(recording, &event));
  Built inner;
  cudaGraph_t embedded = nullptr;
  CALL(cudaGraphAddChildGraphNode(&it.node, it.graph, nullptr, 0, inner.graph));
  CALL(cudaGraphChildGraphNodeGetGraph(it.node, &embedded));

  cudaGraphInstantiateParams how = {cudaGraphInstantiateFlagUpload, NewStream()};
  unsigned long long flags = 9;
  CALL(cudaGraphInstantiateWithParams(&it.executable, it.graph, &how));
  CALL(cudaGraphExecGetFlags(it.executable, &flags));
  SEE(flags);
  SEE(it.Run());
  fill.value = 9;
  CALL(cudaGraphExecMemsetNodeSetParams(it.executable, filling, &fill));
  CALL(cudaGraphExecHostNodeSetParams(it.executable, calling, &host));
  CALL(cudaGraphExecEventWaitNodeSetEvent(it.executable, waiting, NewEvent()));
  CALL(cudaGraphExecEventRecordNodeSetEvent(it.executable, recording, NewEvent()));
  CALL(cudaGraphExecChildGraphNodeSetParams(it.executable, it.node, inner.graph));
  SEE(it.Run());
  cudaGraph_t clone = nullptr;
  cudaGraphExecUpdateResultInfo details{};
  CALL(cudaGraphClone(&clone, it.graph));
  CALL(cudaGraphNodeFindInClone(&it.node, calling, clone));
  CALL(cudaGraphExecUpdate(it.executable, clone, &details));
  CALL(cudaGraphRemoveDependencies(it.graph, &filling, THEN_NO_EDGE_DATA(&calling), 1));
  CALL(cudaGraphDestroyNode(calling));
  CALL(cudaGraphExecUpdate(it.executable, it.graph, &details));
  SEE(details.result);
  CALL(cudaGraphExecUpdate(it.executable, it.graph, nullptr));
  CALL(cudaGraphInstantiateWithParams(&it.executable, it.graph, nullptr));

  cudaMemAllocNodeParams allocation = {
      {.allocType = cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice, 0}},
      nullptr,
      0,
      100};
  void* freed = nullptr;
  CALL(cudaGraphAddMemAllocNode(&filling, it.graph, nullptr, 0, &allocation));
  CALL(cudaGraphAddMemFreeNode(&it.node, it.graph, &filling, 1, allocation.dptr));
  CALL(cudaGraphMemAllocNodeGetParams(filling, &allocation));
  CALL(cudaGraphMemFreeNodeGetParams(it.node, &freed));
  SEE(freed == allocation.dptr);
  CALL(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &flags));
  CALL(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &flags));
  CALL(cudaDeviceGraphMemTrim(0));
  CALL(cudaDeviceGraphMemTrim(9));
}

SCENE(NodesOfAnyType) {
  Built it;
  unsigned amount = 3;
  void* arguments[] = {&it.words, &amount};
  cudaGraphNodeParams kernel = {cudaGraphNodeTypeKernel};
  kernel.kernel = {const_cast<void*>(AddKernel()), 1, 1, 0, arguments};
  cudaGraphNodeParams fill = {cudaGraphNodeTypeMemset};
  fill.memset = {it.words + 1, 0, 7, 4, 1, 1};
  cudaGraphNodeParams copy = {cudaGraphNodeTypeMemcpy};
  copy.memcpy.copyParams = {.srcPtr = {it.words + 2, 4},
                            .dstPtr = {it.words + 3, 4},
                            .extent = {4, 1, 1},
                            .kind = cudaMemcpyDefault};
  cudaGraphNodeParams allocation = {cudaGraphNodeTypeMemAlloc};
  allocation.alloc = {
      {.allocType = cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice, 0}},
      nullptr,
      0,
      100};
  cudaGraphNodeParams words = {static_cast<cudaGraphNodeType>(CU_GRAPH_NODE_TYPE_BATCH_MEM_OP)};
  CALL(cudaGraphAddNode(&it.node, it.graph, THEN_NO_EDGE_DATA(nullptr), 0, nullptr));
  CALL(it.Add(words));
  CALL(it.Add(copy));
  CALL(cudaGraphNodeSetParams(it.node, &copy));
  CALL(it.Add(fill));
  CALL(cudaGraphNodeSetParams(it.node, &fill));
  CALL(cudaGraphNodeSetParams(it.node, &kernel));
  CALL(it.Add(kernel));
  it.Instantiate();
  amount = 4;
  CALL(cudaGraphExecNodeSetParams(it.executable, it.node, &kernel));
  CALL(cudaGraphExecNodeSetParams(it.executable, it.node, nullptr));
  SEE(it.Run());
  CALL(it.Add(allocation));
  SEE(allocation.alloc.dptr != nullptr);
  kernel.reserved0[0] = 1;
  CALL(it.Add(kernel));

  Built outer;
  cudaGraphNodeParams conditional = {cudaGraphNodeTypeConditional};
  conditional.conditional.size = 1;
  CALL(cudaGraphConditionalHandleCreate(&conditional.conditional.handle, outer.graph, 1,
                                        cudaGraphCondAssignDefault));
  CALL(outer.Add(conditional));
  cudaStream_t stream = NewStream();
  CALL(cudaStreamBeginCaptureToGraph(stream, conditional.conditional.phGraph_out[0], nullptr,
                                     nullptr, 0, cudaStreamCaptureModeGlobal));
  LaunchAdd(1, 1, 0, stream, outer.words, 6);
  CALL(cudaStreamEndCapture(stream, nullptr));
  outer.Instantiate();
  SEE(outer.Run());
}

}  // namespace
}  // namespace cuseam::test
