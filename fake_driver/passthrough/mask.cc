#include "cuseam/fake_driver/passthrough/mask.h"

#include <cstdlib>

#include "cuseam/driver/result_codes.h"
#include "cuseam/fake_driver/harness/dated_arguments.h"
#include "cuseam/fake_driver/profiles/behaviours.h"

namespace cuseam::passthrough {
namespace {

void RequireKnownError(const AnyCall& call, const char* output, int release) {
  const ResultCode* known = FindResultCode(ValueOf<CUresult>(call, "error"));
  if (known != nullptr && known->first_driver <= release) return;
  model::SetIfWanted(ValueOf<const char**>(call, output), nullptr);
  model::Fail(CUDA_ERROR_INVALID_VALUE, "this driver does not know the error");
}

void WriteVersionText(const AnyCall& call, const std::string& text) {
  constexpr auto kInsufficientSize = static_cast<CUresult>(7);
  model::Require(text.size() < ValueOf<unsigned>(call, "length"), kInsufficientSize,
                 "the buffer is too short for the text");
  std::memcpy(ValueOf<char*>(call, "version"), text.c_str(), text.size() + 1);
}

}  // namespace

void Mask::Admit(const AnyCall& call) {
  if (call.callee() == Callee::k_cuGetErrorName) RequireKnownError(call, "name", release_);
  if (call.callee() == Callee::k_cuGetErrorString) RequireKnownError(call, "description", release_);
  if (const auto refusal = model::JudgeArguments(release_, call))
    model::Fail(refusal->code, refusal->reason);
  handles_.Admit(call);
  images_.Admit(call);
}

void Mask::Amend(const AnyCall& call) {
  if (call.callee() == Callee::k_cuDriverGetVersion) *ValueOf<int*>(call, "version") = release_;
  if (call.callee() == Callee::k_cuModuleGetLoadingMode &&
      !behaviour::kLazyLoadingByDefault.IsIn(release_) &&
      std::getenv("CUDA_MODULE_LOADING") == nullptr) {
    *ValueOf<CUmoduleLoadingMode*>(call, "mode") = CU_MODULE_EAGER_LOADING;
  }
  handles_.NoteSuccess(call);
  images_.NoteSuccess(call);
}

void AmendNvml(const Release& release, const AnyCall& call) {
  switch (call.callee()) {
    case Callee::k_nvmlSystemGetCudaDriverVersion:
      *ValueOf<int*>(call, "version") = release.version;
      return;
    case Callee::k_nvmlSystemGetDriverVersion:
      return WriteVersionText(call, release.driver);
    case Callee::k_nvmlSystemGetNVMLVersion:
      return WriteVersionText(call, std::to_string(release.version / 1000) + "." + release.driver);
    default:
      return;
  }
}

}  // namespace cuseam::passthrough
