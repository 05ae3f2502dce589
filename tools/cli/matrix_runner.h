#ifndef CUSEAM_TOOLS_CLI_MATRIX_RUNNER_H_
#define CUSEAM_TOOLS_CLI_MATRIX_RUNNER_H_

#include <cstddef>
#include <vector>

#include "cuseam/fake_driver/profiles/machine.h"
#include "cuseam/tools/cli/outcome.h"
#include "cuseam/tools/cli/supervisor.h"

namespace cuseam::cli {

// Of each of a command's two streams, this much of the end is kept.
inline constexpr std::size_t kMostOutputKept = 1 << 20;

// Runs the command on each machine, `jobs` at a time, with progress if standard error is a
// terminal. No process of it is left afterwards, even if this one is interrupted.
Result<std::vector<Outcome>> RunOnEach(const std::vector<MachineDescription>& machines,
                                       const Command& command, std::size_t jobs);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_MATRIX_RUNNER_H_
