// The functions that only one major version of the runtime has.

#include "cuseam/tests/runtime/kernels.h"
#include "cuseam/tests/runtime/transcript.h"

namespace cuseam::test {
namespace {

#if CUDART_VERSION < 13000

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

SCENE(SecondRevisions) {
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t nodes[2] = {};
  cudaGraphNode_t found = nullptr;
  cudaGraphNodeParams empty = {cudaGraphNodeTypeEmpty};
  cudaGraphEdgeData data{};
  size_t count = 1;
  Must(cudaGraphCreate(&graph, 0));
  CALL(cudaGraphAddNode_v2(nodes, graph, nullptr, nullptr, 0, &empty));
  CALL(cudaGraphAddNode_v2(nodes + 1, graph, nodes, &data, 1, &empty));
  CALL(cudaGraphGetEdges_v2(graph, &found, &found, &data, &count));
  CALL(cudaGraphNodeGetDependencies_v2(nodes[1], &found, &data, &count));
  CALL(cudaGraphNodeGetDependentNodes_v2(nodes[0], &found, &data, &count));
  SEE(found == nodes[1]);
  CALL(cudaGraphAddDependencies_v2(graph, nodes, nodes + 1, &data, 1));
  CALL(cudaGraphRemoveDependencies_v2(graph, nodes, nodes + 1, &data, 1));
  CALL(cudaGraphAddDependencies_v2(graph, nodes, nodes + 1, &data, 1));
  cudaStream_t stream = NewStream();
  cudaStreamCaptureStatus status{};
  Must(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0,
                                     cudaStreamCaptureModeGlobal));
  CALL(cudaStreamUpdateCaptureDependencies_v2(stream, nodes, nullptr, 2));
  CALL(cudaStreamGetCaptureInfo_v3(stream, &status, nullptr, nullptr, nullptr, nullptr, &count));
  SEE(count);
  Must(cudaStreamEndCapture(stream, &graph));
  void* managed = nullptr;
  Must(cudaMallocManaged(&managed, 4096));
  CALL(cudaMemAdvise_v2(managed, 4096, cudaMemAdviseSetReadMostly, {cudaMemLocationTypeDevice, 0}));
  CALL(cudaMemPrefetchAsync_v2(managed, 4096, {cudaMemLocationTypeHost, 0}, 0, stream));
}

SCENE(OldNames) {
  size_t size = 0;
  cudaFuncCache cache{};
  double number = 0.1;
  CALL(cudaSetDoubleForDevice(&number));
  CALL(cudaSetDoubleForHost(&number));
  SEE(number);
  SEE(IsPrimaryActive());
  CALL(cudaThreadSetLimit(cudaLimitStackSize, 2048));
  CALL(cudaThreadGetLimit(&size, cudaLimitStackSize));
  SEE(size);
  CALL(cudaThreadSetCacheConfig(cudaFuncCachePreferL1));
  CALL(cudaThreadGetCacheConfig(&cache));
  SEE(cache);
  CALL(cudaThreadExit());
  SEE(IsPrimaryActive());
}

#else

SCENE(CallsOfRelease13) {
  unsigned number = 0;
  const cudaAtomicOperation operation = cudaAtomicOperationCAS;
  CALL(cudaDeviceGetHostAtomicCapabilities(&number, &operation, 1, 0));
  CALL(cudaDeviceGetP2PAtomicCapabilities(&number, &operation, 1, 0, 0));
  SEE(IsPrimaryActive());
  cudaLogsCallbackHandle handle = nullptr;
  char text[64];
  size_t size = sizeof text;
  CALL(cudaLogsRegisterCallback([](void*, cudaLogLevel, char*, size_t) {}, nullptr, &handle));
  CALL(cudaLogsUnregisterCallback(handle));
  CALL(cudaLogsCurrent(&number, 0));
  CALL(cudaLogsDumpToMemory(&number, text, &size, 0));
  CALL(cudaLogsDumpToFile(&number, "/dev/null", 0));
  SEE(IsPrimaryActive());
  cudaMemLocation host = {cudaMemLocationTypeHost, 0};
  cudaMemPool_t pool = nullptr;
  CALL(cudaMemGetDefaultMemPool(&pool, &host, cudaMemAllocationTypePinned));
  SEE(IsPrimaryActive());
  CALL(cudaMemSetMemPool(&host, cudaMemAllocationTypePinned, pool));
  CALL(cudaMemGetMemPool(&pool, &host, cudaMemAllocationTypePinned));
  void* managed = nullptr;
  size_t first = 0;
  cudaStream_t stream = NewStream();
  Must(cudaMallocManaged(&managed, size = 4096));
  CALL(cudaMemPrefetchBatchAsync(&managed, &size, 1, &host, &first, 1, 0, stream));
  CALL(cudaMemDiscardBatchAsync(&managed, &size, 1, 0, stream));
  CALL(cudaMemDiscardAndPrefetchBatchAsync(&managed, &size, 1, &host, &first, 1, 0, stream));
}

// The recording's driver is older than these.
SCENE(CallsOfLaterReleases) {
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeEmpty};
  cudaGraphConditionalHandle condition = 0;
  unsigned id = 0;
  unsigned long long long_id = 0;
  size_t count = 0;
  Must(cudaGraphCreate(&graph, 0));
  Must(cudaGraphAddEmptyNode(&node, graph, nullptr, 0));
  Must(cudaGraphInstantiate(&executable, graph));
  CALL(cudaGraphGetId(graph, &id));
  CALL(cudaGraphExecGetId(executable, &id));
  CALL(cudaGraphNodeGetLocalId(node, &id));
  CALL(cudaGraphNodeGetToolsId(node, &long_id));
  CALL(cudaGraphNodeGetContainingGraph(node, &graph));
  CALL(cudaGraphNodeGetParams(node, &parameters));
  CALL(cudaGraphConditionalHandleCreate_v2(&condition, graph));
  CALL(cudaFuncGetParamCount(AddKernel(), &count));
  CALL(cudaLaunchHostFunc_v2(nullptr, [](void*) {}, nullptr, 0));
}

SCENE(ExecutionContexts) {
  cudaDevResource whole{};
  cudaDevResource part{};
  cudaDevResourceDesc_t description = nullptr;
  cudaExecutionContext_t contexts[2] = {};
  cudaDevSmResourceGroupParams group = {.smCount = 8};
  unsigned groups = 1;
  CALL(cudaDeviceGetDevResource(9, &whole, cudaDevResourceTypeSm));
  CALL(cudaDeviceGetDevResource(0, &whole, cudaDevResourceTypeSm));
  SEE(whole.sm.smCount);
  CALL(cudaDevSmResourceSplit(&part, 1, &whole, nullptr, 0, &group));
  CALL(cudaDevSmResourceSplitByCount(&part, &groups, &whole, nullptr, 0, 16));
  CALL(cudaDevResourceGenerateDesc(&description, &part, 1));
  SEE(IsPrimaryActive());
  CALL(cudaGreenCtxCreate(contexts, description, 0, 1));
  CALL(cudaGreenCtxCreate(contexts, description, 0, 0));
  CALL(cudaDeviceGetExecutionCtx(contexts + 1, 9));
  CALL(cudaDeviceGetExecutionCtx(contexts + 1, 0));
  int device = 7;
  unsigned long long id = 0;
  cudaEvent_t event = NewEvent();
  for (cudaExecutionContext_t context : contexts) {
    cudaStream_t stream = nullptr;
    CALL(cudaExecutionCtxGetDevice(&device, context));
    CALL(cudaExecutionCtxGetId(context, &id));
    CALL(cudaExecutionCtxGetDevResource(context, &part, cudaDevResourceTypeSm));
    SEE(part.sm.smCount);
    CALL(cudaExecutionCtxStreamCreate(&stream, context, 0, 0));
    CALL(cudaStreamGetFlags(stream, &groups));
    SEE(groups);
    CALL(cudaStreamGetDevResource(stream, &part, cudaDevResourceTypeSm));
    unsigned* words = DeviceWords(1);
    LaunchAdd(1, 1, 0, stream, words, 2);
    CALL(cudaExecutionCtxRecordEvent(context, event));
    CALL(cudaExecutionCtxWaitEvent(context, event));
    CALL(cudaExecutionCtxSynchronize(context));
    SEE(ReadWord(words));
    CALL(cudaStreamDestroy(stream));
  }
  CALL(cudaExecutionCtxDestroy(contexts[0]));
  CALL(cudaExecutionCtxDestroy(nullptr));
  CALL(cudaExecutionCtxGetDevice(&device, nullptr));
  CALL(cudaExecutionCtxGetId(nullptr, &id));
  CALL(cudaExecutionCtxSynchronize(nullptr));
}

#endif

}  // namespace
}  // namespace cuseam::test
