// `cuseam report`: what a run has found so far, for the command inside it.

#ifndef CUSEAM_TOOLS_CLI_LIVE_REPORT_H_
#define CUSEAM_TOOLS_CLI_LIVE_REPORT_H_

#include <string>

#include "cuseam/driver/result.h"

namespace cuseam::cli {

// The JSON of `run --report`, for the innermost run around this process.
Result<std::string> LiveReport();

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_LIVE_REPORT_H_
