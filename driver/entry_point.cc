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
  const std::optional<int> branch = DriverBranch(needed);
  error.kind = ErrorKind::kDriverTooOld;
  error.needed_version = needed;
  error.message = error.entry_point + " needs driver " + FormatVersion(needed) +
                  (branch ? " (" + std::to_string(*branch) + ")" : "") + "; this is " +
                  FormatVersion(driver_version);
  return error;
}

}  // namespace cuseam
