#ifndef CUSEAM_TOOLS_CLI_MATRIX_H_
#define CUSEAM_TOOLS_CLI_MATRIX_H_

#include <optional>
#include <string>
#include <vector>

#include "cuseam/fake_driver/profiles/machine.h"
#include "cuseam/tools/cli/supervisor.h"

namespace cuseam::cli {

struct MatrixOptions {
  std::vector<std::string> drivers;  // Lists with commas. None means every release.
  std::optional<std::string> jobs;
  std::optional<std::string> junit_path;
  bool json = false;
  bool strict = false;
};

// `cuseam matrix`. Gives the exit status.
Result<int> Matrix(const MachineDescription& machine, const MatrixOptions& options,
                   const Command& command);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_MATRIX_H_
