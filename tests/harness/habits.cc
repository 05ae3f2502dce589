// Programs whose habits have got a wrong verdict. They know nothing of cuseam, and use only the C
// library, so that they can be built with any sanitizer.
//
//   habits NAME [NUMBER]

#include <fcntl.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <cuda.h>

namespace habits {

constexpr std::size_t kPage = 2 << 20;
long number = 0;

// As most programs do, it leaves what it holds to its exit.
void Must(CUresult result) {
  if (result == CUDA_SUCCESS) return;
  std::fprintf(stderr, "error %d\n", result);
  std::exit(1);
}

void Begin() {
  CUcontext context = nullptr;
  Must(cuInit(0));
  Must(cuDevicePrimaryCtxRetain(&context, 0));
  Must(cuCtxSetCurrent(context));
}

int End() { return cuDevicePrimaryCtxRelease(0); }

CUdeviceptr Allocate(std::size_t size) {
  CUdeviceptr address = 0;
  Must(cuMemAlloc(&address, size));
  return address;
}

CUstream NewStream() {
  CUstream stream = nullptr;
  Must(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  return stream;
}

void UseAStaleStream() {
  CUstream stream = NewStream();
  Must(cuStreamDestroy(stream));
  cuStreamQuery(stream);
}

void CloseAllDescriptors() {
  for (int descriptor = 3; descriptor < 1024; ++descriptor) close(descriptor);
}

int Clean() {
  Begin();
  const CUdeviceptr memory = Allocate(1 << 20);
  unsigned word = 0;
  Must(cuMemsetD32(memory, 7, 1));
  Must(cuMemcpyDtoH(&word, memory, sizeof word));
  Must(cuMemFree(memory));
  return word == 7 ? End() : 3;
}

int Leak() {
  Begin();
  CUdeviceptr range = 0;
  Must(cuMemAddressReserve(&range, kPage, 0, 0, 0));  // The leak.
  return End();
}

int Stale() {
  Begin();
  UseAStaleStream();
  return End();
}

int Print() {
  for (int line = 0; line < 100; ++line) {
    std::printf("line %d\n", line);
    std::fflush(stdout);
    std::fprintf(stderr, "line %d\n", line);
  }
  return Clean();
}

int CloseFirst() {
  CloseAllDescriptors();
  return Clean();
}

// Every number that the fake had comes to name the file in $VICTIM.
int ReuseDescriptors() {
  Begin();
  CloseAllDescriptors();
  while (open(std::getenv("VICTIM"), O_RDWR) < 300) continue;
  Must(cuMemFree(Allocate(8 * kPage)));
  UseAStaleStream();
  return End();
}

// Its kernel cannot run, and it ignores what its launches give.
int Launch() {
  Begin();
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  Must(cuModuleLoadData(&module, R"(.version 7.0
.target sm_80
.address_size 64
.visible .entry _ZN5image7SharpenEv() { brkpt; })"));
  Must(cuModuleGetFunction(&kernel, module, "_ZN5image7SharpenEv"));
  for (long i = 0; i < number; ++i) {
    cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
  }
  if (number > 1) UseAStaleStream();
  cuCtxSynchronize();
  return End();
}

// It crashes if its allocation fails.
int Trust() {
  Begin();
  void* pinned = nullptr;
  cuMemAllocHost(&pinned, 4);
  *static_cast<volatile int*>(pinned) = 1;
  return End();
}

void ReportCrashesAsErrors() {
  std::signal(SIGSEGV, [](int) { _exit(1); });
}

int TrustWithEarlyHandler() {
  ReportCrashesAsErrors();
  return Trust();
}

int TrustWithLateHandler() {
  Begin();
  ReportCrashesAsErrors();
  const int status = Trust();
  return End() + status;
}

int Recurse(int depth) {
  volatile char frame[1024] = {};
  return depth == 0 ? 0 : Recurse(depth - 1) + frame[0];
}

// If its allocation fails, it overflows its stack or traps.
int DieOddly() {
  Begin();
  CUdeviceptr memory = 0;
  if (cuMemAlloc(&memory, 4) == CUDA_SUCCESS) return End();
  return number == 0 ? Recurse(1 << 30) : raise(SIGTRAP);
}

int Loop() {
  Begin();
  for (long i = 0; i < number; ++i) Allocate(4);
  return End();
}

int ReplayOnFreed() {
  Begin();
  CUstream stream = NewStream();
  const CUdeviceptr neighbour = Allocate(256);
  const CUdeviceptr freed = Allocate(256);
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  Must(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  Must(number == 0 ? cuMemsetD32Async(freed, 1, 1, stream)
                   : cuMemcpyDtoDAsync(neighbour, freed, 4, stream));
  Must(cuStreamEndCapture(stream, &graph));
  Must(cuGraphInstantiateWithFlags(&executable, graph, 0));
  // With 2, it frees only to make room.
  CUdeviceptr more = 0;
  if (number != 2 || cuMemAlloc(&more, 4) != CUDA_SUCCESS) Must(cuMemFree(freed));
  cuGraphLaunch(executable, stream);
  cuStreamSynchronize(stream);
  cuGraphExecDestroy(executable);
  cuGraphDestroy(graph);
  End();
  return 0;
}

int MapTwice() {
  Begin();
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  CUmemGenericAllocationHandle memory = 0;
  CUdeviceptr range = 0;
  Must(cuMemCreate(&memory, kPage, &properties, 0));
  Must(cuMemAddressReserve(&range, kPage, 0, 0, 0));
  Must(cuMemMap(range, kPage, 0, memory, 0));
  return cuMemMap(range, kPage, 0, memory, 0);
}

int ReadDeviceMemory() {
  Begin();
  return *reinterpret_cast<volatile int*>(Allocate(4));
}

int CallUnmodelled() {
  Begin();
  cuDestroyExternalMemory(nullptr);
  return End();
}

// It prints a line once it has begun, and goes on until process `number` has ended.
int Linger() {
  Begin();
  dprintf(STDOUT_FILENO, "begun\n");
  while (kill(static_cast<pid_t>(number), 0) == 0) usleep(10000);
  return End();
}

int StartSmallThread() {
  pthread_attr_t attributes;
  pthread_t thread{};
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 16 << 10);
  const auto body = [](void*) -> void* { return number == 0 ? Clean() : Stale(), nullptr; };
  const int error = pthread_create(&thread, &attributes, body, nullptr);
  return error != 0 ? error : pthread_join(thread, nullptr);
}

// Succeeds if another program cannot have the memory that this one holds.
int CompeteForMemory() {
  constexpr std::size_t kOverHalf = std::size_t{50} << 30;
  Begin();
  if (number == 1) {
    CUdeviceptr memory = 0;
    return cuMemAlloc(&memory, kOverHalf) == CUDA_ERROR_OUT_OF_MEMORY ? End() : 4;
  }
  Allocate(kOverHalf);
  if (fork() == 0) {
    CloseAllDescriptors();
    _exit(execl("/proc/self/exe", "habits", "compete", "1", nullptr));
  }
  int status = 0;
  wait(&status);
  return status == 0 ? End() : 4;
}

}  // namespace habits

int main(int argc, char** argv) {
  const struct {
    const char* name;
    int (*run)();
  } programs[] = {{"clean", habits::Clean},
                  {"leak", habits::Leak},
                  {"stale", habits::Stale},
                  {"print", habits::Print},
                  {"close", habits::CloseFirst},
                  {"reuse", habits::ReuseDescriptors},
                  {"launch", habits::Launch},
                  {"trust", habits::Trust},
                  {"early-handler", habits::TrustWithEarlyHandler},
                  {"late-handler", habits::TrustWithLateHandler},
                  {"die-oddly", habits::DieOddly},
                  {"linger", habits::Linger},
                  {"loop", habits::Loop},
                  {"replay", habits::ReplayOnFreed},
                  {"map-twice", habits::MapTwice},
                  {"read-device", habits::ReadDeviceMemory},
                  {"unmodelled", habits::CallUnmodelled},
                  {"small-thread", habits::StartSmallThread},
                  {"compete", habits::CompeteForMemory}};
  if (argc > 2) habits::number = std::strtol(argv[2], nullptr, 10);
  for (const auto& [name, run] : programs) {
    if (argc > 1 && std::strcmp(argv[1], name) == 0) return run();
  }
  return 2;
}
