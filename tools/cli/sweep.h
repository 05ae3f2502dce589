#ifndef CUSEAM_TOOLS_CLI_SWEEP_H_
#define CUSEAM_TOOLS_CLI_SWEEP_H_

#include <optional>
#include <string>
#include <vector>

#include "cuseam/fake_driver/profiles/machine.h"
#include "cuseam/tools/cli/checks.h"
#include "cuseam/tools/cli/on_gpu.h"
#include "cuseam/tools/cli/supervisor.h"

namespace cuseam::cli {

struct SweepOptions {
  std::optional<std::string> jobs;
  std::optional<std::string> limit;
  bool by_site = false;
  Checks checks;  // Never strict: only what a fault brings about is a finding.
  bool explains = false;
  bool torch_on_host = false;
  std::optional<OnGpu> on_gpu;
  std::vector<std::string>
      run_words;  // "cuseam run" and the machine's options, as they were given.
};

// `cuseam sweep`. Gives the exit status.
Result<int> Sweep(MachineDescription machine, const SweepOptions& options, const Command& command);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_SWEEP_H_
