// scaled_work NAME SIZE: does work whose cost must grow in step with its size. Prints the CPU
// milliseconds of all threads, from an empty context until the work is done, or of one
// phase of it.

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <map>
#include <string>
#include <vector>

#include <cuda.h>

namespace {

std::clock_t start;

void Must(CUresult result) {
  if (result == CUDA_SUCCESS) return;
  std::fprintf(stderr, "error %d\n", result);
  std::exit(1);
}

CUstream NewStream() {
  CUstream stream = nullptr;
  Must(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  return stream;
}

CUdeviceptr NewWords(std::size_t count) {
  CUdeviceptr words = 0;
  Must(cuMemAlloc(&words, 4 * count));
  Must(cuMemsetD32(words, 0, count));
  Must(cuCtxSynchronize());
  return words;
}

void CaptureAllocations(std::size_t count) {
  CUstream stream = NewStream();
  Must(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  for (std::size_t i = 0; i < count; ++i) {
    CUdeviceptr address = 0;
    Must(cuMemAllocAsync(&address, 256, stream));
    Must(cuMemsetD32Async(address, 1, 1, stream));
    Must(cuMemFreeAsync(address, stream));
  }
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  Must(cuStreamEndCapture(stream, &graph));
  Must(cuGraphInstantiateWithFlags(&executable, graph, 0));
  Must(cuGraphLaunch(executable, stream));
}

void WaitOnFlags(std::size_t streams, std::size_t flag_count) {
  const CUdeviceptr flags = NewWords(flag_count);
  for (std::size_t i = 0; i < streams; ++i)
    Must(
        cuStreamWaitValue32(NewStream(), flags + 4 * (i % flag_count), 1, CU_STREAM_WAIT_VALUE_EQ));
  Must(cuMemsetD32(flags, 1, flag_count));
}

void GiveEachStreamALittle(std::size_t streams) {
  const CUdeviceptr words = NewWords(streams);
  for (std::size_t i = 0; i < streams; ++i)
    Must(cuMemsetD32Async(words + 4 * i, 1, 1, NewStream()));
}

// Kernels and memsets in turn, each after the one before it and the one at half its place.
CUgraph BuildGraph(std::size_t count) {
  CUmodule module = nullptr;
  CUDA_KERNEL_NODE_PARAMS kernel = {nullptr, 1, 1, 1, 1, 1, 1};
  Must(cuModuleLoadData(&module,
                        ".version 7.0\n.target sm_80\n.address_size 64\n.entry idle() { ret; }"));
  Must(cuModuleGetFunction(&kernel.func, module, "idle"));
  const CUDA_MEMSET_NODE_PARAMS fill = {NewWords(1), 0, 1, 4, 1, 1};
  std::vector<CUgraphNode> nodes(count);
  CUgraph graph = nullptr;
  start = std::clock();
  Must(cuGraphCreate(&graph, 0));
  for (std::size_t i = 0; i < count; ++i) {
    const CUgraphNode after[] = {nodes[i > 0 ? i - 1 : 0], nodes[i / 2]};
    const std::size_t edges = i > 2 ? 2 : i > 0;
    Must(i % 2 == 0 ? cuGraphAddKernelNode(&nodes[i], graph, after, edges, &kernel)
                    : cuGraphAddMemsetNode(&nodes[i], graph, after, edges, &fill, nullptr));
  }
  return graph;
}

CUgraphExec InstantiateGraph(std::size_t count) {
  CUgraph graph = BuildGraph(count);
  CUgraphExec executable = nullptr;
  start = std::clock();
  Must(cuGraphInstantiateWithFlags(&executable, graph, 0));
  return executable;
}

void UpdateGraph(std::size_t count) {
  CUgraphExec executable = InstantiateGraph(count);
  CUgraph other = BuildGraph(count);
  CUgraphExecUpdateResultInfo details{};
  start = std::clock();
  Must(cuGraphExecUpdate(executable, other, &details));
}

void LaunchGraph(std::size_t count) {
  CUgraphExec executable = InstantiateGraph(count);
  start = std::clock();
  Must(cuGraphLaunch(executable, NewStream()));
}

const std::map<std::string, void (*)(std::size_t)> kWork = {
    {"captured", CaptureAllocations},
    {"graph_build", [](std::size_t count) { BuildGraph(count); }},
    {"graph_instantiate", [](std::size_t count) { InstantiateGraph(count); }},
    {"graph_update", UpdateGraph},
    {"graph_launch", LaunchGraph},
    {"one_flag", [](std::size_t streams) { WaitOnFlags(streams, 1); }},
    {"own_flags", [](std::size_t streams) { WaitOnFlags(streams, streams); }},
    {"streams", GiveEachStreamALittle},
};

}  // namespace

int main(int argc, char** argv) {
  const auto work = argc == 3 ? kWork.find(argv[1]) : kWork.end();
  if (work == kWork.end()) return 2;
  CUcontext context = nullptr;
  Must(cuInit(0));
  Must(cuDevicePrimaryCtxRetain(&context, 0));
  Must(cuCtxSetCurrent(context));
  start = std::clock();
  work->second(std::strtoull(argv[2], nullptr, 10));
  Must(cuCtxSynchronize());
  std::printf("%f\n", 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}
