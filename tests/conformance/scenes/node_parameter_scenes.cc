// The parameters of nodes: which are valid, what is kept of them, and which an executable takes.

#include <cstring>
#include <functional>

#include "cuseam/tests/conformance/scenes/graph_stage.h"

namespace cuseam::test {
namespace {

using Change = std::function<void(CUgraphNodeParams&)>;

// The results of adding a changed node, of setting a node to it, of setting an executable's node to
// it, and of updating an executable with it. `base` makes the node that is there at first.
std::string TryEachWay(GraphStage& on, NodeType type, const Change& change,
                       const Change& base = nullptr) {
  CUgraphNodeParams parameters = on.Parameters(type, nullptr);
  if (base) base(parameters);
  CUgraph graph = NewGraph();
  Must(on.TryToAdd(graph, parameters));
  CUgraphNode node = on.added;
  CUgraphExec executables[] = {Instantiate(graph), Instantiate(graph)};
  change(parameters);
  CUgraph changed = NewGraph();
  const CUresult added = on.TryToAdd(changed, parameters);
  const CUresult in_executable = TryToSet(executables[0], node, parameters);
  const CUresult in_graph = TryToSet(node, parameters);
  return Words(added, in_graph, in_executable,
               added == CUDA_SUCCESS
                   ? ", " + TryToUpdate(executables[1], changed) + ", " + TryToInstantiate(changed)
                   : "");
}

// `it` is the parameters.
#define CHANGE(type, ...) \
  Observe(#__VA_ARGS__,   \
          [&] { return TryEachWay(on, type, [&](CUgraphNodeParams& it) { __VA_ARGS__; }, base); })

SCENE(ChangesToAKernelNode) {
  GraphStage on;
  const Change base;
  const Stage elsewhere(NewContext());
  Must(cuCtxSetCurrent(on.context));
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  Must(cuLibraryLoadData(&library, kStageKernels, nullptr, nullptr, 0, nullptr, nullptr, 0));
  Must(cuLibraryGetKernel(&kernel, library, "add"));
  char buffer[12] = {};
  size_t size = sizeof buffer;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  CHANGE(kKernel, it.kernel.gridDimX = 100);
  CHANGE(kKernel, it.kernel.gridDimX = 0);
  CHANGE(kKernel, it.kernel.gridDimY = 65536);
  CHANGE(kKernel, it.kernel.blockDimX = 1025);
  CHANGE(kKernel, it.kernel.blockDimZ = 0);
  CHANGE(kKernel, it.kernel.sharedMemBytes = 48 << 10);
  CHANGE(kKernel, it.kernel.sharedMemBytes = 49 << 10);
  CHANGE(kKernel, it.kernel.func = on.add_twice);
  CHANGE(kKernel, it.kernel.func = on.idle);
  CHANGE(kKernel, it.kernel.func = nullptr);
  CHANGE(kKernel, it.kernel.func = elsewhere.add);
  CHANGE(kKernel, it.kernel.ctx = elsewhere.context);
  CHANGE(kKernel, it.kernel.kern = kernel);
  CHANGE(kKernel, it.kernel.func = nullptr, it.kernel.kern = kernel);
  CHANGE(kKernel, it.kernel.func = nullptr, it.kernel.kern = kernel,
         it.kernel.ctx = elsewhere.context);
  CHANGE(kKernel, it.kernel.func = reinterpret_cast<CUfunction>(kernel));
  CHANGE(kKernel, it.kernel.extra = extra);
  CHANGE(kKernel, it.kernel.extra = extra, it.kernel.kernelParams = nullptr);
  CHANGE(kKernel, it.kernel.kernelParams = nullptr);
}

SCENE(WhatAKernelNodeKeeps) {
  GraphStage on;
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  CUfunction function = nullptr;
  Must(cuLibraryLoadData(&library, kStageKernels, nullptr, nullptr, 0, nullptr, nullptr, 0));
  Must(cuLibraryGetKernel(&kernel, library, "add"));
  Must(cuKernelGetFunction(&function, kernel));
  const auto kept = [&](const CUDA_KERNEL_NODE_PARAMS& given) {
    CUgraphNode node = nullptr;
    CUDA_KERNEL_NODE_PARAMS got{};
    Must(cuGraphAddKernelNode(&node, NewGraph(), nullptr, 0, &given));
    Must(cuGraphKernelNodeGetParams(node, &got));
    const bool has_arguments = got.kernelParams != nullptr && given.func != on.idle;
    return Words("function", got.func == given.func, got.func == function, "kernel",
                 got.kern != nullptr, got.kern == kernel, "context", got.ctx == on.context, "grid",
                 got.gridDimY, got.blockDimZ, got.sharedMemBytes, "arguments",
                 got.kernelParams != nullptr, got.kernelParams == given.kernelParams,
                 has_arguments ? *static_cast<unsigned*>(got.kernelParams[1]) : 0, "extra",
                 got.extra != nullptr);
  };
  CUDA_KERNEL_NODE_PARAMS given = on.KernelParameters(0, 7);
  given.gridDimY = 3, given.blockDimZ = 2, given.sharedMemBytes = 10;
  Note("a function", kept(given));
  given.func = function;
  Note("a library's function", kept(given));

  given.func = nullptr, given.kern = kernel;
  Note("a kernel", kept(given));
  Note("no parameters", kept({on.idle, 1, 1, 1, 1, 1, 1}));
  unsigned buffer[3] = {0, 0, 9};
  size_t size = sizeof buffer;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  Note("a buffer", kept({on.add, 1, 1, 1, 1, 1, 1, 0, nullptr, extra}));

  CUgreenCtx green = nullptr;
  CUdevResource sms{};
  CUdevResourceDesc description = nullptr;
  CUcontext partition = nullptr;
  Must(cuDeviceGetDevResource(0, &sms, CU_DEV_RESOURCE_TYPE_SM));
  Must(cuDevResourceGenerateDesc(&description, &sms, 1));
  Must(cuGreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
  Must(cuCtxFromGreenCtx(&partition, green));
  given.ctx = partition;
  Note("a kernel in a green context", kept(given));
  given.func = on.add, given.kern = nullptr;
  Note("a function in a green context", kept(given));
  given.ctx = nullptr;
  Must(cuCtxPushCurrent(partition));
  Note("a function while a green context is current", kept(given));
  Must(cuCtxPopCurrent(nullptr));

  CUgraph graph = on.GraphOf(kKernel, 0, 4);
  Must(cuGraphKernelNodeGetParams(on.added, &given));
  given.gridDimX = 3;
  ASK(cuGraphKernelNodeSetParams(on.added, &given), on.Run(Instantiate(graph)));
  SEE(cuGraphKernelNodeSetParams(on.added, nullptr));
  SEE(cuGraphAddKernelNode(&on.added, graph, nullptr, 0, nullptr));
  SEE(cuGraphAddKernelNode(nullptr, graph, nullptr, 0, &given));
}

struct OtherMemory {
  explicit OtherMemory(GraphStage& on) {
    Must(cuMemAlloc(&device, 64 * kMiB));
    Must(cuMemAllocManaged(&managed, 4096, CU_MEM_ATTACH_GLOBAL));
    Must(cuMemAllocAsync(&pooled, 4096, on.stream));
    context = NewContext();
    Must(cuMemAlloc(&foreign, 4096));
    Must(cuCtxSetCurrent(on.context));
  }

  CUdeviceptr device = 0, managed = 0, pooled = 0, foreign = 0;
  CUcontext context = nullptr;
  char pageable[4096] = {};
};

SCENE(ChangesToAMemsetNode) {
  GraphStage on;
  const OtherMemory other(on);
  Change base;
  CHANGE(kFill, it.memset.value = 9);
  CHANGE(kFill, it.memset.dst = other.device);
  CHANGE(kFill, it.memset.dst = other.managed);
  CHANGE(kFill, it.memset.dst = other.pooled);
  CHANGE(kFill, it.memset.dst = other.foreign);
  CHANGE(kFill, it.memset.dst = reinterpret_cast<CUdeviceptr>(on.pinned));
  CHANGE(kFill, it.memset.dst += 2);
  CHANGE(kFill, it.memset.dst = 0);
  CHANGE(kFill, it.memset.width = 100);
  CHANGE(kFill, it.memset.width = 0);
  CHANGE(kFill, it.memset.width = 100000);
  CHANGE(kFill, it.memset.dst = other.device, it.memset.width = 16 * kMiB);
  CHANGE(kFill, it.memset.elementSize = 1);
  CHANGE(kFill, it.memset.elementSize = 1, it.memset.dst += 1, it.memset.width = 1001);
  CHANGE(kFill, it.memset.elementSize = 3);
  CHANGE(kFill, it.memset.pitch = 64);
  CHANGE(kFill, it.memset.height = 2, it.memset.pitch = 64);
  CHANGE(kFill, it.memset.ctx = nullptr);
  CHANGE(kFill, it.memset.ctx = other.context);
  base = [](CUgraphNodeParams& it) { it.memset.height = 2, it.memset.pitch = 64; };
  CHANGE(kFill, it.memset.value = 9, it.memset.dst += 4);
  CHANGE(kFill, it.memset.width = 2);
  CHANGE(kFill, it.memset.height = 3);
  CHANGE(kFill, it.memset.height = 1);
  CHANGE(kFill, it.memset.pitch = 128);
  CHANGE(kFill, it.memset.elementSize = 2);
}

SCENE(ChangesToAMemcpyNode) {
  GraphStage on;
  const OtherMemory other(on);
  Change base;
#define COPY it.memcpy.copyParams
  CHANGE(kCopy, COPY.WidthInBytes = 64);
  CHANGE(kCopy, COPY.WidthInBytes = 0);
  CHANGE(kCopy, COPY.WidthInBytes = 5000);
  CHANGE(kCopy, COPY.Height = 0);
  CHANGE(kCopy, COPY.Depth = 0);
  CHANGE(kCopy, COPY.dstXInBytes = 8, COPY.dstPitch = 64);
  CHANGE(kCopy, COPY.Height = 2, COPY.srcPitch = COPY.dstPitch = 64);
  CHANGE(kCopy, COPY.dstDevice = other.device);
  CHANGE(kCopy, COPY.dstDevice = other.managed);
  CHANGE(kCopy, COPY.dstDevice = other.pooled);
  CHANGE(kCopy, COPY.dstDevice = other.foreign);
  CHANGE(kCopy, COPY.dstDevice = 0);
  CHANGE(kCopy, COPY.dstMemoryType = CU_MEMORYTYPE_UNIFIED);
  CHANGE(kCopy, COPY.dstMemoryType = CU_MEMORYTYPE_HOST, COPY.dstHost = on.pinned + 8);
  CHANGE(kCopy, COPY.srcHost = other.pageable);
  CHANGE(kCopy, COPY.srcMemoryType = CU_MEMORYTYPE_DEVICE, COPY.srcDevice = other.device);
  CHANGE(kCopy, it.memcpy.copyCtx = nullptr);
  CHANGE(kCopy, it.memcpy.copyCtx = other.context);
  CHANGE(kCopy, it.memcpy.flags = 1);
  CHANGE(kCopy, it.memcpy.reserved = 1);
  base = [](CUgraphNodeParams& it) { COPY.Height = 2, COPY.srcPitch = COPY.dstPitch = 64; };
  CHANGE(kCopy, (void)it);
  CHANGE(kCopy, COPY.dstDevice = other.device);
  CHANGE(kCopy, COPY.WidthInBytes = 8);
  CHANGE(kCopy, COPY.Height = 1);
  base = [&](CUgraphNodeParams& it) {
    COPY.srcMemoryType = CU_MEMORYTYPE_DEVICE, COPY.srcDevice = other.device;
  };
  CHANGE(kCopy, COPY.dstDevice = other.device + 32 * kMiB, COPY.WidthInBytes = 32 * kMiB);
  CHANGE(kCopy, COPY.srcDevice = other.managed);
  CHANGE(kCopy, COPY.srcDevice = reinterpret_cast<CUdeviceptr>(on.pinned));
  base = [&](CUgraphNodeParams& it) { COPY.srcHost = other.pageable; };
  CHANGE(kCopy, COPY.srcHost = other.pageable + 8, COPY.WidthInBytes = 8);
  CHANGE(kCopy, COPY.srcHost = on.pinned);
  base = [&](CUgraphNodeParams& it) { COPY.dstDevice = other.pooled; };
  CHANGE(kCopy, COPY.dstDevice += 64);
  CHANGE(kCopy, COPY.dstDevice = other.device);
  base = [&](CUgraphNodeParams& it) {
    COPY.srcMemoryType = COPY.dstMemoryType = CU_MEMORYTYPE_UNIFIED, COPY.srcDevice = other.device;
  };
  CHANGE(kCopy, COPY.dstDevice = other.pooled);
  CHANGE(kCopy, COPY.srcDevice = other.pooled);
  CHANGE(kCopy, COPY.dstDevice = other.foreign);
  CHANGE(kCopy, COPY.srcDevice = reinterpret_cast<CUdeviceptr>(on.pinned));
  CHANGE(kCopy, COPY.srcDevice = reinterpret_cast<CUdeviceptr>(other.pageable));
#undef COPY
}

SCENE(ChangesToOtherNodes) {
  GraphStage on;
  const Change base;
  const Stage elsewhere(NewContext());
  Must(cuCtxSetCurrent(on.context));
  CUevent shared = nullptr;
  Must(cuEventCreate(&shared, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING));
  CUstreamBatchMemOpParams words[2] = {*on.WordParameters().paramArray,
                                       *on.WordParameters(2).paramArray};
  CHANGE(kHostCall, it.host.userData = nullptr);
  CHANGE(kHostCall, it.host.fn = nullptr);
  for (const NodeType type : {kWait, kRecord}) {
    CHANGE(type, it.eventWait.event = on.events[0]);
    CHANGE(type, it.eventWait.event = nullptr);
    CHANGE(type, it.eventWait.event = elsewhere.events[0]);
    CHANGE(type, it.eventWait.event = shared);
  }
  CHANGE(kChild, it.graph.graph = on.GraphOf(kFill));
  CHANGE(kChild, it.graph.graph = NewGraph());
  CHANGE(kWords, it.memOp.paramArray = &words[1]);
  CHANGE(kWords, it.memOp.paramArray = words, it.memOp.count = 2);
  CHANGE(kWords, it.memOp.count = 0);
  CHANGE(kWords, it.memOp.paramArray = nullptr);
  CHANGE(kWords, it.memOp.flags = 1);
  CHANGE(kWords, it.memOp.ctx = nullptr);
  CHANGE(kWords, it.memOp.ctx = elsewhere.context);
  CHANGE(kWords, it.memOp.paramArray->operation = CU_STREAM_MEM_OP_WRITE_VALUE_64);
  CHANGE(kWords, it.memOp.paramArray->operation = CU_STREAM_MEM_OP_WAIT_VALUE_32);
  CHANGE(kWords, it.memOp.paramArray->writeValue.flags = 1);
  CHANGE(kWords, it.memOp.paramArray->writeValue.address += 1);
  CHANGE(kWords, it.memOp.paramArray->writeValue.address = 0);
}

SCENE(WhatOtherNodesKeep) {
  GraphStage on;
  CUgraph graph = NewGraph();
  CUgraphNode node = nullptr;
  CUDA_MEMCPY3D copy = on.CopyParameters();
  SEE(cuGraphAddMemcpyNode(&node, graph, nullptr, 0, nullptr, on.context));
  SEE(cuGraphAddMemcpyNode(&node, graph, nullptr, 0, &copy, nullptr));
  SEE(cuGraphAddMemcpyNode(&node, graph, nullptr, 0, &copy, on.context));
  ASK(cuGraphMemcpyNodeGetParams(node, &copy), copy.srcMemoryType, copy.srcHost == on.pinned + 1,
      copy.srcPitch, copy.srcHeight, copy.dstMemoryType, copy.dstDevice == on.words, copy.dstPitch,
      copy.WidthInBytes, copy.Height, copy.Depth);
  CUgraphExec executable = Instantiate(graph);
  SEE(cuGraphExecMemcpyNodeSetParams(executable, node, &copy, nullptr));
  SEE(cuGraphExecMemcpyNodeSetParams(executable, node, nullptr, on.context));
  SEE(cuGraphExecMemcpyNodeSetParams(nullptr, node, &copy, on.context));
  SEE(cuGraphExecMemcpyNodeSetParams(executable, nullptr, &copy, on.context));
  SEE(cuGraphExecMemcpyNodeSetParams(executable, on.Add(graph, kCopy), &copy, on.context));
  SEE(cuGraphExecMemcpyNodeSetParams(executable, on.Add(NewGraph(), kCopy), &copy, on.context));
  SEE(cuGraphNodeSetEnabled(executable, on.added, 0));

  CUDA_HOST_NODE_PARAMS host = {[](void*) {}, &on};
  SEE(cuGraphAddHostNode(&node, graph, nullptr, 0, nullptr));
  SEE(cuGraphAddHostNode(&node, graph, nullptr, 0, &host));
  host = {};
  ASK(cuGraphHostNodeGetParams(node, &host), host.fn != nullptr, host.userData == &on);

  CUevent event = nullptr;
  node = on.Add(graph, kRecord);
  SEE(cuGraphEventRecordNodeSetEvent(node, on.events[0]));
  ASK(cuGraphEventRecordNodeGetEvent(node, &event), event == on.events[0]);
  ASK(cuGraphEventWaitNodeGetEvent(on.Add(graph, kWait), &event), event == on.events[1]);

  const CUDA_BATCH_MEM_OP_NODE_PARAMS given = on.WordParameters(0, 6);
  CUDA_BATCH_MEM_OP_NODE_PARAMS words{};
  SEE(cuGraphAddBatchMemOpNode(&node, graph, nullptr, 0, nullptr));
  SEE(cuGraphAddBatchMemOpNode(&node, graph, nullptr, 0, &given));
  ASK(cuGraphBatchMemOpNodeGetParams(node, &words), words.ctx == on.context, words.count,
      words.paramArray == given.paramArray, words.paramArray->writeValue.value, words.flags);

  CUgraphNodeParams batch = on.Parameters(kWords, graph);
  SEE(cuGraphNodeSetParams(node, &batch));
  SEE(cuGraphAddNode(&node, graph, nullptr, nullptr, 0, &batch));

  CUDA_MEMSET_NODE_PARAMS fill{};
  Must(cuStreamBeginCapture(on.stream, CU_STREAM_CAPTURE_MODE_RELAXED));
  Must(cuStreamWaitValue64(on.stream, on.words, 3, CU_STREAM_WAIT_VALUE_AND));
  Must(cuMemsetD16Async(on.words, 3, 5, on.stream));
  Must(cuStreamEndCapture(on.stream, &graph));
  ASK(cuGraphBatchMemOpNodeGetParams(NodesOf(graph)[0], &words), words.ctx == on.context,
      words.count, words.paramArray->operation, words.paramArray->waitValue.value64,
      words.paramArray->waitValue.flags);
  ASK(cuGraphMemsetNodeGetParams(NodesOf(graph)[1], &fill), fill.pitch, fill.value,
      fill.elementSize, fill.width, fill.height);
}

}  // namespace
}  // namespace cuseam::test
