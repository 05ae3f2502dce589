// Small programs that know nothing of cuseam. Each has a planted fault, and a twin without it.
//
//   client NAME faulty|correct

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#include <cuda.h>

namespace {

constexpr std::size_t kPage = 2 << 20;
bool faulty = false;

void Must(CUresult result) {
  if (result == CUDA_SUCCESS) return;
  std::fprintf(stderr, "error %d\n", result);
  std::exit(1);
}

// Everything in it goes with it.
class Context {
 public:
  Context() {
    if (cuInit(0) == CUDA_SUCCESS) cuDevicePrimaryCtxRetain(&context_, 0);
    ok_ = context_ != nullptr && cuCtxSetCurrent(context_) == CUDA_SUCCESS;
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() {
    if (context_ != nullptr) cuDevicePrimaryCtxRelease(0);
  }

  bool ok() const { return ok_; }

 private:
  CUcontext context_ = nullptr;
  bool ok_ = false;
};

CUstream NewStream() {
  CUstream stream = nullptr;
  Must(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  return stream;
}

CUdeviceptr NewZero() {
  CUdeviceptr word = 0;
  Must(cuMemAlloc(&word, 4));
  Must(cuMemsetD32(word, 0, 1));
  Must(cuCtxSynchronize());
  return word;
}

CUmemAllocationProp OnDevice() {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  return properties;
}

int Leak() {
  const Context context;
  CUdeviceptr range = 0;
  Must(cuMemAddressReserve(&range, kPage, 0, 0, 0));
  if (!faulty) Must(cuMemAddressFree(range, kPage));
  return 0;
}

// Correct either way: it releases after the driver has shut down.
int ReleaseAtExit() {
  static struct Late {
    CUdeviceptr memory = 0;
    ~Late() {
      cuMemFree(memory);
      cuDevicePrimaryCtxRelease(0);
    }
  } late;
  CUcontext context = nullptr;
  Must(cuInit(0));
  Must(cuDevicePrimaryCtxRetain(&context, 0));
  Must(cuCtxSetCurrent(context));
  return cuMemAlloc(&late.memory, 4);
}

int UnmapEarly() {
  const Context context;
  const CUmemAllocationProp properties = OnDevice();
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle memory = 0;
  CUdeviceptr range = 0;
  Must(cuMemCreate(&memory, kPage, &properties, 0));
  Must(cuMemAddressReserve(&range, kPage, 0, 0, 0));
  Must(cuMemMap(range, kPage, 0, memory, 0));
  Must(cuMemSetAccess(range, kPage, &access, 1));
  CUstream stream = NewStream();
  Must(cuMemsetD32Async(range, 1, 1, stream));
  if (!faulty) Must(cuStreamSynchronize(stream));
  Must(cuMemUnmap(range, kPage));
  Must(cuMemAddressFree(range, kPage));
  return cuMemRelease(memory);
}

int DestroyGreenEarly() {
  Must(cuInit(0));
  CUdevResource sms{};
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  CUstream stream = nullptr;
  Must(cuDeviceGetDevResource(0, &sms, CU_DEV_RESOURCE_TYPE_SM));
  Must(cuDevResourceGenerateDesc(&description, &sms, 1));
  Must(cuGreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
  Must(cuGreenCtxStreamCreate(&stream, green, CU_STREAM_NON_BLOCKING, 0));
  if (!faulty) Must(cuStreamDestroy(stream));
  return cuGreenCtxDestroy(green);
}

int CallUnmodelled() {
  const Context context;
  if (faulty) cuDestroyExternalMemory(nullptr);
  return 0;
}

int ForgetAWait() {
  const Context context;
  const CUdeviceptr word = NewZero();
  CUstream producer = NewStream();
  CUstream consumer = NewStream();
  CUevent produced = nullptr;
  unsigned* seen = nullptr;
  Must(cuMemHostAlloc(reinterpret_cast<void**>(&seen), 4, 0));
  Must(cuEventCreate(&produced, 0));
  Must(cuMemsetD32Async(word, 42, 1, producer));
  Must(cuEventRecord(produced, producer));
  if (!faulty) Must(cuStreamWaitEvent(consumer, produced, 0));
  Must(cuMemcpyDtoHAsync(seen, word, 4, consumer));
  Must(cuCtxSynchronize());
  std::printf("%u\n", *seen);
  return 0;
}

// Correct either way: it polls by reading, by copying, by asking and from another stream.
int Poll() {
  const Context context;
  const CUdeviceptr word = NewZero();
  CUstream stream = NewStream();
  unsigned* pinned = nullptr;
  Must(cuMemHostAlloc(reinterpret_cast<void**>(&pinned), 4, 0));
  Must(cuStreamWriteValue32(stream, reinterpret_cast<CUdeviceptr>(pinned), 1, 0));
  while (std::atomic_ref(*pinned) != 1) continue;
  Must(cuMemsetD32Async(word, 2, 1, stream));
  for (unsigned copy = 0; copy != 2;) Must(cuMemcpyDtoH(&copy, word, 4));
  Must(cuMemsetD32Async(word, 3, 1, stream));
  while (cuStreamQuery(stream) == CUDA_ERROR_NOT_READY) continue;
  Must(cuMemsetD32Async(word, 4, 1, stream));
  Must(cuStreamWaitValue32(nullptr, word, 4, CU_STREAM_WAIT_VALUE_EQ));
  return cuStreamSynchronize(nullptr);
}

int WaitForever() {
  const Context context;
  const CUdeviceptr flag = NewZero();
  CUstream first = NewStream();
  CUstream second = NewStream();
  CUevent event = nullptr;
  Must(cuEventCreate(&event, 0));
  Must(cuStreamWaitValue32(first, flag, 5, CU_STREAM_WAIT_VALUE_GEQ));
  Must(cuEventRecord(event, first));
  Must(cuStreamWaitEvent(second, event, 0));
  Must(cuStreamWriteValue32(nullptr, flag, faulty ? 3 : 5, 0));
  Must(cuStreamSynchronize(second));
  return 0;
}

int Crash() {
  const Context context;
  void* function = nullptr;
  Must(cuGetProcAddress("cuStreamGetCtx", &function, 12050, 0, nullptr));
  NewZero();
  return faulty ? raise(SIGKILL) : 0;
}

int AllocateTwo() {
  const Context context;
  const CUmemAllocationProp properties = OnDevice();
  CUmemGenericAllocationHandle first = 0;
  CUmemGenericAllocationHandle second = 0;
  if (!context.ok() || cuMemCreate(&first, kPage, &properties, 0) != CUDA_SUCCESS) return 1;
  const bool made = cuMemCreate(&second, kPage, &properties, 0) == CUDA_SUCCESS;
  if (made) cuMemRelease(second);
  if (made || !faulty) cuMemRelease(first);
  return made ? 0 : 1;
}

// Only the second rank has the fault, and the parent hides how it ended.
int ForkRanks() {
  for (int rank = 0; rank < 2; ++rank) {
    if (fork() != 0) continue;
    {
      const Context context;
      if (context.ok() && cuCtxSynchronize() != CUDA_SUCCESS && faulty && rank == 1) std::abort();
    }
    _exit(0);
  }
  while (wait(nullptr) > 0) continue;
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, int (*)()> programs = {{"leak", Leak},
                                                     {"at-exit", ReleaseAtExit},
                                                     {"unmap", UnmapEarly},
                                                     {"green", DestroyGreenEarly},
                                                     {"unmodelled", CallUnmodelled},
                                                     {"race", ForgetAWait},
                                                     {"poll", Poll},
                                                     {"hang", WaitForever},
                                                     {"crash", Crash},
                                                     {"two", AllocateTwo},
                                                     {"ranks", ForkRanks}};
  if (argc != 3 || !programs.contains(argv[1])) return 2;
  faulty = argv[2] == std::string("faulty");
  return programs.find(argv[1])->second();
}
