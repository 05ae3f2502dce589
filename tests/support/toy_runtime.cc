// The lookup functions of a CUDA runtime of version TOY_RUNTIME_VERSION, over whichever
// libcuda.so.1 is loaded. Like the real ones, the unversioned lookup asks for the runtime's own
// version.

#include <dlfcn.h>

namespace {

int LookUp(const char* name, void** function, int version, unsigned long long flags, int* status) {
  constexpr int kInsufficientDriver = 35;
  void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  void* look_up = driver != nullptr ? dlsym(driver, "cuGetProcAddress_v2") : nullptr;
  if (look_up == nullptr) return kInsufficientDriver;
  return reinterpret_cast<decltype(&LookUp)>(look_up)(name, function, version, flags, status);
}

}  // namespace

extern "C" int cudaRuntimeGetVersion(int* version) {
  *version = TOY_RUNTIME_VERSION;
  return 0;
}

extern "C" int cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                       int* status) {
  return LookUp(name, function, TOY_RUNTIME_VERSION, flags, status);
}

#if TOY_RUNTIME_VERSION >= 12050
extern "C" int cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                                unsigned long long flags, int* status) {
  return LookUp(name, function, static_cast<int>(version), flags, status);
}
#endif
