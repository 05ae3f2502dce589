#include "cuseam/driver/driver.h"

#include "cuseam/driver/version.h"

namespace cuseam {

IDriver::~IDriver() = default;

std::string IDriver::WhyRefused(EntryPoint /*entry*/, CUresult /*code*/) const { return ""; }

FoundFunction IDriver::FindFunction(const std::string& /*name*/, int /*version*/) const {
  return {};
}

Result<FoundFunction> IDriver::FindOfShape(const std::string& name, int version,
                                           std::uint64_t shape) const {
  const std::string asked = name + " at version " + FormatVersion(version);
  Error error{.kind = ErrorKind::kMissingEntryPoint,
              .code = CUDA_ERROR_NOT_SUPPORTED,
              .message = asked + " is not in driver " + FormatVersion(Version()),
              .actual_version = Version()};
  // An older driver would give an older revision, or none, by its own rules.
  if (version > Version()) {
    error = internal::TooOldError(asked, version, Version());
  } else if (FoundFunction found = FindFunction(name, version); found.address != nullptr) {
    if (found.shape == 0 || found.shape == shape) return found;
    error.kind = ErrorKind::kBadArgument;
    error.code = CUDA_ERROR_INVALID_VALUE;
    error.message = asked + " is " +
                    (found.symbol.empty() ? "a function" : found.symbol + found.parameters) +
                    ", which the signature that was given does not suit";
  }
  error.entry_point = name;
  return tl::unexpected(std::move(error));
}

}  // namespace cuseam
