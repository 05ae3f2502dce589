#ifndef CUSEAM_TOOLS_CLI_EXIT_STATUS_H_
#define CUSEAM_TOOLS_CLI_EXIT_STATUS_H_

#include <string>
#include <vector>

namespace cuseam::cli {

inline constexpr int kExitFinding = 1;
inline constexpr int kExitUsage = 2;
inline constexpr int kExitSkipped = 77;
inline constexpr int kExitTimedOut = 124;

// Prints "cuseam: <message>" to standard error.
void Say(const std::string& message);

// Ends this process as `signal` would have, so that its parent sees the same.
[[noreturn]] void DieBySignal(int signal);

// "SIGSEGV", or "signal 40".
std::string SignalName(int signal);

// "a, b, c and 4 more"
std::string ListFew(const std::vector<std::string>& items);

std::string FormatNumber(double number);

// "2.5 s"
std::string FormatSeconds(double seconds);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_EXIT_STATUS_H_
