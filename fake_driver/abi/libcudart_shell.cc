// The functions of libcudart.so.CUSEAM_SHELL_MAJOR. Each release links this same object with a
// version script of its own, which decides what is exported.

#include "cuseam/fake_driver/abi/core.h"
#include "cuseam/fake_driver/base/uninstrumented.h"
#include "cuseam/fake_driver/runtime/dispatcher.h"

// From generate_shell.
extern "C" const int kCuseamRelease;

namespace cuseam::runtime {
namespace {

IRuntime* core = nullptr;

[[gnu::constructor]] void Attach() {
  core = CUSEAM_UNINSTRUMENTED(CuseamAttachLibcudart(kCuseamRelease));
}

}  // namespace

#define CUSEAM_EXPORT(Result, function, symbol, parameters, body) \
  Result function parameters __asm__(symbol);                     \
  Result function parameters { return CUSEAM_UNINSTRUMENTED(body); }

#define CUSEAM_WITH(...) __VA_OPT__(, ) __VA_ARGS__
#define CUSEAM_IN_MODE(mode, function, symbol, method, parameters, arguments) \
  CUSEAM_EXPORT(CUresult, function, symbol, parameters,                       \
                core->method(StreamMode::mode CUSEAM_WITH arguments))

// The version script drops the suffixes that a function does not have.
#define CUSEAM_RUNTIME_ROW(symbol, function, parameters, arguments)                          \
  CUSEAM_IN_MODE(kLegacy, symbol, #symbol, symbol, parameters, arguments)                    \
  CUSEAM_IN_MODE(kPerThread, symbol##Stream, #symbol "_ptsz", symbol, parameters, arguments) \
  [[gnu::alias(#symbol "_ptsz")]] CUresult symbol##Sync parameters __asm__(#symbol "_ptds");
#define CUSEAM_RUNTIME_MAJOR CUSEAM_SHELL_MAJOR
#include "cuseam/fake_driver/runtime/entry_points.inc"

CUSEAM_EXPORT(CUresult, GetLastError, "cudaGetLastError", (), core->GetLastError())
CUSEAM_EXPORT(CUresult, PeekAtLastError, "cudaPeekAtLastError", (), core->PeekAtLastError())
CUSEAM_EXPORT(const char*, ErrorName, "cudaGetErrorName", (CUresult error), core->ErrorName(error))
CUSEAM_EXPORT(const char*, ErrorString, "cudaGetErrorString", (CUresult error),
              core->ErrorString(error))

// The C++ header makes a format for each type, with no device in sight.
CUSEAM_EXPORT(ChannelFormat, CreateChannelFormat, "cudaCreateChannelDesc",
              (int x, int y, int z, int w, unsigned kind), (ChannelFormat{{x, y, z, w}, kind}))

// nvcc's hooks, from the toolkit's crt/host_runtime.h and crt/device_functions.h. The parameters
// that are left off the ends are of no use here.
CUSEAM_EXPORT(Binary*, RegisterBinary, "__cudaRegisterFatBinary", (const void* wrapper),
              core->RegisterBinary(wrapper))
CUSEAM_EXPORT(void, EndBinary, "__cudaRegisterFatBinaryEnd", (), void())
CUSEAM_EXPORT(void, UnregisterBinary, "__cudaUnregisterFatBinary", (Binary * binary),
              core->UnregisterBinary(binary))
CUSEAM_EXPORT(void, RegisterKernel, "__cudaRegisterFunction",
              (Binary * binary, const void* host, char*, const char* name),
              core->RegisterKernel(binary, host, name))
CUSEAM_EXPORT(void, RegisterVariable, "__cudaRegisterVar",
              (Binary * binary, const void* host, char*, const char* name),
              core->RegisterVariable(binary, host, name))
CUSEAM_EXPORT(void, RegisterManaged, "__cudaRegisterManagedVar",
              (Binary * binary, CUdeviceptr* pointer, char*, const char* name),
              core->RegisterManaged(binary, pointer, name))
CUSEAM_EXPORT(void, RegisterHostVariable, "__cudaRegisterHostVar", (), void())
CUSEAM_EXPORT(void, RegisterUnifiedTable, "__cudaRegisterUnifiedTable", (), void())
CUSEAM_EXPORT(char, InitModule, "__cudaInitModule", (Binary * binary),
              core->SetManagedPointers(binary) == CUDA_SUCCESS)
// Its caller keeps the handle for good and ignores a failure, so all is left to the launch.
CUSEAM_EXPORT(CUresult, GetKernel, "__cudaGetKernel", (const void** handle, const void* kernel),
              (*handle = kernel, CUDA_SUCCESS))
CUSEAM_EXPORT(CUresult, Launch, "__cudaLaunchKernel",
              (const void* kernel, Extent grid, Extent block, void** arguments, size_t shared,
               CUstream stream),
              cudaLaunchKernel(kernel, grid, block, arguments, shared, stream))
CUSEAM_EXPORT(CUresult, LaunchPerThread, "__cudaLaunchKernel_ptsz",
              (const void* kernel, Extent grid, Extent block, void** arguments, size_t shared,
               CUstream stream),
              cudaLaunchKernelStream(kernel, grid, block, arguments, shared, stream))
CUSEAM_EXPORT(CUresult, Push, "__cudaPushCallConfiguration",
              (Extent grid, Extent block, size_t shared, CUstream stream),
              core->PushConfiguration({grid, block, shared, stream}))
CUSEAM_EXPORT(CUresult, Pop, "__cudaPopCallConfiguration",
              (Extent * grid, Extent* block, size_t* shared, CUstream* stream),
              core->PopConfiguration(grid, block, shared, stream))

}  // namespace cuseam::runtime

// What generate_shell makes every other export call.
extern "C" int CuseamCallUnlisted(const char* symbol) {
  return CUSEAM_UNINSTRUMENTED(cuseam::runtime::core->Unlisted(symbol));
}
