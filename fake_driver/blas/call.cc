#include "cuseam/fake_driver/blas/call.h"

#include "cuseam/fake_driver/base/uninstrumented.h"
#include "cuseam/fake_driver/libraries/host.h"

namespace cuseam::blas {
namespace {

struct StatusText {
  Status status;
  const char* name;
  const char* meaning;
};

constexpr StatusText kStatusTexts[] = {
    {Status::kSuccess, "CUBLAS_STATUS_SUCCESS", "success"},
    {Status::kNotInitialized, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
    {Status::kAllocFailed, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
    {Status::kInvalidValue, "CUBLAS_STATUS_INVALID_VALUE",
     "an unsupported value or parameter was passed to the function"},
    {Status::kArchMismatch, "CUBLAS_STATUS_ARCH_MISMATCH",
     "the function requires an architectural feature absent from the device"},
    {Status::kMappingError, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
    {Status::kExecutionFailed, "CUBLAS_STATUS_EXECUTION_FAILED",
     "the function failed to launch on the GPU"},
    {Status::kInternalError, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"},
    {Status::kNotSupported, "CUBLAS_STATUS_NOT_SUPPORTED",
     "the requested functionality is not supported"},
    {Status::kLicenseError, "CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"},
};

StatusText TextOf(Status status) {
  for (const StatusText& text : kStatusTexts) {
    if (text.status == status) return text;
  }
  return {status, "unrecognized status", "unrecognized status"};
}

}  // namespace

void Call::NotModelled(const std::string& feature) const {
  libraries::TellNotModelled(name + (" with " + feature));
  Refuse(Status::kNotSupported, feature + " is not modelled");
}

void Call::Misuse(Status status, const std::string& what) const {
  libraries::TellMisuse(name + (" " + what), "(this may crash NVIDIA's cuBLAS)");
  Refuse(status, "it " + what);
}

void Call::RequireNotNull(const void* pointer) const {
  if (pointer == nullptr) Misuse(Status::kInvalidValue, "was given a null pointer");
}

Status Guard(const Call& call, model::FunctionRef<void()> body) noexcept {
  const model::Uninstrumented in_the_fake;
  Refusal refusal{Status::kSuccess};
  try {
    if (std::optional<model::Failure> failure = model::Attempt(body))
      refusal = {Status::kExecutionFailed, std::move(failure->reason)};
  } catch (Refusal& thrown) {
    refusal = std::move(thrown);
  }
  if (refusal.status != Status::kSuccess)
    libraries::TellRefusal(call.name, TextOf(refusal.status).name, refusal.reason);
  return refusal.status;
}

extern "C" {
const char* cublasGetStatusName(Status status) { return TextOf(status).name; }
const char* cublasGetStatusString(Status status) { return TextOf(status).meaning; }
const char* cublasLtGetStatusName(Status status) { return TextOf(status).name; }
const char* cublasLtGetStatusString(Status status) { return TextOf(status).meaning; }

// For unmodelled.c.
Status CuseamRefuseUnmodelled(const char* symbol) {
  CUSEAM_UNINSTRUMENTED(libraries::TellNotModelled(symbol));
  return Status::kNotSupported;
}
}

}  // namespace cuseam::blas
