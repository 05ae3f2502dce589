// Programs that find the driver's functions at run time, and fail on some releases.
//
//   lookups NAME

#include <dlfcn.h>

#include <cstdio>
#include <cstring>
#include <initializer_list>

#include <cuda.h>

namespace {

int version = 0;

template <class Function = void (*)()>
Function LookUp(const char* name) {
  void* function = nullptr;
  cuGetProcAddress(name, &function, version, CU_GET_PROC_ADDRESS_DEFAULT, nullptr);
  return reinterpret_cast<Function>(function);
}

// As NVIDIA's libraries do when they load. The last of these came in 12.8.
void LookUpEverything() {
  for (const char* name : {"cuMemAlloc", "cuGreenCtxCreate", "cuStreamGetDevice", "cuMemFree",
                           "cuCheckpointProcessLock", "cuCheckpointProcessUnlock"}) {
    LookUp(name);
  }
}

CUstream NewStream() {
  CUcontext context = nullptr;
  CUstream stream = nullptr;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  cuStreamCreate(&stream, 0);
  return stream;
}

int FailForAnotherReason() {
  LookUpEverything();
  NewStream();
  if (version >= 12080) return 0;
  std::puts("the licence has expired");
  return 1;
}

int CallOneOfEverything() {
  LookUpEverything();
  const auto get_device = LookUp<CUresult (*)(CUstream, CUdevice*)>("cuStreamGetDevice");
  CUdevice device = 0;
  return get_device(NewStream(), &device);
}

// From 12.5 the lookup gives cuStreamGetCtx_v2, which writes through a third argument.
int CallAnotherRevision() {
  const auto get_context = LookUp<CUresult (*)(CUstream, CUcontext*, long)>("cuStreamGetCtx");
  constexpr long kLeftInARegister = 8;
  CUcontext context = nullptr;
  return get_context(NewStream(), &context, kLeftInARegister);
}

// It can do without the function, and fails for a reason of its own.
int ProbeAndFail() {
  NewStream();
  LookUp("cuStreamGetDevice");
  std::puts("no settings");
  return 1;
}

int GiveUpAfterDlsym() {
  return dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGreenCtxCreate") != nullptr ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  const struct {
    const char* name;
    int (*run)();
  } programs[] = {{"unrelated", FailForAnotherReason},
                  {"one-of-many", CallOneOfEverything},
                  {"revision", CallAnotherRevision},
                  {"probe", ProbeAndFail},
                  {"dlsym", GiveUpAfterDlsym}};
  cuDriverGetVersion(&version);
  for (const auto& [name, run] : programs) {
    if (argc == 2 && std::strcmp(argv[1], name) == 0) return run();
  }
  return 2;
}
