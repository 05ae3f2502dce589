// Allocation, copies and pools.

#include <cstdint>
#include <cstring>

#include "cuseam/tests/runtime/transcript.h"

namespace cuseam::test {
namespace {

int number;
unsigned flags;
size_t size;
void* pointer;
alignas(4096) unsigned host[1024];

void NoteAttributes(const char* what, const void* address) {
  cudaPointerAttributes attributes;
  std::memset(&attributes, 0xff, sizeof attributes);
  CALL(cudaPointerGetAttributes(&attributes, address));
  const auto describe = [&](const void* it) {
    return it == nullptr ? " null" : it == address ? " same" : " other";
  };
  Note(what, std::to_string(attributes.type) + " " + std::to_string(attributes.device) +
                 describe(attributes.devicePointer) + describe(attributes.hostPointer));
}

SCENE(Allocation) {
  CALL(cudaMalloc(nullptr, 4));
  CALL(cudaMalloc(&(pointer = host), 0));
  SEE(pointer == nullptr);
  CALL(cudaMalloc(&(pointer = host), size_t{1} << 42));
  SEE(pointer == nullptr);
  CALL(cudaMalloc(&pointer, SIZE_MAX));
  CALL(cudaFree(host));
  unsigned* words = DeviceWords(256);
  CALL(cudaFree(words + 1));
  CALL(cudaFreeHost(words));
  SEE(cuMemFree(reinterpret_cast<CUdeviceptr>(words)));
  CALL(cudaFree(words));
  CALL(cudaMallocPitch(&pointer, &size, 100, 3));
  SEE(size);
  CALL(cudaMallocPitch(&pointer, &size, 0, 3));
  SEE(pointer == nullptr && size == 0);
  CALL(cudaMallocPitch(&pointer, nullptr, 100, 3));
  CALL(cudaMallocManaged(&(pointer = host), 0));
  SEE(pointer == nullptr);
  CALL(cudaMallocManaged(&pointer, 4, 0));
  CALL(cudaMemGetInfo(&size, nullptr));
  CALL(cudaMemGetInfo(nullptr, nullptr));
  CALL(cudaArrayGetInfo(nullptr, nullptr, &flags, nullptr));
}

SCENE(PinnedMemory) {
  CALL(cudaMallocHost(nullptr, 4));
  CALL(cudaMallocHost(&(pointer = host), 0));
  SEE(pointer == nullptr);
  CALL(cudaHostAlloc(&(pointer = host), 0, 0));
  SEE(pointer == nullptr);
  CALL(cudaHostAlloc(&pointer, 4, 64));
  CALL(cudaHostAlloc(&pointer, 4, cudaHostAllocWriteCombined));
  CALL(cudaHostGetFlags(&flags, pointer));
  SEE(flags);
  CALL(cudaFree(pointer));
  unsigned* pinned = PinnedWords(4);
  CALL(cudaHostGetFlags(&flags, pinned));
  SEE(flags);
  CALL(cudaHostGetDevicePointer(&pointer, pinned, 0));
  SEE(pointer == pinned);
  CALL(cudaHostGetDevicePointer(&pointer, pinned, 1));
  CALL(cudaHostGetDevicePointer(&pointer, host, 0));
  CALL(cudaFreeHost(pinned));
  CALL(cudaFreeHost(host));
  CALL(cudaHostUnregister(host));
  CALL(cudaHostRegister(host, 0, 0));
  CALL(cudaHostRegister(host, sizeof host, 0));
  CALL(cudaHostRegister(host, sizeof host, 0));
  NoteAttributes("registered", host);
  CALL(cudaHostUnregister(host));
}

SCENE(Pointers) {
  NoteAttributes("device", DeviceWords(4) + 1);
  NoteAttributes("pinned", PinnedWords(4) + 1);
  NoteAttributes("pageable", host);
  NoteAttributes("null", nullptr);
  Must(cudaMallocManaged(&pointer, 4096));
  NoteAttributes("managed", pointer);
#if CUDART_VERSION >= 13000
  const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
  CALL(cudaMemPrefetchAsync(pointer, 4096, gpu, 0, nullptr));
#else
  const int gpu = 0;
  CALL(cudaMemPrefetchAsync(pointer, 4096, gpu, nullptr));
#endif
  CALL(cudaMemAdvise(pointer, 4096, cudaMemAdviseSetAccessedBy, gpu));
#if CUDART_VERSION >= 13000
  for (int advice = cudaMemAdviseSetReadMostly; advice <= cudaMemAdviseUnsetAccessedBy + 1;
       ++advice) {
    std::string results;
    for (int type = 0; type <= cudaMemLocationTypeHostNumaCurrent + 1; ++type) {
      for (const int id : {0, -1, 99}) {
        cudaMemLocation place = {static_cast<cudaMemLocationType>(type)};
        place.id = id;
        results +=
            " " + std::to_string(advice <= cudaMemAdviseUnsetAccessedBy
                                     ? cudaMemAdvise(pointer, 4096,
                                                     static_cast<cudaMemoryAdvise>(advice), place)
                                     : cudaMemPrefetchAsync(pointer, 4096, place, 0, nullptr));
      }
    }
    Note("each advice and then a prefetch, at each kind of place",
         std::to_string(advice) + ":" + results);
  }
  cudaGetLastError();
#endif
  CALL(cudaStreamAttachMemAsync(NewStream(), pointer));
  CALL(cudaPointerGetAttributes(nullptr, host));
  cudaIpcMemHandle_t handle;
  CALL(cudaIpcGetMemHandle(&handle, host));
  CALL(cudaIpcGetMemHandle(&handle, DeviceWords(4)));
  CALL(cudaIpcOpenMemHandle(&pointer, handle, cudaIpcMemLazyEnablePeerAccess));
  CALL(cudaIpcCloseMemHandle(host));
}

SCENE(Directions) {
  unsigned* const places[] = {host, PinnedWords(8), DeviceWords(8)};
  for (int kind = cudaMemcpyHostToHost; kind <= cudaMemcpyDefault + 1; ++kind) {
    std::string results;
    for (unsigned* to : places) {
      for (unsigned* from : places) {
        const auto direction = static_cast<cudaMemcpyKind>(kind);
        results += " " + std::to_string(cudaMemcpy(to + 4, from, 4, direction)) + "/" +
                   std::to_string(cudaMemcpyAsync(to + 4, from, 4, direction)) + "/" +
                   std::to_string(cudaMemcpy2D(to + 4, 8, from, 8, 4, 2, direction));
        Must(cudaDeviceSynchronize());
      }
    }
    Note("to and from pageable, pinned and device memory", std::to_string(kind) + ":" + results);
  }
}

SCENE(Copies) {
  unsigned* words = DeviceWords(8);
  cudaStream_t stream = NewStream();
  for (unsigned i = 0; i < 8; ++i) host[i] = i + 10;
  CALL(cudaMemcpy(words, host, 32, cudaMemcpyHostToDevice));
  CALL(cudaMemcpy(words, host, 4096, cudaMemcpyHostToDevice));
  CALL(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  CALL(cudaMemcpy(words, nullptr, 4, cudaMemcpyHostToDevice));
  CALL(cudaMemcpy(nullptr, nullptr, 0, static_cast<cudaMemcpyKind>(7)));
  CALL(cudaMemcpyAsync(nullptr, nullptr, 0, cudaMemcpyHostToDevice, stream));
  CALL(cudaMemcpyPeer(words, 0, words + 7, 0, 4));
  SEE(ReadWord(words));
  CALL(cudaMemcpyPeerAsync(words, 0, words + 6, 0, 4, stream));
  SEE(ReadWord(words));
  CALL(cudaMemcpyPeer(words, 99, words, 0, 4));
  CALL(cudaMemcpyPeer(words, 99, words, 0, 0));
  CALL(cudaMemcpy2DAsync(words, 8, host + 1, 12, 4, 2, cudaMemcpyHostToDevice, stream));
  SEE(ReadWord(words + 2));
  CALL(cudaMemcpy2D(words, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
  CALL(cudaMemcpy2D(words, 4, host, 8, 8, 1, cudaMemcpyHostToDevice));
  CALL(cudaMemcpy2D(words, 4, host, 8, 8, 0, cudaMemcpyHostToDevice));
  CALL(cudaMemset(words, 0x1234, 3));
  SEE(ReadWord(words));
  CALL(cudaMemset(nullptr, 0, 0));
  CALL(cudaMemset(nullptr, 0, 4));
  CALL(cudaMemset(host, 0, 4));
  CALL(cudaMemsetAsync(words, 0, 4096, stream));
  CALL(cudaMemset2D(words, 8, 1, 4, 2));
  CALL(cudaMemset2DAsync(words + 1, 8, 2, 4, 2, stream));
  SEE(ReadWord(words + 2) + ReadWord(words + 3));
  CALL(cudaMemset2D(words, 2, 1, 4, 2));
  CALL(cudaMemset2D(nullptr, 2, 1, 0, 2));
}

#if CUDART_VERSION >= 12080
SCENE(Batches) {
  unsigned* words = DeviceWords(2);
  unsigned* pinned = PinnedWords(2);
  pinned[0] = 5;
  pinned[1] = 6;
  void* to[] = {words, words + 1};
  void* from[] = {pinned + 1, pinned};
  size_t sizes[] = {4, 4};
  size_t starts[] = {0};
  cudaMemcpyAttributes attributes = {};
  const auto copy = [&](size_t count, size_t attribute_count, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
    return cudaMemcpyBatchAsync(to, from, sizes, count, &attributes, starts, attribute_count,
                                stream);
#else
    const cudaError_t result = cudaMemcpyBatchAsync(to, from, sizes, count, &attributes, starts,
                                                    attribute_count, &(size = 7), stream);
    SEE(size);
    return result;
#endif
  };
  cudaStream_t stream = NewStream();
  CALL(copy(2, 1, stream));
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  CALL(copy(2, 1, stream));
  SEE(ReadWord(words));
  CALL(copy(2, 1, nullptr));
  CALL(copy(0, 1, stream));
  CALL(copy(2, 0, stream));
  sizes[1] = 0;
  CALL(copy(2, 1, stream));
  sizes[1] = 4096;
  CALL(copy(2, 1, stream));
  sizes[1] = 4;
  starts[0] = 1;
  CALL(copy(2, 1, stream));
  starts[0] = 0;
  Must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CALL(copy(2, 1, stream));
}
#endif

SCENE(Pools) {
  cudaStream_t stream = NewStream();
  cudaMemPool_t pool = nullptr;
  CALL(cudaDeviceGetDefaultMemPool(&pool, 99));
  CALL(cudaMallocAsync(&(pointer = host), 0, stream));
  SEE(pointer == nullptr);
  CALL(cudaMallocAsync(&pointer, size_t{1} << 42, stream));
  CALL(cudaMallocAsync(&pointer, 4, stream));
  NoteAttributes("pooled", pointer);
  CALL(cudaFreeAsync(pointer, stream));
  CALL(cudaFreeAsync(nullptr, stream));
  cudaMemPoolProps properties = {};
  CALL(cudaMemPoolCreate(&pool, &properties));
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  CALL(cudaMemPoolCreate(&pool, &properties));
  CALL(cudaMallocFromPoolAsync(&pointer, 1024, pool, stream));
  CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &size));
  SEE(size);
  CALL(cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &(number = 0)));
  const cudaMemAccessDesc access = {properties.location, cudaMemAccessFlagsProtReadWrite};
  CALL(cudaMemPoolSetAccess(pool, &access, 1));
  CALL(cudaDeviceSetMemPool(0, pool));
  CALL(cudaFree(pointer));
  CALL(cudaMemPoolTrimTo(pool, 0));
  CALL(cudaMemPoolDestroy(pool));
}

}  // namespace
}  // namespace cuseam::test
