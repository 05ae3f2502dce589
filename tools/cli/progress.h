#ifndef CUSEAM_TOOLS_CLI_PROGRESS_H_
#define CUSEAM_TOOLS_CLI_PROGRESS_H_

#include <cstddef>
#include <string>

#include "cuseam/tools/cli/supervisor.h"

namespace cuseam::cli {

// "40 s", "12 min" or "2.5 h".
std::string FormatEstimate(double seconds);

// Shows on standard error how far a batch is. A terminal has one line that is redrawn.
class Progress {
 public:
  // Elsewhere, if `logs`, a line is added now and then: more rarely as the batch goes on.
  Progress(std::size_t total, bool logs) : total_(total), logs_(logs) {}

  void Show(std::size_t finished, const std::string& running);
  void Erase() const;

 private:
  const std::size_t total_;
  const bool logs_;
  const bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  const Clock::time_point started_ = Clock::now();
  double next_log_seconds_ = 2;
  std::string shown_;
};

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_PROGRESS_H_
