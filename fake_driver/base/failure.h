// How the model fails a call. The dispatcher turns the exception into the call's result.
#ifndef CUSEAM_FAKE_DRIVER_BASE_FAILURE_H_
#define CUSEAM_FAKE_DRIVER_BASE_FAILURE_H_

#include <cstdint>
#include <new>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::model {

struct Failure {
  CUresult code = CUDA_SUCCESS;
  std::string reason;  // A clause in the caller's terms: "the range is already mapped".
};

[[noreturn]] inline void Fail(CUresult code, std::string reason) {
  throw Failure{code, std::move(reason)};
}

// Cold, so that the string is made here and not at each check.
[[noreturn, gnu::cold]] inline void Fail(CUresult code, const char* reason) {
  throw Failure{code, reason};
}

// The reason is a literal, so that a call which succeeds pays nothing. Give Fail one with figures.
inline void Require(bool holds, CUresult otherwise, const char* reason) {
  if (!holds) Fail(otherwise, reason);
}

inline void Require(bool holds, const char* reason) {
  Require(holds, CUDA_ERROR_INVALID_VALUE, reason);
}

inline void RequireOutput(const void* output) {
  Require(output != nullptr, "the pointer for a result is null");
}

inline void RequireNoFlags(unsigned long long flags) { Require(flags == 0, "the flags must be 0"); }

// What `body` throws, if anything.
template <class Body>
std::optional<Failure> Attempt(Body body) {
  try {
    body();
    return std::nullopt;
  } catch (Failure& failure) {
    return std::move(failure);
  } catch (const std::bad_alloc&) {
    return Failure{CUDA_ERROR_OUT_OF_MEMORY, "no host memory"};  // Too short to need any.
  } catch (const std::system_error& error) {
    return Failure{CUDA_ERROR_OPERATING_SYSTEM, error.what()};
  } catch (const std::exception& error) {
    return Failure{CUDA_ERROR_UNKNOWN, error.what()};
  }
}

// The result of `body`, or of what it throws.
template <class Body>
CUresult Guarded(Body body) {
  CUresult result = CUDA_SUCCESS;
  const std::optional<Failure> failure = Attempt([&] { result = body(); });
  return failure ? failure->code : result;
}

// For outputs that a caller may leave null.
template <class T, class Value>
void SetIfWanted(T* output, const Value& value) {
  if (output != nullptr) *output = value;
}

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_BASE_FAILURE_H_
