#include "cuseam/driver/real_nvml.h"

#include <type_traits>

#include "cuseam/driver/shared_library.h"

namespace cuseam {

RealNvml::RealNvml(const std::string& path)
    : library_(internal::LoadLibrary(
          path, "NVML comes with the driver; a container needs the 'utility' capability.")) {
  if (!library_) return;
  for (std::size_t i = 0; i < kNvmlEntryPointCount; ++i) {
    functions_[i] = internal::FindSymbol(*library_, kNvmlEntryPoints[i].symbol);
  }
  error_string_ = internal::FindFunction<const char*(nvmlReturn_t)>(*library_, "nvmlErrorString");
}

Result<> RealNvml::Supports(NvmlEntryPoint entry) const {
  CUSEAM_RETURN_IF_ERROR(library_);
  if (functions_[static_cast<std::size_t>(entry)] != nullptr) return {};
  return tl::unexpected(UnavailableError(entry));
}

const char* RealNvml::ErrorString(nvmlReturn_t code) const {
  if (const char* text = error_string_ != nullptr ? error_string_(code) : nullptr) return text;
  return code == NVML_ERROR_LIBRARY_NOT_FOUND ? "NVML Shared Library Not Found" : "Unknown Error";
}

#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments)                  \
  nvmlReturn_t RealNvml::method parameters {                                                  \
    void* function = functions_[static_cast<std::size_t>(NvmlEntryPoint::k##method)];         \
    if (function == nullptr) {                                                                \
      return library_ ? NVML_ERROR_FUNCTION_NOT_FOUND : NVML_ERROR_LIBRARY_NOT_FOUND;         \
    }                                                                                         \
    return reinterpret_cast<std::add_pointer_t<nvmlReturn_t parameters>>(function) arguments; \
  }
#include "cuseam/driver/nvml_entry_points.inc"

}  // namespace cuseam
