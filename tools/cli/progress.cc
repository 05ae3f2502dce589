#include "cuseam/tools/cli/progress.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "cuseam/tools/cli/exit_status.h"

namespace cuseam::cli {

std::string FormatEstimate(double seconds) {
  if (seconds < 100) return FormatSeconds(std::ceil(seconds));
  if (seconds < 100 * 60) return FormatNumber(std::round(seconds / 60)) + " min";
  return FormatNumber(std::round(seconds / 360) / 10) + " h";
}

void Progress::Show(std::size_t finished, const std::string& running) {
  constexpr double kLongestSilence = 60;
  const double seconds = std::chrono::duration<double>(Clock::now() - started_).count();
  std::string line = std::to_string(finished) + "/" + std::to_string(total_) + " done";
  if (finished > 0) {
    line += ", about " + FormatEstimate(seconds / finished * (total_ - finished)) + " left";
  }
  line += "; running" + running;
  if (on_terminal_ && line != shown_) std::fprintf(stderr, "\r\033[K%.79s", line.c_str());
  if (!on_terminal_ && logs_ && seconds >= next_log_seconds_) {
    Say(line);
    next_log_seconds_ = seconds + std::min(seconds, kLongestSilence);
  }
  shown_ = line;
}

void Progress::Erase() const {
  if (on_terminal_) std::fputs("\r\033[K", stderr);
}

}  // namespace cuseam::cli
