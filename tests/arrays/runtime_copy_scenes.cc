// The runtime's copies and memsets in three dimensions, and its copies with arrays.

#include "cuseam/tests/arrays/runtime_support.h"

namespace cuseam::test {
namespace {

constexpr size_t kSize = 4096;

// Memory of each kind. After a call that succeeds, a digest shows what it changed.
struct Places {
  cudaStream_t stream = NewStream();
  Bytes bytes = Bytes(16 * kSize);
  unsigned char* host = bytes.data();
  unsigned char* device = reinterpret_cast<unsigned char*>(DeviceWords(kSize / 4));
  cudaArray_t volume = NewArray(kWord, {16, 8, 4});
  cudaArray_t flat = NewArray(kWord, {16, 8, 0});
  cudaArray_t twin = NewArray(kWord, {12, 8, 0});
  cudaArray_t narrow = NewArray(kByte, {64, 8, 0});
  cudaArray_t line = NewArray(kWord, {16, 0, 0});

  Places() { Exchange(); }

  // Gives a digest of everything, and fills it with noise.
  std::string Exchange() {
    Bytes all(host, host + 2 * kSize);
    unsigned seed = 0;
    std::memcpy(host, Noise(2 * kSize, ++seed).data(), 2 * kSize);
    all.resize(8 * kSize);
    unsigned char* next = &all[2 * kSize];
    Must(cudaMemcpy(next, device, kSize, cudaMemcpyDefault));
    Must(cudaMemcpy(device, Noise(kSize, ++seed).data(), kSize, cudaMemcpyDefault));
    for (const auto& [it, extent] : {std::pair{volume, cudaExtent{16, 8, 4}},
                                     {flat, {16, 8, 1}},
                                     {twin, {12, 8, 1}},
                                     {narrow, {64, 8, 1}},
                                     {line, {16, 1, 1}}}) {
      Bytes noise = Noise(kSize, ++seed);
      const cudaMemcpy3DParms out{
          it, {}, {}, nullptr, {}, {next += kSize, 64, 64, 8}, extent, cudaMemcpyDefault};
      const cudaMemcpy3DParms in{nullptr, {},     {noise.data(), 64, 64, 8}, it, {},
                                 {},      extent, cudaMemcpyDefault};
      Must(cudaMemcpy3D(&out));
      Must(cudaMemcpy3D(&in));
    }
    Must(cudaDeviceSynchronize());
    return Digest(all);
  }

  std::string After(cudaError_t result) {
    if (result != cudaSuccess) return " " + WithLastError(result);
    Must(cudaDeviceSynchronize());
    return " " + Exchange();
  }
};

SCENE(Volumes) {
  Places at;
  for (const cudaExtent extent :
       {cudaExtent{100, 3, 5}, {0, 3, 5}, {100, 0, 5}, {100, 3, 0}, {1 << 20, 1 << 20, 1 << 20}}) {
    auto made = Unwritten<cudaPitchedPtr>();
    CALL(cudaMalloc3D(&made, extent));
    Note("made", List(made.ptr == nullptr, made.pitch, made.xsize, made.ysize));
  }
  CALL(cudaMalloc3D(nullptr, {1, 1, 1}));
  const struct {
    cudaPitchedPtr to;
    cudaExtent size;
  } base{{at.device, 64, 64, 8}, {10, 4, 3}};
  const auto attempt = [&](const auto& it) {
    const std::string first = at.After(cudaMemset3D(it.to, 0x1a5, it.size));
    return first + at.After(cudaMemset3DAsync(it.to, 7, it.size, at.stream));
  };
  WITH(it.size);
  WITH(it.size = {64, 8, 8});
  WITH(it.size = {10, 8, 8});
  WITH(it.size = {64, 4, 8});
  WITH(it.size.width = 65);
  WITH(it.size = {65, 1, 1});
  WITH(it.size = {65, 1, 2});
  WITH(it.size.height = 9);
  WITH(it.size = {10, 9, 1});
  WITH(it.size.depth = 0);
  WITH(it.size.width = 0, it.to.ptr = nullptr);
  WITH(it.to.xsize = 1);
  WITH(it.to.ysize = 0);
  WITH(it.to.pitch = 0);
  WITH(it.to.ptr = nullptr);
  WITH(it.to.ptr = at.host);
  for (const cudaExtent extent : {cudaExtent{10, 4, 3}, {10, 8, 3}, {64, 8, 3}, {64, 4, 3}}) {
    cudaGraph_t graph = nullptr;
    size_t nodes = 0;
    Must(cudaStreamBeginCapture(at.stream, cudaStreamCaptureModeGlobal));
    CALL(cudaMemset3DAsync(base.to, 1, extent, at.stream));
    Must(cudaStreamEndCapture(at.stream, &graph));
    Must(cudaGraphGetNodes(graph, nullptr, &nodes));
    SEE(nodes);
  }
}

SCENE(VolumeCopies) {
  Places at;
  cudaMemcpy3DParms base{nullptr,
                         {},
                         {at.device, 64, 64, 8},
                         nullptr,
                         {},
                         {at.device + 2048, 64, 64, 8},
                         {8, 4, 2},
                         cudaMemcpyDefault};
  const auto attempt = [&](const cudaMemcpy3DParms& it) {
    const cudaMemcpy3DPeerParms peer{it.srcArray, it.srcPos, it.srcPtr, 0,        it.dstArray,
                                     it.dstPos,   it.dstPtr, 0,         it.extent};
    std::string results = at.After(cudaMemcpy3D(&it));
    results += at.After(cudaMemcpy3DAsync(&it, at.stream));
    results += at.After(cudaMemcpy3DPeer(&peer));
    return results + at.After(cudaMemcpy3DPeerAsync(&peer, at.stream));
  };
  for (const bool to_array : {false, true}) {
    if (to_array) base.dstPtr = {};
    if (to_array) base.dstArray = at.volume;
    WITH(it.srcPos = {3, 2, 1}, it.dstPos = {8, 4, 2});
    WITH(it.srcPos.x = 60);
    WITH(it.srcPos.y = 5);
    WITH(it.dstPos.x = 9);
    WITH(it.dstPos.z = 3);
    for (const size_t pitch : {0, 7, 8, 31}) {
      WITH(it.srcPtr.pitch = pitch);
      WITH(it.srcPtr.pitch = pitch, it.extent = {8, 1, 1});
      WITH(it.srcPtr.pitch = pitch, it.extent = {8, 1, 2});
    }
    for (const size_t rows : {0, 3}) {
      WITH(it.srcPtr.ysize = rows);
      WITH(it.srcPtr.ysize = rows, it.extent.depth = 1);
    }
    WITH(it.srcPtr.xsize = 0);
    WITH(it.extent.width = 0);
    WITH(it.extent.depth = 0, it.srcPtr.ptr = nullptr);
    WITH(it.extent.height = 0, Force(it.kind, 5));
    WITH(it.srcPtr.ptr = nullptr);
    WITH(it.srcArray = at.volume);
    WITH(it.srcPtr = {}, it.srcArray = at.flat, it.extent.depth = 1, it.srcPos.x = 2);
    WITH(it.srcPtr = {}, it.srcArray = at.narrow, it.extent.depth = 1);
    for (int kind = 0; kind <= 5; ++kind) {
      WITH(Force(it.kind, kind));
      WITH(Force(it.kind, kind), it.srcPtr.ptr = at.host);
      WITH(Force(it.kind, kind), it.srcPtr = {}, it.srcArray = at.flat, it.extent.depth = 1);
    }
  }
  const cudaMemcpy3DPeerParms peer{nullptr, {}, base.srcPtr, 9, at.volume, {}, {}, 0, {8, 4, 2}};
  CALL(cudaMemcpy3DPeer(&peer));
  CALL(cudaMemcpy3D(nullptr));
  CALL(cudaMemcpy3DPeer(nullptr));
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
SCENE(PlaneCopies) {
  Places at;
  const struct {
    cudaArray_t array;
    unsigned char* memory;
    size_t x = 0, y = 0, pitch = 80, width = 32, height = 4, count = 32;
    cudaMemcpyKind kind = cudaMemcpyDefault;
  } base{at.flat, at.device};
  const auto attempt = [&](const auto& it) {
    const auto& [in, memory, x, y, pitch, width, height, count, kind] = it;
    std::string results =
        at.After(cudaMemcpy2DToArray(in, x, y, memory, pitch, width, height, kind));
    results +=
        at.After(cudaMemcpy2DToArrayAsync(in, x, y, memory, pitch, width, height, kind, at.stream));
    results += at.After(cudaMemcpy2DFromArray(memory, pitch, in, x, y, width, height, kind));
    results += at.After(
        cudaMemcpy2DFromArrayAsync(memory, pitch, in, x, y, width, height, kind, at.stream));
    results += at.After(cudaMemcpy2DArrayToArray(at.twin, 4, 1, in, x, y, width, height, kind));
    results += "," + at.After(cudaMemcpyToArray(in, x, y, memory, count, kind));
    results += at.After(cudaMemcpyToArrayAsync(in, x, y, memory, count, kind, at.stream));
    results += at.After(cudaMemcpyFromArray(memory, in, x, y, count, kind));
    results += at.After(cudaMemcpyFromArrayAsync(memory, in, x, y, count, kind, at.stream));
    return results + at.After(cudaMemcpyArrayToArray(at.twin, 4, 1, in, x, y, count, kind));
  };
  WITH(it.x = 8, it.y = 2);
  WITH(it.x = 8, it.y = 2, it.count = 200, it.pitch = 31);
  WITH(it.count = 512, it.pitch = 0);
  WITH(it.pitch = 8, it.height = 1);
  WITH(it.x = 2);
  WITH(it.x = 40);
  WITH(it.x = 64);
  WITH(it.x = 72);
  WITH(it.y = 8);
  WITH(it.width = it.count = 30);
  WITH(it.width = it.count = 0);
  WITH(it.width = it.count = 0, it.array = nullptr);
  WITH(it.width = it.count = 0, Force(it.kind, 5));
  WITH(it.height = 0);
  WITH(it.array = at.volume);
  WITH(it.array = at.narrow);
  WITH(it.array = at.line, it.height = 1);
  for (int kind = 0; kind <= 5; ++kind) {
    WITH(Force(it.kind, kind));
    WITH(Force(it.kind, kind), it.memory = at.host);
  }
  WITH(it.memory = nullptr);
  WITH(it.array = nullptr);
  WITH(it.count = 516, it.height = 9);
}

SCENE(RuntimeBatches) {
  Places at;
  cudaMemcpy3DBatchOp base{};
  base.src.type = cudaMemcpyOperandTypePointer;
  base.src.op.ptr = {at.host, 10, 5, {}};
  base.dst.type = cudaMemcpyOperandTypeArray;
  base.dst.op.array = {at.volume, {1, 2, 1}};
  base.extent = {8, 4, 2};
  base.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
#if CUDART_VERSION >= 13000
#define THEN_INDEX(argument) argument
#else
  size_t failed = 0;
#define THEN_INDEX(argument) argument, &failed
#endif
  const auto attempt = [&](cudaMemcpy3DBatchOp it) {
    return at.After(cudaMemcpy3DBatchAsync(1, THEN_INDEX(&it), 0, at.stream));
  };
  WITH(it.flags);
  WITH(it.flags = 2);
  WITH(it.extent.width = 0);
  WITH(it.extent.width = 11);
  WITH(Force(it.src.type, 0));
  WITH(Force(it.srcAccessOrder, 0));
  SEE(cudaMemcpy3DBatchAsync(0, THEN_INDEX(&base), 0, at.stream));
  SEE(cudaMemcpy3DBatchAsync(1, THEN_INDEX(&base), 1, at.stream));
  SEE(cudaMemcpy3DBatchAsync(1, THEN_INDEX(&base), 0, nullptr));
  SEE(cudaMemcpy3DBatchAsync(1, THEN_INDEX(nullptr), 0, at.stream));
}

}  // namespace
}  // namespace cuseam::test
