#include "cuseam/driver/result.h"

#include <ostream>

namespace cuseam {

std::ostream& operator<<(std::ostream& out, const Error& error) { return out << error.message; }

bool IsUnavailable(const Error& error) {
  using enum ErrorKind;
  return error.kind == kDriverTooOld || error.kind == kMissingEntryPoint ||
         error.kind == kDeviceLacksFeature || error.kind == kNoLibrary ||
         error.kind == kStubLibrary || error.kind == kNoDevice;
}

tl::unexpected<Error> BadArgument(std::string message) {
  return tl::unexpected(Error{.kind = ErrorKind::kBadArgument,
                              .code = CUDA_ERROR_INVALID_VALUE,
                              .message = std::move(message)});
}

DriverException::DriverException(Error error)
    : std::runtime_error(error.message), error_(std::move(error)) {}

}  // namespace cuseam
