// What must not be tried on a GPU. The argument names a case, and it prints the last result.

#include <cstdio>
#include <functional>
#include <map>
#include <string>

#include "cuseam/tests/arrays/support.h"

namespace cuseam::test {
namespace {

constexpr char kSample[] = "tex.2d.v4.f32.f32 {%d0, %d1, %d2, %d3}, [%t, {%r0, %r1}]";
constexpr char kFetch[] = "tex.1d.v4.f32.s32 {%d0, %d1, %d2, %d3}, [%t, {%r0}]";
constexpr char kStore[] = "sust.b.2d.b32.trap [%t, {%r0, %r1}], {%r2}";
const Shape kPlane{8, 4, 0, kF32, 1, kSurface};

CUresult Use(const char* instructions, std::uint64_t handle, const Inputs& inputs = {}) {
  std::vector<Outputs> outputs;
  return TryRun(instructions, handle, {inputs}, outputs);
}

CUtexObject PlainTexture(const Shape& shape = kPlane) {
  return NewTexture(Resource(NewArray(shape)), {});
}

// Queues a kernel that reads the texture, and does not wait for it.
void QueueSample(CUtexObject texture) {
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  CUdeviceptr memory = NewMemory(Bytes(sizeof(Inputs)));
  void* arguments[] = {&texture, &memory, &memory};
  Must(cuModuleLoadData(&module, KernelAround(kSample).c_str()));
  Must(cuModuleGetFunction(&kernel, module, "sample"));
  Must(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
}

CUresult ReplayCopyToDestroyedArray() {
  CUarray array = NewArray(kPlane);
  CUstream stream = NewStream();
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  const Bytes row(32);
  Must(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  Must(cuMemcpyHtoAAsync(array, 0, row.data(), row.size(), stream));
  Must(cuStreamEndCapture(stream, &graph));
  Must(cuGraphInstantiate(&executable, graph, 0));
  NewArray(kPlane);  // It keeps the page that both are in.
  Must(cuArrayDestroy(array));
  NewArray(kPlane);
  Must(cuGraphLaunch(executable, stream));
  return cuStreamSynchronize(stream);
}

const std::map<std::string, std::function<CUresult()>> kCases = {
    {"destroyed texture",
     [] {
       const CUtexObject texture = PlainTexture();
       Must(Use(kSample, texture));
       Must(cuTexObjectDestroy(texture));
       return Use(kSample, texture);
     }},
    {"destroyed behind its kernel",
     [] {
       CUarray array = NewArray(kPlane);
       const CUtexObject texture = NewTexture(Resource(array), {});
       QueueSample(texture);
       Must(cuTexObjectDestroy(texture));
       return cuArrayDestroy(array);
     }},
    {"destroyed array",
     [] {
       CUarray array = NewArray(kPlane);
       const CUsurfObject surface = NewSurface(array);
       NewArray(kPlane);
       Must(cuArrayDestroy(array));
       NewArray(kPlane);
       return Use(kStore, surface);
     }},
    {"destroyed twice",
     [] {
       CUarray array = NewArray(kPlane);
       Must(cuArrayDestroy(array));
       return cuArrayDestroy(array);
     }},
    {"replayed copy", ReplayCopyToDestroyedArray},
    {"null handle", [] { return Use(kSample, 0); }},
    {"other kind", [] { return Use(kStore, PlainTexture()); }},
    {"other context",
     [] {
       const CUtexObject texture = PlainTexture();
       NewContext();
       return Use(kSample, texture);
     }},
    {"short buffer",
     [] { return Use(kFetch, NewTexture(Linear(NewMemory(Bytes(64)), kF32, 1, 128), {}), {16}); }},
    {"outside", [] { return Use(kStore, NewSurface(NewArray(kPlane)), {32, 3}); }},
    {"misaligned", [] { return Use(kStore, NewSurface(NewArray(kPlane)), {1}); }},
    {"other geometry", [] { return Use(kSample, PlainTexture({8, 4, 2, kF32, 1, 0})); }},
    {"compressed",
     [] { return Use(kSample, PlainTexture({8, 4, 0, CU_AD_FORMAT_BC1_UNORM, 4, 0})); }},
    {"leaks",
     [] {
       PlainTexture();
       NewSurface(LevelOf(NewMipmap(kPlane, 2), 1));
       return CUDA_SUCCESS;
     }},
    {"reset",
     [] {
       PlainTexture();
       NewSurface(LevelOf(NewMipmap(kPlane, 2), 1));
       Must(cuDevicePrimaryCtxReset(0));
       return cuDevicePrimaryCtxRelease(0);
     }},
};

}  // namespace
}  // namespace cuseam::test

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  cuseam::test::Start();
  std::printf("%d", cuseam::test::kCases.at(argv[1])());
  return 0;
}
