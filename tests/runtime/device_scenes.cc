// Start-up, devices, contexts and errors.

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <thread>

#include "cuseam/tests/runtime/kernels.h"
#include "cuseam/tests/runtime/transcript.h"

// Some toolkits' headers lack these.
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();
extern "C" CUresult CreateContext(CUcontext*, unsigned, CUdevice) __asm__("cuCtxCreate_v2");

namespace cuseam::test {
namespace {

int number;
int other;
unsigned flags;
size_t size;
void* pointer;
char text[32];
cudaDeviceProp properties;
cudaPointerAttributes attributes;
cudaMemPool_t pool;
cudaGraph_t graph;
cudaStreamCaptureStatus status;
cudaStreamCaptureMode mode;

void NoteHowFarItStarted() {
  Note("started", cuDeviceGetCount(&other) != CUDA_SUCCESS ? "nothing"
                  : CurrentContext() != nullptr            ? "a current context"
                  : IsPrimaryActive()                      ? "a context"
                                                           : "the driver");
}

#define AS_FIRST_CALL(...)                 \
  AddScene("First " #__VA_ARGS__, [] {     \
    const cudaError_t first = __VA_ARGS__; \
    NoteHowFarItStarted();                 \
    CALL(first);                           \
  })

const bool kFirstCalls[] = {
    AS_FIRST_CALL(cudaRuntimeGetVersion(&number)),
    AS_FIRST_CALL(cudaDriverGetVersion(&number)),
    AS_FIRST_CALL(cudaGetLastError()),
    AS_FIRST_CALL(cudaGetDeviceCount(&number)),
    AS_FIRST_CALL(cudaGetDevice(&number)),
    AS_FIRST_CALL(cudaSetDevice(0)),
    AS_FIRST_CALL(cudaInitDevice(0, 0, 0)),
    AS_FIRST_CALL(cudaGetDeviceFlags(&flags)),
    AS_FIRST_CALL(cudaSetDeviceFlags(cudaDeviceScheduleYield)),
    AS_FIRST_CALL(cudaGetDeviceProperties(&properties, 0)),
    AS_FIRST_CALL(cudaDeviceCanAccessPeer(&number, 0, 0)),
    AS_FIRST_CALL(cudaDeviceGetPCIBusId(text, sizeof text, 0)),
    AS_FIRST_CALL(cudaDeviceGetStreamPriorityRange(&number, &other)),
    AS_FIRST_CALL(cudaDeviceGetDefaultMemPool(&pool, 0)),
    AS_FIRST_CALL(cudaDeviceSynchronize()),
    AS_FIRST_CALL(cudaDeviceReset()),
    AS_FIRST_CALL(cudaFree(nullptr)),
    AS_FIRST_CALL(cudaFreeHost(nullptr)),
    AS_FIRST_CALL(cudaMalloc(&pointer, 0)),
    AS_FIRST_CALL(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDefault)),
    AS_FIRST_CALL(cudaPointerGetAttributes(&attributes, &number)),
    AS_FIRST_CALL(cudaStreamQuery(nullptr)),
    AS_FIRST_CALL(cudaStreamIsCapturing(nullptr, &status)),
    AS_FIRST_CALL(cudaThreadExchangeStreamCaptureMode(&mode)),
    AS_FIRST_CALL(cudaEventQuery(nullptr)),
    AS_FIRST_CALL(cudaEventDestroy(nullptr)),
    AS_FIRST_CALL(cudaGraphCreate(&graph, 0)),
    AS_FIRST_CALL(cudaProfilerStart()),
    AS_FIRST_CALL(cudaProfilerStop()),
};

SCENE(Devices) {
  CALL(cudaGetDeviceCount(nullptr));
  CALL(cudaGetDevice(nullptr));
  CALL(cudaRuntimeGetVersion(nullptr));
  CALL(cudaDriverGetVersion(nullptr));
  CALL(cudaRuntimeGetVersion(&number));
  SEE(number == CUDART_VERSION);
  CALL(cudaSetDevice(-1));
  CALL(cudaSetDevice(99));
  CALL(cudaInitDevice(99, 0, 0));
  CALL(cudaInitDevice(0, 0, 8));
  CALL(cudaGetDeviceProperties(nullptr, 0));
  CALL(cudaGetDeviceProperties(&properties, 99));
  CALL(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
  CALL(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
  CALL(cudaDeviceGetAttribute(&number, cudaDeviceAttr{}, 0));
  CALL(cudaDeviceCanAccessPeer(&number, 0, 0));
  SEE(number);
  CALL(cudaDeviceCanAccessPeer(&number, 0, 99));
  CALL(cudaDeviceGetP2PAttribute(&number, cudaDevP2PAttrAccessSupported, 0, 0));
  CALL(cudaDeviceGetP2PAttribute(&number, cudaDevP2PAttrAccessSupported, 0, 99));
  CALL(cudaDeviceEnablePeerAccess(0, 0));
  CALL(cudaDeviceEnablePeerAccess(99, 0));
  CALL(cudaDeviceDisablePeerAccess(0));
  CALL(cudaDeviceDisablePeerAccess(99));
  CALL(cudaDeviceGetPCIBusId(text, sizeof text, 99));
  CALL(cudaDeviceGetPCIBusId(text, sizeof text, 0));
  CALL(cudaDeviceGetByPCIBusId(&number, text));
  CALL(cudaDeviceGetByPCIBusId(&number, "0000:fe:1f.0"));
  CALL(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  CALL(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  SEE(size);
  CALL(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  CALL(cudaDeviceGetStreamPriorityRange(&number, &other));
  SEE(other - number);
}

SCENE(Properties) {
  std::memset(&properties, 0xff, sizeof properties);
  CALL(cudaGetDeviceProperties(&properties, 0));
  Must(cuDeviceTotalMem(&size, 0));
  SEE(properties.totalGlobalMem == size);
  CUuuid uuid;
  Must(cuDeviceGetUuid(&uuid, 0));
  SEE(std::memcmp(&uuid, &properties.uuid, sizeof uuid));
  SEE(std::strncmp(properties.name, "NVIDIA H", 8));
  SEE(properties.luid[0] + properties.luidDeviceNodeMask);
  SEE(properties.reserved[0]);
  // The fields that name an attribute of a like name, and differ from it.
  std::string differing;
  const auto compare = [&](const char* name, long long field, CUdevice_attribute attribute) {
    if (cuDeviceGetAttribute(&number, attribute, 0) != CUDA_SUCCESS || field != number)
      differing += std::string(" ") + name;
  };
#define CUSEAM_PROPERTY(type, field, attribute) \
  compare(#field, properties.field, CU_DEVICE_ATTRIBUTE_##attribute);
#define CUSEAM_RUNTIME_MAJOR (CUDART_VERSION / 1000)
#define CUSEAM_PROPERTIES(field, ...)                      \
  other = 0;                                               \
  for (const CUdevice_attribute attribute : {__VA_ARGS__}) \
    compare(#field, properties.field[other++], attribute);
#include "cuseam/fake_driver/runtime/device_properties.inc"
  Note("differing", "[" + differing + "]");
}

SCENE(Flags) {
  CALL(cudaGetDeviceFlags(nullptr));
  CALL(cudaGetDeviceFlags(&flags));
  SEE(flags);
  CALL(cudaSetDeviceFlags(3));
  CALL(cudaSetDeviceFlags(0x100));
  CALL(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
  CALL(cudaGetDeviceFlags(&flags));
  SEE(flags);
  CALL(cudaInitDevice(0, cudaDeviceScheduleSpin, 0));
  CALL(cudaGetDeviceFlags(&flags));
  SEE(flags);
  CALL(cudaInitDevice(0, cudaDeviceScheduleSpin, cudaInitDeviceFlagsAreValid));
  CALL(cudaGetDeviceFlags(&flags));
  SEE(flags);
  CALL(cudaDeviceReset());
  CALL(cudaGetDeviceFlags(&flags));
  SEE(flags);
}

SCENE(LastError) {
  SEE(cudaSetDevice(99));
  SEE(cudaSetDevice(0));
  SEE(cudaPeekAtLastError());
  std::thread([] { SEE(cudaPeekAtLastError()); }).join();
  SEE(cudaGetDevice(nullptr));
  SEE(cudaGetLastError());
  SEE(cudaGetLastError());
  SEE(cuMemFree(1));
  SEE(cudaGetLastError());
  Note("name", cudaGetErrorName(cudaErrorMemoryAllocation));
  Note("text", cudaGetErrorString(cudaErrorInsufficientDriver));
}

SCENE(NoDevice) {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  number = -1;
  CALL(cudaGetDeviceCount(&number));
  SEE(number);
  SEE(cudaGetLastError());
  CALL(cudaSetDevice(0));
  CALL(cudaMalloc(&pointer, 4));
  CALL(cudaDriverGetVersion(&number));
  SEE(number > 0);
  CALL(cudaDeviceReset());
}

// No argument can make these fail.
SCENE(NoDeviceForCallsThatAlwaysWork) {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  size_t bytes = 0;
  SEE(cuCtxSetCurrent(nullptr));
  CALL(cudaDestroySurfaceObject(0));
  CALL(cudaDestroyTextureObject(0));
  CALL(cudaDeviceGetStreamPriorityRange(&number, &number));
  CALL(cudaDeviceSynchronize());
  CALL(cudaFreeArray(nullptr));
  CALL(cudaFreeAsync(nullptr, nullptr));
  CALL(cudaFreeMipmappedArray(nullptr));
  CALL(cudaMemGetInfo(&bytes, &bytes));
  CALL(cudaStreamCopyAttributes(nullptr, nullptr));
  CALL(cudaStreamSynchronize(nullptr));
  for (const char* name :
       {"cudaProfilerStart", "cudaProfilerStop", "cudaThreadExit", "cudaThreadSynchronize",
        "cudaSetDoubleForDevice", "cudaSetDoubleForHost"}) {
    double value = 0;
    if (void* function = dlsym(RTLD_DEFAULT, name))
      Note(name, WithLastError(reinterpret_cast<cudaError_t (*)(double*)>(function)(&value)));
  }
}

SCENE(Reset) {
  unsigned* words = DeviceWords(1);
  CUcontext primary = CurrentContext();
  LaunchAdd(1, 1, 0, nullptr, words, 1);
  CALL(cudaMemset(pointer = words, 0, 4));
  CALL(cudaMemcpyToSymbol(DeviceTable(), &(number = 9), sizeof number));
  CALL(cudaDeviceReset());
  SEE(IsPrimaryActive());
  SEE(CurrentContext() == primary);
  CALL(cudaGetDevice(&number));
  SEE(IsPrimaryActive());
  CALL(cudaFree(words));
  SEE(IsPrimaryActive());
  SEE(CurrentContext() == primary);
  CALL(cudaMemcpyFromSymbol(&number, DeviceTable(), sizeof number));
  SEE(number);
  words = DeviceWords(1);
  LaunchAdd(1, 1, 0, nullptr, words, 5);
  SEE(ReadWord(words));
  Must(cuDevicePrimaryCtxReset(0));
  CALL(cudaMalloc(&pointer, 4));
  SEE(cuDevicePrimaryCtxRelease(0));
  SEE(IsPrimaryActive());
  CALL(cudaMalloc(&pointer, 4));
}

SCENE(ContextsOfTheDriver) {
  CUcontext own = nullptr;
  Must(cuInit(0));
  Must(CreateContext(&own, 0, 0));
  unsigned* words = DeviceWords(1);
  SEE(CurrentContext() == own);
  SEE(IsPrimaryActive());
  LaunchAdd(1, 1, 0, nullptr, words, 3);
  SEE(ReadWord(words));
  CALL(cudaDeviceReset());
  SEE(CurrentContext() == own);
  CALL(cudaMemset(words, 0, 4));
  CALL(cudaSetDevice(0));
  SEE(CurrentContext() == own);
  SEE(IsPrimaryActive());
  Must(cuCtxSetCurrent(own));
  std::thread([&] { Must(cuCtxDestroy(own)); }).join();
  CALL(cudaMalloc(&pointer, 4));
  CALL(cudaGetDevice(&number));
  CALL(cudaSetDevice(0));
  CALL(cudaMalloc(&pointer, 4));
  Must(cuCtxSetCurrent(nullptr));
  CALL(cudaGetDevice(&number));
  SEE(CurrentContext() != nullptr);
  CALL(cudaFree(pointer));
  SEE(CurrentContext() != nullptr);
}

SCENE(OtherThreads) {
  unsigned* words = DeviceWords(1);
  cudaStream_t stream = NewStream();
  cudaEvent_t event = NewEvent();
  for (const auto& call : std::initializer_list<std::function<cudaError_t()>>{
           [] { return cudaGetDevice(&number); },
           [&] { return cudaEventQuery(event); },
           [&] { return cudaEventRecord(event, stream); },
           [&] { return cudaEventSynchronize(event); },
           [&] { return cudaStreamSynchronize(stream); },
           [&] { return cudaMemsetAsync(words, 0, 4, stream); },
           [&] { return cudaPointerGetAttributes(&attributes, words); },
           [&] { return cudaEventDestroy(event); },
           [&] { return cudaFree(words); },
       }) {
    std::thread([&] {
      CALL(call());
      SEE(CurrentContext() != nullptr);
    }).join();
  }
}

SCENE(AfterFork) {
  DeviceWords(1);
  if (fork() == 0) {
    CALL(cudaGetDeviceCount(&number));
    CALL(cudaGetDevice(&number));
    CALL(cudaSetDevice(0));
    CALL(cudaMalloc(&pointer, 4));
    _exit(0);
  }
  wait(nullptr);
}

SCENE(AtExit) {
  std::atexit([] {
    CALL(cudaFree(pointer));
    CALL(cudaGetDeviceCount(&number));
    CALL(cudaRuntimeGetVersion(&number));
  });
  pointer = DeviceWords(1);
  std::atexit([] { CALL(cudaMemset(pointer, 0, 4)); });
}

}  // namespace
}  // namespace cuseam::test
