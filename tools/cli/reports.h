// The forms of a result. In each, the command's output stays text.

#ifndef CUSEAM_TOOLS_CLI_REPORTS_H_
#define CUSEAM_TOOLS_CLI_REPORTS_H_

#include <optional>
#include <string>
#include <vector>

#include "cuseam/tools/cli/on_gpu.h"
#include "cuseam/tools/cli/outcome.h"

namespace cuseam::cli {

inline constexpr int kMatrixReportFormat = 1;
inline constexpr int kRunReportFormat = 1;

// One test on each release, in the order of the outcomes. Null where it did not run.
struct TestRow {
  std::string name;
  std::vector<const TestResult*> results;
};

struct MatrixResult {
  std::vector<std::string> command;
  std::string gpus;
  std::vector<Outcome> outcomes;
  std::optional<std::string> min_driver;
  std::optional<OnGpu> on_gpu;

  // Failures that are no findings count as too old, and not as failed.
  int Count(Verdict verdict) const;
  int CountTooOld() const;

  // "8 passed, 0 failed, 6 too old"
  std::string Totals() const;

  std::string CommandLine() const;
  std::vector<TestRow> TestRows() const;
};

// "Pool.Grows: pool_test.cc:12 Expected ..." for each test that failed, and at most `most` lines.
std::vector<std::string> DescribeFailedTests(const Outcome& outcome, std::size_t most);

std::string FormatTable(const MatrixResult& result);
std::string FormatMarkdown(const MatrixResult& result);
std::string FormatJson(const MatrixResult& result);
std::string FormatJunit(const MatrixResult& result);
std::string FormatHtml(const MatrixResult& result);

// What `run --report` writes.
std::string FormatJson(const MachineDescription& machine, const std::optional<OnGpu>& on_gpu,
                       const Report& report);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_REPORTS_H_
