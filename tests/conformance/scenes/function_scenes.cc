// Questions about functions, and tensor maps for convolutions.

#include <functional>

#include "cuseam/tests/conformance/scenes/stage.h"

namespace cuseam::test {
namespace {

SCENE(LoadingFunctions) {
  const Stage on;
  CUmodule module = nullptr;
  CUfunction functions[3] = {};
  CUfunctionLoadingState state{};
  Must(cuModuleLoadData(&module, kStageKernels));
  Must(cuModuleEnumerateFunctions(functions, 3, module));
  ASK(cuFuncIsLoaded(&state, functions[0]), state);
  SEE(cuFuncLoad(functions[0]));
  ASK(cuFuncIsLoaded(&state, functions[0]), state);
  ASK(cuFuncIsLoaded(&state, functions[1]), state);
  ASK(cuFuncIsLoaded(&state, on.add), state);
  SEE(cuFuncIsLoaded(nullptr, on.add));
  SEE(cuFuncIsLoaded(&state, nullptr));
  SEE(cuFuncLoad(nullptr));

  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  void* pointer = nullptr;
  const char* name = nullptr;
  size_t offset = 0;
  size_t size = 0;
  Must(cuLibraryLoadData(&library, kStageKernels, nullptr, nullptr, 0, nullptr, nullptr, 0));
  Must(cuLibraryGetKernel(&kernel, library, "add"));
  SEE(cuLibraryGetUnifiedFunction(&pointer, library, "add"));
  SEE(cuLibraryGetUnifiedFunction(&pointer, library, "missing"));
  SEE(cuLibraryGetUnifiedFunction(&pointer, library, nullptr));
  SEE(cuLibraryGetUnifiedFunction(nullptr, library, "add"));
  SEE(cuLibraryGetUnifiedFunction(&pointer, nullptr, "add"));
  SEE(cuKernelGetName(&name, nullptr));
  SEE(cuKernelGetName(nullptr, kernel));
  SEE(cuKernelGetName(nullptr, nullptr));
  Must(cuCtxSetCurrent(nullptr));
  ASK(cuKernelGetParamInfo(kernel, 1, &offset, &size), offset, size);
  SEE(cuKernelGetParamInfo(kernel, 2, &offset, &size));
  SEE(cuKernelGetName(&name, nullptr));
  Must(cuLibraryLoadData(&library, kStageKernels, nullptr, nullptr, 0, nullptr, nullptr, 0));
  Must(cuLibraryGetKernel(&kernel, library, "add"));
  SEE(cuKernelGetParamInfo(kernel, 1, &offset, &size));
}

SCENE(OccupancyOfClusters) {
  const Stage on;
  CUlaunchAttribute cluster = {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
  const auto config = [&](unsigned blocks, unsigned threads, unsigned shared = 0,
                          unsigned grid = 0) {
    cluster.value.clusterDim = {blocks, 1, 1};
    return CUlaunchConfig{grid != 0 ? grid : 720720, 1, 1, threads, 1, 1, shared, nullptr, &cluster,
                          blocks != 0 ? 1U : 0U};
  };
  int answer = 0;
  const auto largest = [&](const CUlaunchConfig& launch) {
    const CUresult result = cuOccupancyMaxPotentialClusterSize(&(answer = -1), on.idle, &launch);
    return Words(result, answer);
  };
  // How many fit depends on which of its SMs a chip has lost.
  const auto active = [&](const CUlaunchConfig& launch) {
    const CUresult result = cuOccupancyMaxActiveClusters(&(answer = -1), on.idle, &launch);
    return Words(result, cluster.value.clusterDim.x <= 2 || answer <= 0 ? Words(answer) : "some");
  };
  for (const int any_size : {0, 1}) {
    Must(
        cuFuncSetAttribute(on.idle, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, any_size));
    for (const unsigned threads : {32, 256, 1024})
      NoteRow(Words("clusters of blocks of", threads), UpTo(18),
              [&](int blocks) { return active(config(blocks, threads)); });
    NoteRow("the largest", {0, 32, 1024, 1025},
            [&](int threads) { return largest(config(0, threads)); });
    NoteRow("the largest for a grid", {1, 3, 4, 32},
            [&](int grid) { return largest(config(2, 32, 0, grid)); });
  }
  NoteRow("clusters by threads", {0, 1025},
          [&](int threads) { return active(config(2, threads)); });
  NoteRow("clusters by grid", {1, 2, 3}, [&](int grid) { return active(config(2, 32, 0, grid)); });
  NoteRow("clusters by shared memory", {1, 48, 49},
          [&](int kib) { return active(config(2, 32, kib << 10)); });
  NoteRow("the largest by shared memory", {48, 49},
          [&](int kib) { return largest(config(0, 32, kib << 10)); });
  Must(cuFuncSetAttribute(on.idle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 200 << 10));
  NoteRow("a block to an SM", UpTo(18),
          [&](int blocks) { return active(config(blocks, 32, 200 << 10)); });
  for (const int axis : UpTo(3))
    Must(cuFuncSetAttribute(
        on.idle, static_cast<CUfunction_attribute>(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH + axis),
        axis == 0 ? 2 : 1));
  NoteRow("with a required size", {0, 2, 4}, [&](int blocks) {
    return Words(active(config(blocks, 1024)), largest(config(blocks, 1024)));
  });
  CUmodule module = nullptr;
  Must(cuModuleLoadData(&module, R"(
    .version 7.8
    .target sm_90
    .address_size 64
    .entry fixed() .reqnctapercluster 2, 1, 1 { ret; }
    .entry needy() .explicitcluster { ret; })"));
  for (const char* name : {"fixed", "needy"}) {
    CUfunction function = nullptr;
    Must(cuModuleGetFunction(&function, module, name));
    NoteRow(name, {0, 2}, [&](int blocks) {
      const CUlaunchConfig launch = config(blocks, 1024);
      int size = -1;
      const CUresult of_size = cuOccupancyMaxPotentialClusterSize(&size, function, &launch);
      const CUresult of_count = cuOccupancyMaxActiveClusters(&(answer = -1), function, &launch);
      return Words(of_size, size, of_count, answer);
    });
  }
  const CUlaunchConfig valid = config(2, 32);
  for (const auto ask : {cuOccupancyMaxActiveClusters, cuOccupancyMaxPotentialClusterSize}) {
    SEE(ask(nullptr, on.idle, &valid));
    SEE(ask(&answer, nullptr, &valid));
    SEE(ask(&answer, on.idle, nullptr));
  }
}

struct Convolution {
  int type = CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
  unsigned rank = 4;
  CUdeviceptr address;
  cuuint64_t dimensions[5] = {64, 16, 16, 4, 2};
  cuuint64_t strides[4] = {128, 2048, 32768, 131072};
  int lower[3] = {-1, -1, -1};
  int upper[3] = {-1, -1, -1};
  unsigned channels = 16;
  unsigned pixels = 64;
  unsigned steps[5] = {1, 1, 1, 1, 1};
  int interleave = 0, swizzle = 0, promotion = 0, fill = 0;
};

SCENE(TensorMapsForConvolutions) {
  const Stage on;
  CUtensorMap map{};
  const auto encode = [&](const std::function<void(Convolution&)>& change) {
    Convolution it{.address = on.words};
    change(it);
    return cuTensorMapEncodeIm2col(&map, static_cast<CUtensorMapDataType>(it.type), it.rank,
                                   reinterpret_cast<void*>(it.address), it.dimensions, it.strides,
                                   it.lower, it.upper, it.channels, it.pixels, it.steps,
                                   static_cast<CUtensorMapInterleave>(it.interleave),
                                   static_cast<CUtensorMapSwizzle>(it.swizzle),
                                   static_cast<CUtensorMapL2promotion>(it.promotion),
                                   static_cast<CUtensorMapFloatOOBfill>(it.fill));
  };
#define VARY(change, ...)                                                          \
  NoteRow(#change " with " #__VA_ARGS__, std::initializer_list<long>{__VA_ARGS__}, \
          [&](long value) { return encode([&](Convolution& it) { change; }); })
  VARY(it.type = value, 0, 2, 8, 12, 13, 16);
  VARY(it.rank = value, 0, 2, 3, 5, 6);
  VARY(it.address += value, 8, 16);
  VARY(it.dimensions[1] = value, 0, 1, 1L << 32, 1L << 33);
  VARY(it.strides[0] = value, 0, 8, 16, 1L << 40);
  VARY(it.lower[1] = value, -129, -128, 14, 15, 16, 128);
  VARY(it.upper[0] = value, -129, -18, -17, -16, 127, 128);
  VARY(it.rank = 3; it.lower[0] = value, -32769, -32768);
  VARY(it.rank = 3; it.upper[0] = value, 32767, 32768);
  VARY(it.rank = 5; it.lower[2] = value, -17, -16, 2, 3);
  VARY(it.rank = 5; it.upper[2] = value, 15, 16);
  VARY(it.channels = value, 0, 1, 4, 8, 256, 264);
  VARY(it.pixels = value, 0, 1, 1024, 1025);
  VARY(it.pixels = 1024; it.channels = value, 64, 112, 128, 256);
  VARY(it.steps[1] = value, 0, 8, 9);
  VARY(it.steps[0] = value, 0, 8, 9);
  VARY(it.interleave = value, 1, 2, 3);
  VARY(it.interleave = 2; it.swizzle = value, 1, 2);
  VARY(it.swizzle = value, 1, 2, 3, 4, 7);
  VARY(it.swizzle = 1; it.channels = value, 8, 24);
  VARY(it.promotion = value, 3, 4);
  VARY(it.fill = value, 1, 2);
  VARY(it.fill = 1; it.type = value, 1, 7);
  Must(encode([](Convolution&) {}));
  SEE(cuTensorMapReplaceAddress(&map, reinterpret_cast<void*>(on.words + 16)));
  const Convolution it{};
  const auto wide = [&](int mode, int swizzle, int lower = -1, unsigned pixels = 64) {
    return cuTensorMapEncodeIm2colWide(
        &map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 4, reinterpret_cast<void*>(on.words), it.dimensions,
        it.strides, lower, -1, 16, pixels, it.steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
        static_cast<CUtensorMapIm2ColWideMode>(mode), static_cast<CUtensorMapSwizzle>(swizzle),
        CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  };
  NoteRow("a wide map's mode", UpTo(3), [&](int mode) { return wide(mode, 3); });
  NoteRow("a wide map's swizzle", UpTo(5), [&](int swizzle) { return wide(0, swizzle); });
  NoteRow("a wide map's corner", {-32769, -32768, -129, 15},
          [&](int lower) { return wide(0, 3, lower); });
  NoteRow("a wide map with no pixels", UpTo(2), [&](int mode) { return wide(mode, 3, -1, 0); });
  CUmemDecompressParams nothing{};
  size_t failed = 0;
  SEE(cuMemBatchDecompressAsync(&nothing, 1, 0, &failed, on.stream));
}

}  // namespace
}  // namespace cuseam::test
