// usage: client STEP...
//
// Takes each step, and prints its result. "--" runs the rest of the arguments as a command, while
// this process keeps what it has.

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <functional>
#include <map>
#include <string>

#include <cuda.h>

namespace {

template <class... Arguments>
int CallIn(const char* library, const char* symbol, Arguments... arguments) {
  void* loaded = dlopen(library, RTLD_NOW);
  if (loaded == nullptr) return -1;
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(loaded, symbol))(arguments...);
}

int Retain() {
  CUcontext context = nullptr;
  cuInit(0);
  return cuDevicePrimaryCtxRetain(&context, 0);
}

// The device that the runtime settles on, or its error.
int UseRuntime() {
  int device = -1;
  const int error = CallIn("libcudart.so.12", "cudaFree", static_cast<void*>(nullptr));
  CallIn("libcudart.so.12", "cudaGetDevice", &device);
  return error != 0 ? error : device;
}

int Take(const std::string& step) {
  const std::map<std::string, std::function<int()>> steps = {
      {"init", [] { return cuInit(0); }},
      {"retain", Retain},
      {"runtime", UseRuntime},
      {"set-device", [] { return CallIn("libcudart.so.12", "cudaSetDevice", 0); }},
      {"nvml", [] { return CallIn("libnvidia-ml.so.1", "nvmlInit_v2"); }}};
  const auto known = steps.find(step);
  return known != steps.end() ? known->second() : dlopen(step.c_str(), RTLD_NOW) != nullptr;
}

}  // namespace

int main(int /*argc*/, char** argv) {
  for (++argv; *argv != nullptr && std::string(*argv) != "--"; ++argv)
    std::printf("%d ", Take(*argv));
  if (*argv == nullptr) return 0;
  std::fflush(stdout);
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, argv[1], nullptr, nullptr, argv + 1, environ) != 0) return 127;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
