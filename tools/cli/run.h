#ifndef CUSEAM_TOOLS_CLI_RUN_H_
#define CUSEAM_TOOLS_CLI_RUN_H_

#include "cuseam/fake_driver/profiles/machine.h"
#include "cuseam/tools/cli/checks.h"
#include "cuseam/tools/cli/on_gpu.h"
#include "cuseam/tools/cli/output_file.h"
#include "cuseam/tools/cli/supervisor.h"

namespace cuseam::cli {

struct RunOptions {
  OutputOption trace{"--trace"};
  OutputOption report{"--report"};
  Checks checks;
  bool explains = false;
  bool torch_on_host = false;
  std::optional<OnGpu> on_gpu;
  bool requires_kernels = false;
};

// `cuseam run`. Gives the exit status, or dies of the signal that the command died of.
Result<int> Run(const MachineDescription& machine, const RunOptions& options,
                const Command& command);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_RUN_H_
