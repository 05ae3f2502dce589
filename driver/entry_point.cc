#include "cuseam/driver/entry_point.h"

#include <string>

#include "cuseam/driver/version.h"

namespace cuseam {

Error UnavailableError(EntryPoint entry, int driver_version) {
  Error error{.code = CUDA_ERROR_NOT_SUPPORTED,
              .entry_point = InfoOf(entry).name,
              .actual_version = driver_version};
  const int needed = FirstDriverWith(entry);
  if (driver_version >= needed) {
    error.kind = ErrorKind::kMissingEntryPoint;
    error.message = error.entry_point + " is missing from this driver, although version " +
                    FormatVersion(driver_version) + " normally has it";
    return error;
  }
  error = internal::TooOldError(InfoOf(entry).name, needed, driver_version);
  error.entry_point = InfoOf(entry).name;
  return error;
}

Error internal::TooOldError(const std::string& feature, int needed_version, int driver_version) {
  const std::optional<int> branch = DriverBranch(needed_version);
  return {.kind = ErrorKind::kDriverTooOld,
          .code = CUDA_ERROR_NOT_SUPPORTED,
          .message = feature + " needs driver " + FormatVersion(needed_version) +
                     (branch ? " (" + std::to_string(*branch) + ")" : "") + "; this is " +
                     FormatVersion(driver_version),
          .needed_version = needed_version,
          .actual_version = driver_version};
}

}  // namespace cuseam
