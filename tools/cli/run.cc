#include "cuseam/tools/cli/run.h"

#include <sys/wait.h>
#include <unistd.h>

#include "cuseam/fake_driver/profiles/text.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/fake_environment.h"

namespace cuseam::cli {
namespace {

// A set-user-ID program, or one that clears its environment, escapes the audit module.
void WarnIfRealDriverMayHaveRun(const MachineDescription& machine,
                                const FakeEnvironment& environment) {
  if (machine.installation == Installation::kDriver && access("/proc/driver/nvidia", F_OK) == 0 &&
      environment.ReadJournal().empty()) {
    Say("warning: the command never loaded the fake driver, and this machine has a real one");
  }
}

void CountSkippedKernels(const FakeEnvironment& environment) {
  std::vector<std::string> counts;
  for (const auto& [kernel, launches] : SkippedKernels(environment.ReadJournal())) {
    counts.push_back(kernel + " x" + std::to_string(launches));
  }
  if (!counts.empty()) Say("skipped kernels: " + internal::Join(counts));
}

}  // namespace

Result<int> Run(const MachineDescription& machine, const Command& command) {
  CUSEAM_ASSIGN_OR_RETURN(const FakeEnvironment environment, FakeEnvironment::Create(machine));
  const Supervisor supervisor(
      {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGABRT});
  const Result<pid_t> child = supervisor.Start(command, environment.Variables());
  if (!child) {
    Say(child.error().message);
    return child.error().code == CUDA_ERROR_FILE_NOT_FOUND ? 127 : 126;  // As a shell does.
  }

  const std::optional<Clock::time_point> deadline = DeadlineAfter(machine.timeout_seconds);
  while (!deadline || Clock::now() < *deadline) {
    // What the terminal sends has reached the command already.
    if (const auto signal = supervisor.Wait(deadline); signal && signal->ssi_code != SI_KERNEL) {
      kill(*child, static_cast<int>(signal->ssi_signo));
    }
    for (const auto& [process, status] : Supervisor::Reap()) {
      if (process != *child) continue;
      WarnIfRealDriverMayHaveRun(machine, environment);
      CountSkippedKernels(environment);
      if (WIFSIGNALED(status)) DieBySignal(WTERMSIG(status));
      return WEXITSTATUS(status);
    }
  }
  Supervisor::KillDescendants();
  Say("the command timed out after " + FormatSeconds(machine.timeout_seconds.value_or(0)));
  return kExitTimedOut;
}

}  // namespace cuseam::cli
