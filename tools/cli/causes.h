// Why a command failed, as far as there is evidence.

#ifndef CUSEAM_TOOLS_CLI_CAUSES_H_
#define CUSEAM_TOOLS_CLI_CAUSES_H_

#include <vector>

#include "cuseam/tools/cli/outcome.h"

namespace cuseam::cli {

// Sets the causes of outcomes that have been judged. What also happened on a release where the
// command, or each of its failed tests, passed is not blamed.
void FindCauses(std::vector<Outcome>& outcomes);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_CAUSES_H_
