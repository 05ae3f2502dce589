#include "cuseam/tools/cli/matrix_runner.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <list>

#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/fake_environment.h"

namespace cuseam::cli {
namespace {

// Collects the end of what a command writes to one stream.
class Tail {
 public:
  // Gives the end for the command to write to.
  Result<model::Descriptor> Open() {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
      return BadArgument(std::string("pipe: ") + std::strerror(errno));
    pipe_ = model::Descriptor(ends[0]);
    fcntl(pipe_.get(), F_SETFL, O_NONBLOCK);
    return model::Descriptor(ends[1]);
  }

  // Negative once the command has closed its end, which poll ignores.
  int descriptor() const { return pipe_.get(); }

  // Reads a bounded amount, so that a command that never stops cannot hold up its own deadline.
  void Read() {
    char buffer[1 << 16];
    for (std::size_t taken = 0; pipe_ && taken < kMostOutputKept;) {
      const ssize_t count = read(pipe_.get(), buffer, sizeof buffer);
      if (count == 0) pipe_ = model::Descriptor();
      if (count <= 0) break;
      text_.append(buffer, count);
      taken += count;
    }
    if (text_.size() > 2 * kMostOutputKept) Shorten();
  }

  std::string Finish() {
    Read();
    Shorten();
    return dropped_ == 0 ? text_ : "[" + std::to_string(dropped_) + " bytes left out]\n" + text_;
  }

 private:
  void Shorten() {
    const std::size_t excess = text_.size() - std::min(text_.size(), kMostOutputKept);
    text_.erase(0, excess);
    dropped_ += excess;
  }

  model::Descriptor pipe_;
  std::string text_;
  std::size_t dropped_ = 0;
};

struct Job {
  const MachineDescription& machine;
  Outcome& outcome;
  FakeEnvironment environment;
  Tail output;
  Tail errors;
  pid_t process = 0;
  Clock::time_point started = Clock::now();
  std::optional<Clock::time_point> deadline = DeadlineAfter(machine.timeout_seconds);
};

class Runner {
 public:
  Runner(const std::vector<MachineDescription>& machines, const Command& command)
      : machines_(machines), command_(command), outcomes_(machines.size()) {}
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() { CleanUp(); }

  Result<std::vector<Outcome>> Run(std::size_t most_at_once) {
    while (finished_ < machines_.size()) {
      while (running_.size() < most_at_once && started_ < machines_.size()) {
        CUSEAM_RETURN_IF_ERROR(StartNext());
      }
      ShowProgress();
      WaitForChange();
      for (const Exit& exit : Supervisor::Reap()) Finish(exit);
      for (Job& job : running_) Attend(job);
    }
    return std::move(outcomes_);
  }

 private:
  Result<> StartNext() {
    const MachineDescription& machine = machines_[started_];
    CUSEAM_ASSIGN_OR_RETURN(FakeEnvironment environment, FakeEnvironment::Create(machine));
    Job& job = running_.emplace_back(Job{machine, outcomes_[started_++], std::move(environment)});
    job.outcome.driver = FormatDriver(machine);
    CUSEAM_ASSIGN_OR_RETURN(const model::Descriptor output, job.output.Open());
    CUSEAM_ASSIGN_OR_RETURN(const model::Descriptor errors, job.errors.Open());
    CUSEAM_ASSIGN_OR_RETURN(job.process, supervisor_.Start(command_, job.environment.Variables(),
                                                           Capture{output.get(), errors.get()}));
    return {};
  }

  void WaitForChange() {
    std::vector<int> descriptors;
    std::optional<Clock::time_point> earliest;
    for (const Job& job : running_) {
      descriptors.insert(descriptors.end(), {job.output.descriptor(), job.errors.descriptor()});
      if (job.deadline) earliest = std::min(*job.deadline, earliest.value_or(*job.deadline));
    }
    if (const auto signal = supervisor_.Wait(earliest, descriptors)) {
      CleanUp();
      DieBySignal(static_cast<int>(signal->ssi_signo));
    }
  }

  static void Attend(Job& job) {
    job.output.Read();
    job.errors.Read();
    if (job.deadline && Clock::now() >= *job.deadline) {
      job.deadline.reset();
      job.outcome.timed_out_after = job.machine.timeout_seconds;
      kill(-job.process, SIGKILL);
      kill(job.process, SIGKILL);  // It may have left its group.
    }
  }

  void Finish(const Exit& exit) {
    const auto job = std::ranges::find(running_, exit.process, &Job::process);
    if (job == running_.end()) return;
    kill(-job->process, SIGKILL);
    Outcome& outcome = job->outcome;
    outcome.wait_status = exit.status;
    outcome.seconds = std::chrono::duration<double>(Clock::now() - job->started).count();
    outcome.output = job->output.Finish();
    outcome.errors = job->errors.Finish();
    outcome.events = job->environment.ReadJournal();
    running_.erase(job);
    ++finished_;
  }

  void ShowProgress() {
    std::string line =
        std::to_string(finished_) + "/" + std::to_string(machines_.size()) + " done; running";
    for (const Job& job : running_) line += " " + job.outcome.driver;
    if (on_terminal_ && line != shown_) std::fprintf(stderr, "\r\033[K%.79s", line.c_str());
    shown_ = line;
  }

  void CleanUp() const {
    if (on_terminal_) std::fputs("\r\033[K", stderr);
    Supervisor::KillDescendants();
  }

  const std::vector<MachineDescription>& machines_;
  const Command& command_;
  const Supervisor supervisor_{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  const bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  std::vector<Outcome> outcomes_;
  std::list<Job> running_;
  std::size_t started_ = 0;
  std::size_t finished_ = 0;
  std::string shown_;
};

}  // namespace

Result<std::vector<Outcome>> RunOnEach(const std::vector<MachineDescription>& machines,
                                       const Command& command, std::size_t jobs) {
  return Runner(machines, command).Run(jobs);
}

}  // namespace cuseam::cli
