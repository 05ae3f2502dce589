#ifndef CUSEAM_TOOLS_CLI_CHANGES_H_
#define CUSEAM_TOOLS_CLI_CHANGES_H_

#include <string>
#include <vector>

#include "cuseam/driver/result.h"

namespace cuseam::cli {

// The text of `cuseam list changes`, for two releases in either order.
Result<std::string> ListChanges(const std::vector<std::string>& releases);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_CHANGES_H_
