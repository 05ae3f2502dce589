#include "cuseam/tools/cli/run.h"

#include <sys/wait.h>
#include <unistd.h>

#include "cuseam/driver/text.h"
#include "cuseam/driver/trace_file.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/fake_environment.h"
#include "cuseam/tools/cli/reports.h"

namespace cuseam::cli {
namespace {

// How the command ended. It has no status if it timed out.
using WaitStatus = std::optional<int>;

WaitStatus WaitForCommand(const Supervisor& supervisor, RunHost& host, pid_t child,
                          std::optional<double> timeout) {
  const std::optional<Clock::time_point> deadline = DeadlineAfter(timeout);
  while (!deadline || Clock::now() < *deadline) {
    const auto signal = supervisor.Wait(Earlier(deadline, kServingPeriod), host.sockets());
    // What the terminal sends has reached the command already.
    if (signal && signal->ssi_code != SI_KERNEL) kill(child, static_cast<int>(signal->ssi_signo));
    host.Serve();
    for (const auto& [process, status] : Supervisor::Reap()) {
      if (process == child) return status;
    }
  }
  Supervisor::KillDescendants();
  Say("the command timed out after " + FormatSeconds(timeout.value_or(0)));
  return std::nullopt;
}

// A set-user-ID program, or one that clears its environment, escapes the loader hook.
void WarnIfNeverLoaded(const MachineDescription& machine, const model::RunRecord& run,
                       bool checks) {
  if (machine.installation != Installation::kDriver || !run.notes.empty()) return;
  if (access("/proc/driver/nvidia", F_OK) == 0) {
    Say("warning: the command never loaded the fake driver, and this machine has a real one");
  } else if (checks) {
    Say("warning: the command never loaded the fake driver, so there was nothing to check");
  }
}

// The fake has said the rest as it happened, and most programs leave handles to their exit.
Report WhatToSayUnasked(const Report& report) {
  return {.skipped_kernels = report.skipped_kernels,
          .unfired_rules = report.unfired_rules,
          .incomplete = report.incomplete,
          .races = report.races,
          .uninitialized = report.uninitialized};
}

struct Ending {
  Result<WaitStatus> status;  // An error if the command could not be started.
  model::RunRecord run;
};

Result<Ending> RunToEnd(const Supervisor& supervisor, const MachineDescription& machine,
                        const Watching& watching, const Command& command) {
  CUSEAM_ASSIGN_OR_RETURN(FakeEnvironment environment, FakeEnvironment::Create(machine, watching));
  RunHost& host = environment.host();
  Result<WaitStatus> status =
      supervisor.Start(command, environment.ForCommand()).map([&](pid_t it) {
        return WaitForCommand(supervisor, host, it, machine.timeout_seconds);
      });
  return Ending{std::move(status), host.Finish()};
}

}  // namespace

Result<int> Run(const MachineDescription& machine, const RunOptions& options,
                const Command& command) {
  CUSEAM_RETURN_IF_ERROR(CheckWritable({options.trace, options.report}));
  const Checks& checks = options.checks;
  const bool is_checked = checks.strict || options.report.path;
  Watching watching{.explains = options.explains,
                    .callers = is_checked,
                    .torch_on_host = options.torch_on_host,
                    .on_gpu = options.on_gpu};
  std::optional<OutputFile> trace;
  if (options.trace.path) {
    CUSEAM_ASSIGN_OR_RETURN(trace, OutputFile::Open(options.trace));
    trace->Write(internal::kTraceOpening);
    watching.read_trace = [&](std::string_view lines) { trace->Write(lines); };
  }
  const Supervisor supervisor(
      {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGABRT});
  CUSEAM_ASSIGN_OR_RETURN(const Ending ending, RunToEnd(supervisor, machine, watching, command));
  const auto& [status, run] = ending;
  if (trace) trace->Write(internal::TraceClosing());
  const Result<> traced = trace ? trace->Close() : Result<>();
  if (!status) {
    Say(status.error().message);
    return status.error().code == CUDA_ERROR_FILE_NOT_FOUND ? 127 : 126;  // As a shell does.
  }

  const Result<> reported =
      options.report.path
          ? WriteFile(options.report, FormatJson(machine, options.on_gpu, run.report))
          : Result<>();
  if (!options.on_gpu) WarnIfNeverLoaded(machine, run, is_checked);
  if (options.on_gpu && *status == 0 && run.notes.empty())
    Say("warning: no call of the command's own went through the mask");
  const Report said = is_checked ? checks.Heeded(run.report) : WhatToSayUnasked(run.report);
  for (const std::string& line : said.Summary()) Say(line);
  if (!run.report.host_operators.empty()) Say(run.report.HostOperatorsInBrief());
  CUSEAM_RETURN_IF_ERROR(reported);
  CUSEAM_RETURN_IF_ERROR(traced);

  if (!*status) return kExitTimedOut;
  if (WIFSIGNALED(**status)) DieBySignal(WTERMSIG(**status));
  const int exit_code = WEXITSTATUS(**status);
  if (exit_code != 0 && exit_code != kExitSkipped) return exit_code;
  const bool lacks_kernel =
      options.requires_kernels && !run.Subjects(model::NoteKind::kKernelMissing).empty();
  const bool has_finding = exit_code == 0 ? checks.Fail(run.report) : checks.FailASkip(run.report);
  return lacks_kernel || has_finding ? kExitFinding : exit_code;
}

}  // namespace cuseam::cli
