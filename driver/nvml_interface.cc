#include "cuseam/driver/nvml_interface.h"

#include <string>

#include "cuseam/driver/version.h"

namespace cuseam {

Error UnavailableError(NvmlEntryPoint entry) {
  const NvmlEntryPointInfo& info = InfoOf(entry);
  return {.kind = ErrorKind::kMissingEntryPoint,
          .code = CUDA_ERROR_NOT_SUPPORTED,
          .message = info.symbol + (" is missing from this NVML; that of driver " +
                                    FormatVersion(info.first_driver) + " has it"),
          .entry_point = info.symbol,
          .needed_version = info.first_driver};
}

INvml::~INvml() = default;

Result<> ForwardingNvml::Supports(NvmlEntryPoint entry) const { return target_.Supports(entry); }

const char* ForwardingNvml::ErrorString(nvmlReturn_t code) const {
  return target_.ErrorString(code);
}

#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments) \
  nvmlReturn_t ForwardingNvml::method parameters { return target_.method arguments; }
#include "cuseam/driver/nvml_entry_points.inc"

}  // namespace cuseam
