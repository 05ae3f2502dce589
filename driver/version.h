// Driver versions, as cuDriverGetVersion gives them: 12040 is 12.4.
#ifndef CUSEAM_DRIVER_VERSION_H_
#define CUSEAM_DRIVER_VERSION_H_

#include <optional>
#include <string>

namespace cuseam {

// "12.4".
std::string FormatVersion(int version);

// The branch that nvidia-smi shows for a version, such as 550 for 12040, where it is known.
std::optional<int> DriverBranch(int version);

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_VERSION_H_
