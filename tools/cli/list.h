#ifndef CUSEAM_TOOLS_CLI_LIST_H_
#define CUSEAM_TOOLS_CLI_LIST_H_

#include <string>
#include <vector>

#include "cuseam/driver/result.h"

namespace cuseam::cli {

// The text of `cuseam list`. An empty topic means the releases and the GPUs.
Result<std::string> List(const std::string& topic, const std::vector<std::string>& operands);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_LIST_H_
