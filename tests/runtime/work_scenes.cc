// Streams, events, kernels and graphs.

#include <unistd.h>

#include <atomic>
#include <cstring>
#include <fstream>
#include <thread>

#include "cuseam/tests/runtime/kernels.h"
#include "cuseam/tests/runtime/transcript.h"

namespace cuseam::test {
namespace {

int number;
unsigned flags;
size_t size;
void* pointer;
float milliseconds;
cudaGraph_t graph;
cudaGraphExec_t executable;
std::atomic<int> count;

const char kUnknown[1024] = {};  // No kernel, and no variable.

void Count(void* /*unused*/) { ++count; }

cudaError_t ErrorOfLaunch(dim3 grid, dim3 block, size_t shared, unsigned* words) {
  LaunchAdd(grid, block, shared, nullptr, words, 1);
  return cudaPeekAtLastError();
}

SCENE(Streams) {
  cudaStream_t stream = nullptr;
  CALL(cudaStreamCreate(nullptr));
  CALL(cudaStreamCreateWithFlags(&stream, 2));
  CALL(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
  CALL(cudaStreamGetPriority(stream, &number));
  SEE(number);
  CALL(cudaStreamGetFlags(stream, &flags));
  SEE(flags);
  unsigned long long id = 0;
  CALL(cudaStreamGetId(stream, &id));
  CALL(cudaStreamDestroy(nullptr));
  CALL(cudaStreamDestroy(cudaStreamPerThread));
  CALL(cudaStreamSynchronize(cudaStreamLegacy));
  CALL(cudaStreamWaitEvent(stream, nullptr));
  CALL(cudaLaunchHostFunc(stream, nullptr, nullptr));
  CALL(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
  const auto callback = [](cudaStream_t, cudaError_t status, void*) {
    while (count == 0) std::this_thread::yield();
    SEE(status);
    CALL(cudaMalloc(&pointer, 4));
  };
  CALL(cudaStreamAddCallback(stream, callback, nullptr, 0));
  cudaEvent_t event = NewEvent();
  CALL(cudaEventRecord(event, stream));
  CALL(cudaStreamQuery(stream));
  CALL(cudaEventQuery(event));
  CALL(cudaEventElapsedTime(&milliseconds, event, event));
  ++count;
  CALL(cudaStreamSynchronize(stream));
  SEE(cuStreamDestroy(stream));
}

SCENE(Events) {
  cudaEvent_t event = nullptr;
  CALL(cudaEventCreate(nullptr));
  CALL(cudaEventCreateWithFlags(&event, 8));
  CALL(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  CALL(cudaEventCreate(&event));
  CALL(cudaEventQuery(event));
  CALL(cudaEventElapsedTime(&milliseconds, event, event));
  CALL(cudaEventRecord(nullptr));
  CALL(cudaEventRecordWithFlags(event, nullptr, cudaEventRecordExternal));
  CALL(cudaEventRecord(event));
  CALL(cudaEventSynchronize(event));
  CALL(cudaEventElapsedTime(nullptr, event, event));
  CALL(cudaEventElapsedTime(&milliseconds, event, event));
  cudaIpcEventHandle_t handle;
  CALL(cudaIpcGetEventHandle(&handle, event));
  CALL(cudaIpcGetEventHandle(&handle, NewEvent(cudaEventInterprocess | cudaEventDisableTiming)));
  CALL(cudaIpcOpenEventHandle(&event, handle));
}

SCENE(Launches) {
  unsigned* words = DeviceWords(64);
  CALL(ErrorOfLaunch(2, 32, 0, words));
  SEE(ReadWord(words + 63));
  CALL(ErrorOfLaunch(0, 1, 0, words));
  CALL(ErrorOfLaunch(1, 0, 0, words));
  CALL(ErrorOfLaunch(1, 1025, 0, words));
  CALL(ErrorOfLaunch(1, {32, 32, 2}, 0, words));
  CALL(ErrorOfLaunch(1, {1, 1, 65}, 0, words));
  CALL(ErrorOfLaunch({1, 65536}, 1, 0, words));
  CALL(ErrorOfLaunch(1, 1, 65536, words));
  CALL(cudaFuncSetAttribute(AddKernel(), cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
  CALL(ErrorOfLaunch(1, 1, 65536, words));
  unsigned amount = 10;
  void* arguments[] = {&words, &amount};
  CALL(cudaLaunchKernel(AddKernel(), 1, 1, arguments));
  CALL(cudaLaunchKernel(AddKernel(), 1, 1, nullptr, 0, nullptr));
  CALL(cudaLaunchKernel(pointer, 1, 1, arguments));
  CALL(cudaLaunchKernel(kUnknown, 1, 1, arguments));
  CALL(cudaLaunchCooperativeKernel(AddKernel(), 1, 1, arguments));
  CALL(cudaLaunchCooperativeKernel(AddKernel(), 0, 1, arguments));
  CALL(cudaLaunchCooperativeKernel(AddKernel(), 100000, 1, arguments));
  cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t config = {2, 1, 0, nullptr, &cluster, 1};
  CALL(cudaLaunchKernelExC(&config, AddKernel(), arguments));
  config.gridDim = 3;
  CALL(cudaLaunchKernelExC(&config, AddKernel(), arguments));
  config.gridDim = 0;
  CALL(cudaLaunchKernelExC(&config, AddKernel(), arguments));
  cudaFunction_t function = nullptr;
  CALL(cudaGetFuncBySymbol(&function, AddKernel()));
  SEE(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  CALL(cudaLaunchKernel(static_cast<const void*>(function), 1, 1, arguments));
  cudaKernel_t kernel = nullptr;
  CALL(cudaGetKernel(&kernel, AddKernel()));
  CALL(cudaLaunchKernel(static_cast<const void*>(kernel), 1, 1, arguments));
  SEE(ReadWord(words));
}

SCENE(Functions) {
  cudaFuncAttributes attributes;
  std::memset(&attributes, 0xff, sizeof attributes);
  CALL(cudaFuncGetAttributes(&attributes, AddKernel()));
  SEE(attributes.sharedSizeBytes + attributes.localSizeBytes + attributes.constSizeBytes);
  SEE(attributes.maxThreadsPerBlock);
  SEE(attributes.ptxVersion);
  SEE(attributes.binaryVersion);
  SEE(attributes.maxDynamicSharedSizeBytes);
  SEE(attributes.preferredShmemCarveout);
  SEE(attributes.requiredClusterDepth);
  SEE(attributes.reserved[14]);
  CALL(cudaFuncGetAttributes(nullptr, AddKernel()));
  CALL(cudaFuncGetAttributes(&attributes, pointer));
  CALL(cudaFuncGetAttributes(&attributes, kUnknown));
  CALL(cudaFuncSetAttribute(AddKernel(), cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  CALL(cudaFuncSetAttribute(AddKernel(), cudaFuncAttribute{}, 1));
  CALL(cudaFuncSetCacheConfig(AddKernel(), cudaFuncCachePreferShared));
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, AddKernel(), 256, 0));
  SEE(number);
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&number, AddKernel(), 0, 0, 0));
  CALL(cudaOccupancyAvailableDynamicSMemPerBlock(&size, AddKernel(), 8, 256));
  cudaFunction_t function = nullptr;
  CALL(cudaGetFuncBySymbol(&function, kUnknown));
  cudaKernel_t kernel = nullptr;
  CALL(cudaGetKernel(&kernel, kUnknown));
}

SCENE(Variables) {
  SEE(ManagedCounter()++);
  SEE(ManagedCounter());
  CALL(cudaGetSymbolSize(&size, DeviceTable()));
  SEE(size);
  CALL(cudaGetSymbolAddress(&pointer, DeviceTable()));
  SEE(ReadWord(pointer));
  CALL(cudaMemcpyToSymbol(DeviceTable(), &(number = 9), 4, 12));
  SEE(ReadWord(static_cast<unsigned*>(pointer) + 3));
  CALL(cudaMemcpyFromSymbolAsync(&number, DeviceTable(), 4, 4, cudaMemcpyDeviceToHost));
  SEE(number);
  CALL(cudaMemcpyToSymbol(DeviceTable(), &number, 4, 13));
  CALL(cudaMemcpyToSymbol(DeviceTable(), &number, 4, 0, cudaMemcpyDeviceToHost));
  CALL(cudaMemcpyFromSymbol(&number, DeviceTable(), 4, 0, cudaMemcpyHostToDevice));
  CALL(cudaMemcpyToSymbol(kUnknown, &number, 4));
  CALL(cudaMemcpyToSymbol(kUnknown, &number, 0));
  CALL(cudaGetSymbolAddress(&pointer, kUnknown));
  CALL(cudaGetSymbolAddress(&pointer, AddKernel()));

  CALL(cudaGetSymbolSize(&size, &ManagedCounter()));
}

SCENE(Capture) {
  unsigned* words = DeviceWords(1);
  cudaStream_t stream = NewStream();
  cudaStreamCaptureStatus status{};
  CALL(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  CALL(cudaStreamEndCapture(stream, &graph));
  CALL(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  LaunchAdd(1, 1, 0, stream, words, 2);
  CALL(cudaLaunchHostFunc(stream, Count, nullptr));
  const cudaGraphNode_t* last = nullptr;
  CALL(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, THEN_NO_EDGE_DATA(&last), &size));
  SEE(status);
  SEE(size);
  cudaGraphNode_t node = *last;
  CALL(cudaStreamUpdateCaptureDependencies(stream, THEN_NO_EDGE_DATA(&node), 1,
                                           cudaStreamSetCaptureDependencies));
  CALL(cudaStreamIsCapturing(nullptr, &status));
  CALL(cudaStreamEndCapture(stream, &graph));
  CALL(cudaGraphGetNodes(graph, nullptr, &size));
  SEE(size);
  CALL(cudaGraphNodeGetDependencies(node, THEN_NO_EDGE_DATA(nullptr), &size));
  SEE(size);
  CALL(cudaGraphInstantiate(&executable, graph));
  CALL(cudaGraphLaunch(executable, stream));
  CALL(cudaGraphLaunch(executable, stream));
  SEE(ReadWord(words));
  SEE(count.load());
  CALL(cudaGraphExecDestroy(executable));
  CALL(cudaGraphDestroy(graph));
  CALL(cudaGraphDestroy(nullptr));
  CALL(cudaGraphLaunch(nullptr, stream));
  CALL(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CALL(cudaMalloc(&pointer, 4));
  CALL(cudaStreamEndCapture(stream, &graph));
}

SCENE(GraphEditing) {
  cudaGraphNode_t nodes[4] = {};
  cudaGraphNode_t& made = nodes[3];
  cudaEvent_t event = NewEvent();
  Must(cudaGraphCreate(&graph, 0));
  CALL(cudaGraphAddEventRecordNode(&nodes[0], graph, nullptr, 0, event));
  CALL(cudaGraphAddEmptyNode(&nodes[1], graph, nullptr, 0));
  CALL(cudaGraphAddEventWaitNode(&nodes[2], graph, &nodes[1], 1, NewEvent()));
  CALL(cudaGraphAddEventRecordNode(&made, graph, nullptr, 0, nullptr));
  CALL(cudaGraphAddEmptyNode(nullptr, graph, nullptr, 0));
  CALL(cudaGraphAddEmptyNode(&made, graph, nullptr, 1));
  CALL(cudaGraphAddEmptyNode(&made, graph, &made, 1));
  const cudaGraphNode_t twice[] = {nodes[1], nodes[1]};
  CALL(cudaGraphAddEmptyNode(&made, graph, twice, 2));
  const auto connect = [&](int from, int to) {
    return cudaGraphAddDependencies(graph, &nodes[from], THEN_NO_EDGE_DATA(&nodes[to]), 1);
  };
  CALL(connect(2, 0));
  CALL(connect(2, 0));
  CALL(connect(1, 1));
  CALL(cudaGraphAddDependencies(graph, nullptr, THEN_NO_EDGE_DATA(nullptr), 0));
  CALL(cudaGraphGetEdges(graph, nullptr, THEN_NO_EDGE_DATA(nullptr), &size));
  SEE(size);
  CALL(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  CALL(connect(0, 1));
  CALL(cudaGraphLaunch(executable, nullptr));
  CALL(cudaDeviceSynchronize());
  CALL(cudaEventElapsedTime(&milliseconds, event, event));
  CALL(cudaGraphInstantiateWithFlags(&executable, graph, 0));

  const std::string path = "/proc/self/fd/" + std::to_string(fileno(std::tmpfile()));
  CALL(cudaGraphDebugDotPrint(graph, path.c_str(), 0));
  std::string word;
  std::ifstream(path) >> word;
  Note("first word", word);
  CALL(cudaGraphDebugDotPrint(graph, "/no/such/folder/graph.dot", 0));
  CALL(cudaGraphDebugDotPrint(nullptr, path.c_str(), 0));
  Must(cudaGraphCreate(&graph, 0));
  CALL(connect(1, 0));
  CALL(cudaGraphAddEmptyNode(&made, graph, nodes, 1));
}

// Destructors run on another thread, soon after the last reference goes.
int CountSoon(int expected) {
  for (int tries = 0; tries < 2000 && count < expected; ++tries) usleep(1000);
  usleep(20000);
  return count;
}

SCENE(UserObjects) {
  cudaUserObject_t object = nullptr;
  CALL(cudaUserObjectCreate(&object, nullptr, Count, 1, 0));
  CALL(cudaUserObjectCreate(&object, nullptr, Count, 0, cudaUserObjectNoDestructorSync));
  CALL(cudaUserObjectCreate(&object, nullptr, nullptr, 1, cudaUserObjectNoDestructorSync));
  CALL(cudaUserObjectCreate(&object, nullptr, Count, 1, cudaUserObjectNoDestructorSync));
  CALL(cudaUserObjectRetain(object, 0));
  CALL(cudaUserObjectRetain(object, 2));
  CALL(cudaUserObjectRelease(object, 0));
  CALL(cudaUserObjectRelease(nullptr, 1));
  Must(cudaGraphCreate(&graph, 0));
  CALL(cudaGraphReleaseUserObject(graph, object, 1));
  CALL(cudaGraphRetainUserObject(graph, object, 0));
  CALL(cudaGraphRetainUserObject(graph, object, 1, 2));
  CALL(cudaGraphRetainUserObject(graph, object, 2));
  CALL(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  CALL(cudaGraphReleaseUserObject(graph, object, 1));
  CALL(cudaUserObjectRelease(object, 2));
  CALL(cudaGraphInstantiate(&executable, graph));
  CALL(cudaGraphDestroy(graph));
  SEE(CountSoon(0));
  CALL(cudaGraphExecDestroy(executable));
  CALL(cudaDeviceSynchronize());
  SEE(CountSoon(1));
}

}  // namespace
}  // namespace cuseam::test
