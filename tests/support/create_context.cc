// The smallest useful client. Prints how many microseconds it took to load the driver and get a
// context. It loads the library itself, so that the time includes that.

#include <dlfcn.h>

#include <chrono>
#include <cstdio>

#include <cuda.h>

int main(int argc, char** argv) {
  const auto start = std::chrono::steady_clock::now();
  void* library = dlopen(argc > 1 ? argv[1] : "libcuda.so.1", RTLD_NOW);
  if (library == nullptr) {
    std::fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  const auto call = [&]<class... Arguments>(const char* name, Arguments... arguments) {
    void* function = dlsym(library, name);
    const CUresult result =
        function == nullptr ? CUDA_ERROR_NOT_FOUND
                            : reinterpret_cast<CUresult (*)(Arguments...)>(function)(arguments...);
    if (result != CUDA_SUCCESS)
      std::fprintf(stderr, "%s gave %d\n", function ? name : dlerror(), result);
    return result == CUDA_SUCCESS;
  };
  CUcontext context = nullptr;
  if (!call("cuInit", 0U) || !call("cuDevicePrimaryCtxRetain", &context, CUdevice{0}) ||
      !call("cuCtxSetCurrent", context)) {
    return 1;
  }
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  std::printf("%.0f\n", taken.count());
}
