// Starting commands, and making sure that they end.
#ifndef CUSEAM_TOOLS_CLI_SUPERVISOR_H_
#define CUSEAM_TOOLS_CLI_SUPERVISOR_H_

#include <sys/signalfd.h>
#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cuseam/driver/descriptor.h"
#include "cuseam/driver/result.h"

namespace cuseam::cli {

using Clock = std::chrono::steady_clock;
using Command = std::vector<std::string>;

// Empty for no limit.
std::optional<Clock::time_point> DeadlineAfter(std::optional<double> seconds);

// The deadline, or so many seconds from now if that comes first.
Clock::time_point Earlier(std::optional<Clock::time_point> deadline, double seconds);

// Keeps our own files off the numbers of standard streams that are closed, which stay closed for a
// command, and makes a reader that has gone an error in place of a fatal signal.
void GuardStandardStreams();

// A command that runs in the background: with no input, and in a process group of its own.
struct Capture {
  int output;
  int errors;
};

struct Inheritance {
  std::vector<std::string> variables;  // "NAME=value"
  int descriptor;                      // One of ours that stays open in the command.
};

struct Exit {
  pid_t process;
  int status;  // As waitpid gives it.
};

// Takes over SIGCHLD and the signals given, and adopts the orphans of its commands.
// A process has one at a time, and no other threads.
class Supervisor {
 public:
  Supervisor(std::initializer_list<int> signals);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor() { sigprocmask(SIG_SETMASK, &inherited_mask_, nullptr); }

  // If the program does not exist, the error's code is CUDA_ERROR_FILE_NOT_FOUND.
  Result<pid_t> Start(const Command& command, const Inheritance& inheritance,
                      std::optional<Capture> capture = std::nullopt) const;

  // Returns when a child has ended, a descriptor is readable, the deadline has passed, or one of
  // the signals has come. Gives that signal.
  std::optional<signalfd_siginfo> Wait(std::optional<Clock::time_point> deadline,
                                       std::span<const int> descriptors = {}) const;

  static std::vector<Exit> Reap();

  // Kills every process that descends from this one, whatever its group or session.
  static void KillDescendants();

 private:
  sigset_t inherited_mask_{};
  internal::Descriptor signals_;
};

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_SUPERVISOR_H_
