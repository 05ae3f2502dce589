// Files that an option names. Errors start with that option.

#ifndef CUSEAM_TOOLS_CLI_OUTPUT_FILE_H_
#define CUSEAM_TOOLS_CLI_OUTPUT_FILE_H_

#include <string>

#include "cuseam/driver/result.h"

namespace cuseam::cli {

// For before the command runs. It does not touch an earlier file.
Result<> CheckWritable(const std::string& option, const std::string& path);

Result<> WriteFile(const std::string& option, const std::string& path, const std::string& content);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_OUTPUT_FILE_H_
