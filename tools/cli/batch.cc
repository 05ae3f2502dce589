#include "cuseam/tools/cli/batch.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <iterator>
#include <list>

#include "cuseam/fake_driver/profiles/settings.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/fake_environment.h"
#include "cuseam/tools/cli/progress.h"

namespace cuseam::cli {
namespace {

// Collects the end of what a command writes to one stream.
class Tail {
 public:
  // Gives the end for the command to write to.
  Result<internal::Descriptor> Open() {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
      return BadArgument(std::string("pipe: ") + std::strerror(errno));
    pipe_ = internal::Descriptor(ends[0]);
    fcntl(pipe_.get(), F_SETFL, O_NONBLOCK);
    return internal::Descriptor(ends[1]);
  }

  // Negative once the command has closed its end, which poll ignores.
  int descriptor() const { return pipe_.get(); }

  // Reads a bounded amount, so that a command that never stops cannot hold up its own deadline.
  void Read() {
    char buffer[1 << 16];
    for (std::size_t taken = 0; pipe_ && taken < kMostOutputKept;) {
      const ssize_t count = read(pipe_.get(), buffer, sizeof buffer);
      if (count == 0) pipe_ = internal::Descriptor();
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

  internal::Descriptor pipe_;
  std::string text_;
  std::size_t dropped_ = 0;
};

struct Job {
  std::size_t index;
  BatchRun run;
  FakeEnvironment environment;
  std::optional<ResultsFolder> results;
  Tail output;
  Tail errors;
  Outcome outcome;
  pid_t process = 0;
  Clock::time_point started = Clock::now();
  std::optional<Clock::time_point> deadline = DeadlineAfter(run.machine.timeout_seconds);
};

class Runner {
 public:
  Runner(const Batch& batch, const Command& command) : batch_(batch), command_(command) {}
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() { CleanUp(); }

  Result<> Run() {
    if (batch_.reads_tests) {
      CUSEAM_ASSIGN_OR_RETURN(ResultsFolder folder, ResultsFolder::Create());
      results_.emplace(std::move(folder));
    }
    while (finished_ < batch_.count) {
      while (running_.size() < batch_.jobs && started_ < batch_.count) {
        CUSEAM_RETURN_IF_ERROR(StartNext());
      }
      ShowProgress();
      WaitForChange();
      for (const Exit& exit : Supervisor::Reap()) Finish(exit);
      for (Job& job : running_) Attend(job);
    }
    return {};
  }

 private:
  Result<> StartNext() {
    BatchRun run = batch_.plan(started_);
    CUSEAM_ASSIGN_OR_RETURN(FakeEnvironment environment,
                            FakeEnvironment::Create(run.machine, batch_.watching));
    Job& job = running_.emplace_back(Job{started_++, std::move(run), std::move(environment)});
    job.outcome.driver = FormatDriver(job.run.machine);
    if (results_) {
      CUSEAM_ASSIGN_OR_RETURN(ResultsFolder folder, results_->CreateInner());
      job.environment.CollectTestResultsIn(job.results.emplace(std::move(folder)).path());
    }
    CUSEAM_ASSIGN_OR_RETURN(const internal::Descriptor output, job.output.Open());
    CUSEAM_ASSIGN_OR_RETURN(const internal::Descriptor errors, job.errors.Open());
    CUSEAM_ASSIGN_OR_RETURN(job.process, supervisor_.Start(command_, job.environment.ForCommand(),
                                                           Capture{output.get(), errors.get()}));
    return {};
  }

  void WaitForChange() {
    std::vector<int> descriptors;
    std::optional<Clock::time_point> earliest;
    for (Job& job : running_) {
      descriptors.insert(descriptors.end(), {job.output.descriptor(), job.errors.descriptor()});
      std::ranges::copy(job.environment.host().sockets(), std::back_inserter(descriptors));
      if (job.deadline) earliest = std::min(*job.deadline, earliest.value_or(*job.deadline));
    }
    if (const auto signal = supervisor_.Wait(Earlier(earliest, kServingPeriod), descriptors)) {
      CleanUp();
      DieBySignal(static_cast<int>(signal->ssi_signo));
    }
  }

  static void Attend(Job& job) {
    job.output.Read();
    job.errors.Read();
    job.environment.host().Serve();
    if (job.deadline && Clock::now() >= *job.deadline) {
      job.deadline.reset();
      job.outcome.timed_out_after = job.run.machine.timeout_seconds;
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
    outcome.run = job->environment.host().Finish();
    if (job->results) outcome.tests = job->results->Read(outcome.output);
    Judge(outcome, batch_.checks);
    batch_.finish(job->index, std::move(outcome));
    running_.erase(job);
    ++finished_;
  }

  void ShowProgress() {
    std::string labels;
    for (const Job& job : running_) labels += " " + job.run.label;
    progress_.Show(finished_, labels);
  }

  void CleanUp() {
    progress_.Erase();
    Supervisor::KillDescendants();
    running_.clear();
    results_.reset();
  }

  const Batch& batch_;
  const Command& command_;
  const Supervisor supervisor_{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  Progress progress_{batch_.count, batch_.logs_progress};

  std::optional<ResultsFolder> results_;
  std::list<Job> running_;
  std::size_t started_ = 0;
  std::size_t finished_ = 0;
};

}  // namespace

Result<> RunBatch(const Batch& batch, const Command& command) {
  return Runner(batch, command).Run();
}

Result<int> JobCount(const std::optional<std::string>& text, bool shares_gpu) {
  if (!text && shares_gpu) return 1;
  if (!text) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  }
  const Result<int> jobs = internal::ParseInRange(*text, 1, 1024);
  return jobs ? jobs : BadArgument("--jobs: " + jobs.error().message);
}

}  // namespace cuseam::cli
