// How NCCL's stand-in fails a call.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_REFUSAL_H_
#define CUSEAM_FAKE_DRIVER_NCCL_REFUSAL_H_

#include <optional>
#include <string>
#include <utility>

#include "cuseam/driver/result_codes.h"
#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/nccl/types.h"

namespace cuseam::nccl {

struct Refusal {
  ncclResult_t code;
  std::string reason;
};

[[noreturn]] inline void Refuse(ncclResult_t code, std::string reason) {
  throw Refusal{code, std::move(reason)};
}

inline void Require(bool holds, ncclResult_t otherwise, const char* reason) {
  if (!holds) Refuse(otherwise, reason);
}

inline void Require(bool holds, const char* reason) { Require(holds, ncclInvalidArgument, reason); }

inline void RequireOutput(const void* output) {
  Require(output != nullptr, "the pointer for a result is null");
}

// What `body` throws, if anything. The driver's failures become NCCL's.
template <class Body>
std::optional<Refusal> Attempt(Body body) {
  try {
    const std::optional<model::Failure> failure = model::Attempt(body);
    if (!failure) return std::nullopt;
    return Refusal{
        failure->code == CUDA_ERROR_OPERATING_SYSTEM ? ncclSystemError : ncclUnhandledCudaError,
        "the driver gave " + ResultName(failure->code) + ": " + failure->reason};
  } catch (Refusal& refusal) {
    return std::move(refusal);
  }
}

inline std::string NameOfRank(int rank) { return "rank " + std::to_string(rank); }

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_REFUSAL_H_
