// How the model fails a call. The dispatcher turns the exception into the call's result.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_FAILURE_H_
#define CUSEAM_FAKE_DRIVER_MODEL_FAILURE_H_

#include <cstdint>
#include <new>
#include <string>
#include <system_error>
#include <utility>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::model {

struct Failure {
  CUresult code = CUDA_SUCCESS;
  std::string reason;  // A clause in the caller's terms: "the range is already mapped".
};

[[noreturn]] inline void Fail(CUresult code, std::string reason = "") {
  throw Failure{code, std::move(reason)};
}

inline void Require(bool holds, CUresult otherwise, const char* reason) {
  if (!holds) Fail(otherwise, reason);
}

inline void Require(bool holds, const char* reason) {
  Require(holds, CUDA_ERROR_INVALID_VALUE, reason);
}

inline void Require(bool holds, CUresult otherwise = CUDA_ERROR_INVALID_VALUE) {
  if (!holds) Fail(otherwise);
}

// The result of `body`, or of what it throws.
template <class Body>
CUresult Guarded(Body body) {
  try {
    return body();
  } catch (const Failure& failure) {
    return failure.code;
  } catch (const std::bad_alloc&) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  } catch (const std::system_error&) {
    return CUDA_ERROR_OPERATING_SYSTEM;
  } catch (const std::exception&) {
    return CUDA_ERROR_UNKNOWN;
  }
}

// For outputs that a caller may leave null.
template <class T, class Value>
void SetIfWanted(T* output, const Value& value) {
  if (output != nullptr) *output = value;
}

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_FAILURE_H_
