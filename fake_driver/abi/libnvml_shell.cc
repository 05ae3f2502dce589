// The functions of libnvidia-ml.so.1, linked for each release as those of libcuda_shell.cc are.

#include "cuseam/fake_driver/abi/core.h"
#include "cuseam/fake_driver/base/uninstrumented.h"

extern "C" const int kCuseamRelease;

namespace {

cuseam::nvml::IAllEntryPoints* core = nullptr;

[[gnu::constructor]] void Attach() {
  core = CUSEAM_UNINSTRUMENTED(CuseamAttachLibnvml(kCuseamRelease));
}

}  // namespace

#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments) \
  nvmlReturn_t Export##method parameters __asm__(#symbol);                   \
  nvmlReturn_t Export##method parameters { return CUSEAM_UNINSTRUMENTED(core->method arguments); }
#include "cuseam/fake_driver/nvml/all_entry_points.inc"

const char* nvmlErrorString(nvmlReturn_t result) { return core->ErrorString(result); }

extern "C" int CuseamCallUnlisted(const char* symbol) {
  return CUSEAM_UNINSTRUMENTED(core->Unlisted(symbol));
}
