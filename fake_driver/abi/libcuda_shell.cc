// The functions of libcuda.so.1. Each release links this same object with a version script of its
// own, which decides what is exported.

#include "cuseam/fake_driver/abi/core.h"
#include "cuseam/fake_driver/base/uninstrumented.h"

// From generate_shell.
extern "C" const int kCuseamRelease;
extern "C" void* const kCuseamAddresses[];

namespace {

using cuseam::StreamMode;

cuseam::model::ILibcuda* core = nullptr;

[[gnu::constructor]] void Attach() {
  core = CUSEAM_UNINSTRUMENTED(CuseamAttachLibcuda(kCuseamRelease, kCuseamAddresses));
}

}  // namespace

// The assembler name gets past the macros with which cuda.h renames these functions.
#define CUSEAM_EXPORT(function, symbol, parameters, body) \
  CUresult function parameters __asm__(symbol);           \
  CUresult function parameters { return CUSEAM_UNINSTRUMENTED(body); }

#define CUSEAM_SHELL_ROW(method, symbol, parameters, arguments) \
  CUSEAM_EXPORT(Legacy##method, symbol, parameters,             \
                core->driver(StreamMode::kLegacy).method arguments)
#define CUSEAM_SHELL_STREAM_ROW(method, symbol, suffix, parameters, arguments) \
  CUSEAM_SHELL_ROW(method, symbol, parameters, arguments)                      \
  CUSEAM_EXPORT(PerThread##method, symbol "_" suffix, parameters,              \
                core->driver(StreamMode::kPerThread).method arguments)

#define CUSEAM_ROW(method, name, version, symbol, ...) \
  CUSEAM_SHELL_ROW(method, #symbol, __VA_ARGS__)
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, ...) \
  CUSEAM_SHELL_STREAM_ROW(method, #symbol, #suffix, __VA_ARGS__)
#include "cuseam/fake_driver/model/all_entry_points.inc"

CUSEAM_EXPORT(GetProcAddress, "cuGetProcAddress",
              (const char* name, void** function, int version, cuuint64_t flags),
              core->GetProcAddress(name, function, version, flags))

CUSEAM_EXPORT(GetProcAddressV2, "cuGetProcAddress_v2",
              (const char* name, void** function, int version, cuuint64_t flags,
               CUdriverProcAddressQueryResult* status),
              core->GetProcAddressV2(name, function, version, flags, status))

CUSEAM_EXPORT(GetExportTable, "cuGetExportTable", (),
              core->RefuseExportTable(__builtin_return_address(0)))

// What generate_shell makes every other export call.
extern "C" int CuseamCallUnlisted(const char* symbol) {
  return CUSEAM_UNINSTRUMENTED(core->driver(StreamMode::kLegacy).Unlisted(symbol));
}
