#include "cuseam/driver/result_codes.h"

namespace cuseam {

std::span<const ResultCode> ResultCodes() {
  static constexpr ResultCode kCodes[] = {
#include "cuseam/driver/result_codes.inc"
  };
  return kCodes;
}

namespace cxx17 {
// What the header declares for callers that have no std::span.
internal::ArrayView<ResultCode> ResultCodes() { return cuseam::ResultCodes(); }
}  // namespace cxx17

const ResultCode* FindResultCode(CUresult code) {
  for (const ResultCode& known : ResultCodes()) {
    if (known.code == static_cast<int>(code)) return &known;
  }
  return nullptr;
}

std::string ResultName(CUresult code) {
  const ResultCode* known = FindResultCode(code);
  return known != nullptr ? known->name : "CUresult " + std::to_string(static_cast<int>(code));
}

}  // namespace cuseam
