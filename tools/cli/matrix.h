#ifndef CUSEAM_TOOLS_CLI_MATRIX_H_
#define CUSEAM_TOOLS_CLI_MATRIX_H_

#include <optional>
#include <string>
#include <vector>

#include "cuseam/fake_driver/profiles/machine.h"
#include "cuseam/tools/cli/checks.h"
#include "cuseam/tools/cli/on_gpu.h"
#include "cuseam/tools/cli/output_file.h"
#include "cuseam/tools/cli/supervisor.h"

namespace cuseam::cli {

struct MatrixOptions {
  std::vector<std::string> drivers;  // Lists with commas and ranges. None means every release.
  std::optional<std::string> min_driver;
  std::optional<std::string> jobs;
  OutputOption junit{"--junit"};
  OutputOption html{"--html"};
  OutputOption markdown{"--markdown"};
  bool json = false;
  Checks checks;
  bool explains = false;
  bool torch_on_host = false;
  std::optional<OnGpu> on_gpu;
};

// `cuseam matrix`. Gives the exit status.
Result<int> Matrix(const MachineDescription& machine, const MatrixOptions& options,
                   const Command& command);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_MATRIX_H_
