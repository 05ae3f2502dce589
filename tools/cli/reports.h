// The forms of a result. In each, the command's output stays text.
#ifndef CUSEAM_TOOLS_CLI_REPORTS_H_
#define CUSEAM_TOOLS_CLI_REPORTS_H_

#include <string>
#include <vector>

#include "cuseam/tools/cli/outcome.h"

namespace cuseam::cli {

inline constexpr int kMatrixReportFormat = 1;
inline constexpr int kRunReportFormat = 1;

struct MatrixResult {
  std::vector<std::string> command;
  std::string gpus;
  std::vector<Outcome> outcomes;

  int Count(Verdict verdict) const;
};

std::string FormatTable(const MatrixResult& result);
std::string FormatJson(const MatrixResult& result);
std::string FormatJunit(const MatrixResult& result);

// What `run --report` writes.
std::string FormatJson(const MachineDescription& machine, const Report& report);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_REPORTS_H_
