#include "cuseam/tools/cli/matrix.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>

#include "cuseam/fake_driver/profiles/settings.h"
#include "cuseam/fake_driver/profiles/text.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/matrix_runner.h"
#include "cuseam/tools/cli/reports.h"

namespace cuseam::cli {
namespace {

constexpr double kDefaultTimeout = 600;

// Oldest first, and each once.
Result<std::vector<MachineDescription>> MachinesFor(MachineDescription machine,
                                                    const std::vector<std::string>& lists) {
  std::vector<std::string> drivers;
  if (lists.empty())
    std::ranges::transform(Releases(), std::back_inserter(drivers), &Release::name);
  if (!lists.empty()) drivers = internal::Split(internal::Join(lists, ","), ',');
  machine.timeout_seconds = machine.timeout_seconds.value_or(kDefaultTimeout);

  std::map<std::string, MachineDescription> machines;
  for (const std::string& driver : drivers) {
    if (const Result<> set = machine.Set("driver", driver); !set) {
      return BadArgument("--drivers: " + set.error().message);
    }
    machines[FormatDriver(machine)] = machine;
  }
  std::vector<MachineDescription> ordered;
  ordered.reserve(machines.size());
  for (auto& [name, each] : machines) ordered.push_back(std::move(each));
  return ordered;
}

Result<int> JobCount(const std::optional<std::string>& text) {
  if (!text) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  }
  const Result<int> jobs = internal::ParseInRange(*text, 1, 1024);
  return jobs ? jobs : BadArgument("--jobs: " + jobs.error().message);
}

tl::unexpected<Error> CannotWrite(const std::string& path, int error) {
  return BadArgument("--junit: cannot write '" + path + "': " + std::strerror(error));
}

// Before the runs, and without touching an earlier report.
Result<> CheckWritable(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return CannotWrite(path, EISDIR);
  if (access(path.c_str(), W_OK) == 0) return {};
  const std::filesystem::path folder = std::filesystem::path(path).parent_path() / ".";
  if (errno == ENOENT && !path.empty() && access(folder.c_str(), W_OK) == 0) return {};
  return CannotWrite(path, errno);
}

void WarnIfNeverLoaded(const std::vector<Outcome>& outcomes) {
  const auto loaded_or_failed = [](const Outcome& outcome) {
    return !outcome.events.empty() || outcome.verdict() == Verdict::kFailed ||
           outcome.driver == "stub" || outcome.driver == "absent";
  };
  if (std::ranges::none_of(outcomes, loaded_or_failed)) {
    Say("warning: the command never loaded the fake driver, so this says nothing about drivers");
  }
}

}  // namespace

Result<int> Matrix(const MachineDescription& machine, const MatrixOptions& options,
                   const Command& command) {
  CUSEAM_ASSIGN_OR_RETURN(const auto machines, MachinesFor(machine, options.drivers));
  CUSEAM_ASSIGN_OR_RETURN(const int jobs, JobCount(options.jobs));
  if (options.junit_path) CUSEAM_RETURN_IF_ERROR(CheckWritable(*options.junit_path));

  MatrixResult result{command, FormatGpus(machine)};
  CUSEAM_ASSIGN_OR_RETURN(result.outcomes, RunOnEach(machines, command, jobs));
  FindCauses(result.outcomes);
  WarnIfNeverLoaded(result.outcomes);

  // The file first: a reader that closes our output early must not cost it.
  const bool junit_failed = options.junit_path && !(std::ofstream(*options.junit_path)
                                                    << FormatJunit(result) << std::flush);
  const int junit_error = errno;
  std::cout << (options.json ? FormatJson(result) : FormatTable(result)) << std::flush;
  if (junit_failed) return CannotWrite(*options.junit_path, junit_error);
  if (!std::cout) return BadArgument("cannot write to standard output");
  return result.Count(Verdict::kFailed) > 0 ? kExitFinding : 0;
}

}  // namespace cuseam::cli
