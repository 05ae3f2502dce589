#include "cuseam/tools/cli/matrix.h"

#include <algorithm>
#include <iostream>
#include <iterator>
#include <map>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/profiles/settings.h"
#include "cuseam/tools/cli/batch.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/output_file.h"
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

void WarnOfUnfiredRules(const std::vector<Outcome>& outcomes) {
  for (const std::string& rule : outcomes.front().run.report.unfired_rules) {
    const auto is_unfired = [&](const Outcome& it) {
      return std::ranges::count(it.run.report.unfired_rules, rule) > 0;
    };
    if (std::ranges::all_of(outcomes, is_unfired)) Say("rule never fired: " + rule);
  }
}

void WarnIfNeverLoaded(const std::vector<Outcome>& outcomes) {
  const auto loaded_or_failed = [](const Outcome& outcome) {
    return !outcome.run.events.empty() || outcome.verdict() == Verdict::kFailed ||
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
  if (options.junit_path) CUSEAM_RETURN_IF_ERROR(CheckWritable("--junit", *options.junit_path));

  MatrixResult result{command, FormatGpus(machine), std::vector<Outcome>(machines.size())};
  const auto plan = [&](std::size_t i) { return BatchRun{FormatDriver(machines[i]), machines[i]}; };
  const auto finish = [&](std::size_t i, Outcome outcome) {
    outcome.strict = options.strict;
    result.outcomes[i] = std::move(outcome);
  };
  CUSEAM_RETURN_IF_ERROR(
      RunBatch({machines.size(), plan, finish, static_cast<std::size_t>(jobs)}, command));
  WarnOfUnfiredRules(result.outcomes);
  FindCauses(result.outcomes);
  WarnIfNeverLoaded(result.outcomes);

  // The file first: a reader that closes our output early must not cost it.
  const Result<> junit = options.junit_path
                             ? WriteFile("--junit", *options.junit_path, FormatJunit(result))
                             : Result<>();
  std::cout << (options.json ? FormatJson(result) : FormatTable(result)) << std::flush;
  CUSEAM_RETURN_IF_ERROR(junit);
  if (!std::cout) return BadArgument("cannot write to standard output");
  return result.Count(Verdict::kFailed) > 0 ? kExitFinding : 0;
}

}  // namespace cuseam::cli
