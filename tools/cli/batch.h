#ifndef CUSEAM_TOOLS_CLI_BATCH_H_
#define CUSEAM_TOOLS_CLI_BATCH_H_

#include <cstddef>
#include <functional>
#include <vector>

#include "cuseam/fake_driver/profiles/machine.h"
#include "cuseam/tools/cli/fake_environment.h"
#include "cuseam/tools/cli/outcome.h"
#include "cuseam/tools/cli/supervisor.h"

namespace cuseam::cli {

// Of each of a command's two streams, this much of the end is kept.
inline constexpr std::size_t kMostOutputKept = 1 << 20;

struct BatchRun {
  std::string label;  // For the line of progress.
  MachineDescription machine;
};

struct Batch {
  std::size_t count = 0;
  std::function<BatchRun(std::size_t index)> plan;
  std::function<void(std::size_t index, Outcome outcome)> finish;
  std::size_t jobs = 1;
  Watching watching;
  Checks checks;
  bool reads_tests = false;    // Whether outcomes have the results of single tests.
  bool logs_progress = false;  // Even if standard error is no terminal.
};

// Runs the command on each machine, `jobs` at a time, and judges each outcome.
// No process of it is left afterwards, even if this one is interrupted.
Result<> RunBatch(const Batch& batch, const Command& command);

// The value of --jobs. By default, one for each core, and one alone where runs would share a GPU.
Result<int> JobCount(const std::optional<std::string>& text, bool shares_gpu);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_BATCH_H_
