// Result<T> and Error: how code above the seam reports failure.
#ifndef CUSEAM_DRIVER_RESULT_H_
#define CUSEAM_DRIVER_RESULT_H_

#include <iosfwd>
#include <stdexcept>
#include <string>
#include <utility>

#include <tl/expected.hpp>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam {

// What a caller can do about a failure. Later releases may add kinds.
enum class ErrorKind {
  kCallFailed,  // None of those below: see Error::code.
  kBadArgument,
  kDriverTooOld,       // See Error::needed_version.
  kMissingEntryPoint,  // The library lacks it, and its version does not explain why.
  kDeviceLacksFeature,
  kNoLibrary,
  kStubLibrary,
  kNoDevice,
  kSystemNotReady,      // 802
  kDriverMismatch,      // 803
  kCompatNotSupported,  // 804
  kUsedAfterFork,
  kProcessExiting,
  kTimedOut,
  kPeerFailed,  // Another rank failed, or is gone.
};

struct Error {
  ErrorKind kind = ErrorKind::kCallFailed;
  CUresult code = CUDA_ERROR_UNKNOWN;
  std::string message;      // For people: the cause and, where there is one, the cure.
  std::string entry_point;  // "cuMemAlloc". Empty when no call failed.
  int needed_version = 0;   // Set for kDriverTooOld.
  int actual_version = 0;   // 0 when no driver was loaded.
};

std::ostream& operator<<(std::ostream& out, const Error& error);

// Whether the machine lacks what was asked for: a driver, a new enough one, a GPU or a feature.
bool IsUnavailable(const Error& error);

template <class T = void>
using Result = tl::expected<T, Error>;

// `return BadArgument("...")` fails a function that returns any Result.
tl::unexpected<Error> BadArgument(std::string message);

// Thrown by ValueOrThrow and CUSEAM_CALL_OR_THROW, and by nothing else.
class DriverException : public std::runtime_error {
 public:
  explicit DriverException(Error error);
  const Error& error() const noexcept { return error_; }

 private:
  Error error_;
};

template <class T>
T ValueOrThrow(Result<T> result) {
  if (!result) throw DriverException(std::move(result).error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

}  // namespace cuseam

// Returns the error of a failed Result from the enclosing function.
#define CUSEAM_RETURN_IF_ERROR(...)                                    \
  do {                                                                 \
    if (const auto& cuseam_result = (__VA_ARGS__); !cuseam_result) {   \
      return ::tl::unexpected<::cuseam::Error>(cuseam_result.error()); \
    }                                                                  \
  } while (false)

// CUSEAM_ASSIGN_OR_RETURN(auto stream, CreateStream(driver));
#define CUSEAM_ASSIGN_OR_RETURN(target, ...) \
  CUSEAM_INTERNAL_ASSIGN(CUSEAM_INTERNAL_JOIN(cuseam_result_, __COUNTER__), target, __VA_ARGS__)

#define CUSEAM_INTERNAL_JOIN(left, right) CUSEAM_INTERNAL_PASTE(left, right)
#define CUSEAM_INTERNAL_PASTE(left, right) left##right
#define CUSEAM_INTERNAL_ASSIGN(result, target, ...)                                 \
  auto result = (__VA_ARGS__);                                                      \
  if (!result) return ::tl::unexpected<::cuseam::Error>(std::move(result).error()); \
  target = *std::move(result)

#endif  // CUSEAM_DRIVER_RESULT_H_
