#include "cuseam/tools/cli/run.h"

#include <sys/wait.h>
#include <unistd.h>

#include "cuseam/driver/text.h"
#include "cuseam/driver/trace_file.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/fake_environment.h"
#include "cuseam/tools/cli/output_file.h"
#include "cuseam/tools/cli/reports.h"

namespace cuseam::cli {
namespace {

// How the command ended. It has no status if it timed out.
using WaitStatus = std::optional<int>;

WaitStatus WaitForCommand(const Supervisor& supervisor, pid_t child,
                          std::optional<double> timeout) {
  const std::optional<Clock::time_point> deadline = DeadlineAfter(timeout);
  while (!deadline || Clock::now() < *deadline) {
    // What the terminal sends has reached the command already.
    if (const auto signal = supervisor.Wait(deadline); signal && signal->ssi_code != SI_KERNEL) {
      kill(child, static_cast<int>(signal->ssi_signo));
    }
    for (const auto& [process, status] : Supervisor::Reap()) {
      if (process == child) return status;
    }
  }
  Supervisor::KillDescendants();
  Say("the command timed out after " + FormatSeconds(timeout.value_or(0)));
  return std::nullopt;
}

// A set-user-ID program, or one that clears its environment, escapes the audit module.
void WarnIfNeverLoaded(const MachineDescription& machine, const model::RunRecord& run,
                       bool checks) {
  if (machine.installation != Installation::kDriver || !run.events.empty()) return;
  if (access("/proc/driver/nvidia", F_OK) == 0) {
    Say("warning: the command never loaded the fake driver, and this machine has a real one");
  } else if (checks) {
    Say("warning: the command never loaded the fake driver, so there was nothing to check");
  }
}

// The fake has said the rest as it happened, and most programs leave handles to their exit.
Report WhatToSayUnasked(const Report& report) {
  return {.skipped_kernels = report.skipped_kernels, .unfired_rules = report.unfired_rules};
}

}  // namespace

Result<int> Run(const MachineDescription& machine, const RunOptions& options,
                const Command& command) {
  if (options.report_path) CUSEAM_RETURN_IF_ERROR(CheckWritable("--report", *options.report_path));
  Watching watching;
  if (options.trace_path) {
    const Result<std::string> path = internal::StartTrace(*options.trace_path);
    if (!path) return BadArgument("--trace: " + path.error().message);
    watching.trace_path = *path;
  }
  CUSEAM_ASSIGN_OR_RETURN(const FakeEnvironment environment,
                          FakeEnvironment::Create(machine, watching));
  const Supervisor supervisor(
      {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGABRT});
  const Result<pid_t> child = supervisor.Start(command, environment.Variables());
  const WaitStatus status =
      child ? WaitForCommand(supervisor, *child, machine.timeout_seconds) : WaitStatus();
  if (options.trace_path) internal::FinishTrace(watching.trace_path);
  if (!child) {
    Say(child.error().message);
    return child.error().code == CUDA_ERROR_FILE_NOT_FOUND ? 127 : 126;  // As a shell does.
  }

  const model::RunRecord run = environment.Read();
  const bool checks = options.strict || options.report_path;
  WarnIfNeverLoaded(machine, run, checks);
  for (const std::string& line : (checks ? run.report : WhatToSayUnasked(run.report)).Summary())
    Say(line);
  if (options.report_path) {
    CUSEAM_RETURN_IF_ERROR(
        WriteFile("--report", *options.report_path, FormatJson(machine, run.report)));
  }

  if (!status) return kExitTimedOut;
  if (WIFSIGNALED(*status)) DieBySignal(WTERMSIG(*status));
  return options.strict && WEXITSTATUS(*status) == 0 && !run.report.clean() ? kExitFinding
                                                                            : WEXITSTATUS(*status);
}

}  // namespace cuseam::cli
