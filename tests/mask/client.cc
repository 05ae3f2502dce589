// A program that knows nothing of cuseam. `client SCENE` prints what it sees of its driver.

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

#include <cuda.h>

#include "cuseam/tests/runtime/kernels.h"

void LaunchFromPtx();
void LaunchWithLargeParameters();

namespace {

#define SHOW(call) std::printf("%s: %d\n", #call, static_cast<int>(call))

void* Driver() { return dlopen("libcuda.so.1", RTLD_NOW); }

// -1 if the library lacks it.
template <class... Arguments>
int Call(void* library, const char* name, Arguments... arguments) {
  void* function = dlsym(library, name);
  return function != nullptr ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : -1;
}

bool UsePrimary() {
  CUcontext context = nullptr;
  return cuInit(0) == CUDA_SUCCESS && cuDevicePrimaryCtxRetain(&context, 0) == CUDA_SUCCESS &&
         cuCtxSetCurrent(context) == CUDA_SUCCESS;
}

std::string Ptx(const std::string& version) {
  return ".version " + version +
         "\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n";
}

void ShowSymbols() {
  for (const char* name : {"cuMulticastCreate", "cuGreenCtxCreate", "cuStreamGetDevice"}) {
    const bool is_found = dlsym(Driver(), name) != nullptr;
    const char* error = dlerror();
    const bool is_named =
        error != nullptr && std::strstr(error, (std::string("undefined symbol: ") + name).c_str());
    std::printf("%s: found %d, error %d, named %d, default %d, next %d\n", name, int{is_found},
                int{error != nullptr}, int{is_named}, int{dlsym(RTLD_DEFAULT, name) != nullptr},
                int{dlsym(RTLD_NEXT, name) != nullptr});
  }
}

void ShowImages() {
  for (const char* version : {"7.4", "8.0", "8.3", "8.7", "8.8"}) {
    const std::string ptx = Ptx(version);
    char log[256] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void* values[] = {log, reinterpret_cast<void*>(sizeof log)};
    CUmodule module = nullptr;
    std::printf("PTX %s\n", version);
    SHOW(cuModuleLoadDataEx(&module, ptx.c_str(), 2, options, values));
    SHOW(log[0] != '\0');

    void* library = nullptr;
    void* kernel = nullptr;
    SHOW(Call(Driver(), "cuLibraryLoadData", &library, ptx.c_str(), nullptr, nullptr, 0U, nullptr,
              nullptr, 0U));
    SHOW(Call(Driver(), "cuLibraryGetKernel", &kernel, library, "k"));
    int blocks = 0;
    if (kernel != nullptr)
      SHOW(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, static_cast<CUfunction>(kernel), 32,
                                                       0));
    SHOW(Call(Driver(), "cuLibraryUnload", library));

    // What the real linker makes bears the real driver's version.
    CUlinkState linker = nullptr;
    void* cubin = nullptr;
    std::size_t size = 0;
    cuLinkCreate(0, nullptr, nullptr, &linker);
    const CUresult added = cuLinkAddData(linker, CU_JIT_INPUT_PTX, const_cast<char*>(ptx.c_str()),
                                         ptx.size() + 1, "k", 0, nullptr, nullptr);
    SHOW(added);
    if (added == CUDA_SUCCESS && cuLinkComplete(linker, &cubin, &size) == CUDA_SUCCESS)
      SHOW(cuModuleLoadData(&module, cubin));
    cuLinkDestroy(linker);
  }
}

void ShowLargeParameters() {
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  char bytes[8192] = {};
  void* arguments[] = {bytes};
  SHOW(cuModuleLoad(&module, "tests/mask/large_kernel.fatbin"));
  if (module != nullptr && cuModuleGetFunction(&kernel, module, "large") == CUDA_SUCCESS)
    SHOW(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
}

// Numbers, since the oldest headers that this is built with lack the names.
void ShowDatedArguments() {
  int answer = 0;
  for (const int attribute : {118, 120, 128, 132, 134, 138, 143})
    SHOW(Call(Driver(), "cuDeviceGetAttribute", &answer, attribute, 0));
  int value = 0;
  const char* name = nullptr;
  for (const int error : {2, 914, 916}) SHOW(Call(Driver(), "cuGetErrorName", error, &name));
  SHOW(Call(Driver(), "cuModuleGetLoadingMode", &value));
  SHOW(value);
  constexpr unsigned kSyncMemops = 0x80;
  SHOW(cuDevicePrimaryCtxSetFlags(0, kSyncMemops));
}

int ShowDriver() {
  int version = 0;
  SHOW(cuDriverGetVersion(&version));
  SHOW(version);
  ShowSymbols();
  if (!UsePrimary()) return 1;
  ShowImages();
  ShowLargeParameters();
  ShowDatedArguments();
  return 0;
}

int ShowNvml() {
  void* nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  int version = 0;
  char text[80] = "";
  SHOW(Call(nvml, "nvmlInit_v2"));
  SHOW(Call(nvml, "nvmlSystemGetCudaDriverVersion_v2", &version));
  SHOW(version);
  for (const char* name : {"nvmlSystemGetDriverVersion", "nvmlSystemGetNVMLVersion"}) {
    SHOW(Call(nvml, name, text, unsigned{sizeof text}));
    std::puts(text);
  }
  SHOW(dlsym(nvml, "nvmlDeviceGetGpuFabricInfoV") != nullptr);
  return 0;
}

int ShowRuntime() {
  int number = 0;
  SHOW(cudaDriverGetVersion(&number));
  SHOW(number);
  SHOW(cudaGetDeviceCount(&number));
  SHOW(cudaGetLastError());
  for (const char* name : {"cuStreamGetCtx", "cuGreenCtxCreate", "cuInit"}) {
    for (const unsigned version : {12000, 12050, 13010}) {
      void* function = nullptr;
      int status = -1;
      SHOW(Call(RTLD_DEFAULT, "cudaGetDriverEntryPointByVersion", name, &function, version, 0ULL,
                &status));
      SHOW(status);
      SHOW(function != nullptr && function == dlsym(Driver(), name));
      SHOW(cudaGetLastError());
    }
  }
  SHOW(Call(RTLD_DEFAULT, "cudaStreamGetDevice", nullptr, &number));
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetLastError());
  constexpr int kMulticastSupported = 132;
  SHOW(Call(RTLD_DEFAULT, "cudaDeviceGetAttribute", &number, kMulticastSupported, 0));
  SHOW(cudaGetLastError());

  unsigned* words = nullptr;
  unsigned word = 0;
  if (cudaMalloc(reinterpret_cast<void**>(&words), sizeof word) != cudaSuccess) return 0;
  cudaMemset(words, 0, sizeof word);
  cuseam::test::LaunchAdd(1, 1, 0, nullptr, words, 7);
  SHOW(cudaGetLastError());
  SHOW(cudaMemcpy(&word, words, sizeof word, cudaMemcpyDeviceToHost));
  SHOW(word);
  LaunchFromPtx();
  SHOW(cudaGetLastError());
  LaunchWithLargeParameters();
  SHOW(cudaGetLastError());
  SHOW(cudaFree(words));
  return 0;
}

// Leaves a stream and 512 bytes. The rest is released, across the two libraries or with a context.
int Leak() {
  CUcontext own = nullptr;
  CUdeviceptr address = 0;
  cudaStream_t stream = nullptr;
  void* memory = nullptr;
  cuInit(0);
  Call(Driver(), "cuCtxCreate_v2", &own, 0U, 0);
  cuMemAlloc(&address, 64);
  cuCtxDestroy(own);
  cudaMalloc(&memory, 128);
  cudaDeviceReset();
  cudaMalloc(&memory, 256);
  cuMemFree(reinterpret_cast<CUdeviceptr>(memory));
  cudaMalloc(&memory, 512);
  return cuStreamCreate(&stream, 0);
}

// If its second allocation fails, it forgets the first.
int Allocate() {
  void* first = nullptr;
  void* second = nullptr;
  if (cudaMalloc(&first, 256) != cudaSuccess) return 1;
  if (cudaMalloc(&second, 256) != cudaSuccess) {
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    return 1;
  }
  cudaFree(first);
  cudaFree(second);
  return 0;
}

int Load(const char* path) {
  void* library = dlopen(path, RTLD_NOW);
  if (library == nullptr) std::puts(dlerror());
  return library != nullptr ? std::max(Call(library, "Describe", false), 0) : 1;
}

// Prints the microseconds of queueing one, from the fastest of many batches that fit in the queue.
template <class Launch>
int TimeLaunches(Launch launch) {
  constexpr int kBatch = 200;
  std::chrono::duration<double, std::micro> best = std::chrono::hours(1);
  for (int batch = 0; batch < 500; ++batch) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < kBatch; ++i) launch();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    if (cuCtxSynchronize() != CUDA_SUCCESS) return 1;
  }
  std::printf("%.4f\n", best.count() / kBatch);
  return 0;
}

int TimeDriverLaunch() {
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  if (!UsePrimary() || cuModuleLoadData(&module, Ptx("7.4").c_str()) != CUDA_SUCCESS ||
      cuModuleGetFunction(&kernel, module, "k") != CUDA_SUCCESS) {
    return 1;
  }
  return TimeLaunches([&] {
    if (cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr) != CUDA_SUCCESS)
      std::exit(1);
  });
}

int TimeRuntimeLaunch() {
  unsigned* word = nullptr;
  if (cudaMalloc(reinterpret_cast<void**>(&word), sizeof *word) != cudaSuccess) return 1;
  return TimeLaunches([&] { cuseam::test::LaunchAdd(1, 1, 0, nullptr, word, 1); }) |
         cudaGetLastError();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 3 && std::strcmp(argv[1], "load") == 0) return Load(argv[2]);
  const std::map<std::string, int (*)()> scenes = {
      {"driver", ShowDriver},
      {"nvml", ShowNvml},
      {"runtime", ShowRuntime},
      {"all", [] { return ShowNvml() | ShowRuntime() | ShowDriver(); }},
      {"leak", Leak},
      {"allocate", Allocate},
      {"time_driver_launch", TimeDriverLaunch},
      {"time_runtime_launch", TimeRuntimeLaunch}};
  return argc == 2 && scenes.contains(argv[1]) ? scenes.at(argv[1])() : 2;
}
