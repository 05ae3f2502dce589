// Which lookup a failure is owed to. That one failed proves nothing: libraries look up everything
// at once, and programs do without what they lack.

#ifndef CUSEAM_TOOLS_CLI_LOOKUP_BLAME_H_
#define CUSEAM_TOOLS_CLI_LOOKUP_BLAME_H_

#include <optional>
#include <string>
#include <vector>

#include "cuseam/tools/cli/outcome.h"

namespace cuseam::cli {

// The same command on releases where what failed here passed.
using Controls = std::vector<const Outcome*>;

// A function that cuGetProcAddress or dlsym did not find, if the process stopped there, the
// command named it as it failed, a control called it, or the process called a null pointer.
// `twins` failed in the same way for no known reason, and so acquit whatever they found.
std::optional<std::string> BlameMissingFunction(const Outcome& outcome, const Controls& controls,
                                                const std::vector<const Outcome*>& twins);

// A function that was called, and of which every control was given another revision.
std::optional<std::string> BlameRevision(const Outcome& outcome, const Controls& controls);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_LOOKUP_BLAME_H_
