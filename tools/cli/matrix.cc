#include "cuseam/tools/cli/matrix.h"

#include <algorithm>
#include <iostream>
#include <iterator>
#include <map>
#include <utility>

#include "cuseam/driver/text.h"
#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/profiles/settings.h"
#include "cuseam/tools/cli/batch.h"
#include "cuseam/tools/cli/causes.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/reports.h"

namespace cuseam::cli {
namespace {

constexpr double kDefaultTimeout = 600;

Result<Release> ParseEnd(const std::string& text) {
  return internal::Fold(text) == "newest" ? Releases().back() : ParseRelease(text);
}

// "12.0-12.2" is three releases. Anything else stays as it is.
Result<std::vector<std::string>> Expand(const std::string& item) {
  const std::vector<std::string> ends = internal::Split(item, '-');
  if (ends.size() != 2) return std::vector{item};
  CUSEAM_ASSIGN_OR_RETURN(const Release first, ParseEnd(ends[0]));
  CUSEAM_ASSIGN_OR_RETURN(const Release last, ParseEnd(ends[1]));
  if (first.version > last.version) {
    return BadArgument(internal::Quote(item) + " is empty. The older release comes first");
  }
  std::vector<std::string> names;
  for (const Release& release : Releases()) {
    if (first.version <= release.version && release.version <= last.version) {
      names.push_back(release.name());
    }
  }
  return names;
}

// Oldest first, and each once.
Result<std::vector<MachineDescription>> MachinesFor(MachineDescription machine,
                                                    std::vector<std::string> lists) {
  if (lists.empty()) lists = {Releases().front().name() + "-newest"};
  std::vector<std::string> drivers;
  for (const std::string& item : internal::Split(internal::Join(lists, ","), ',')) {
    const Result<std::vector<std::string>> names = Expand(item);
    if (!names) return BadArgument("--drivers: " + names.error().message);
    drivers.insert(drivers.end(), names->begin(), names->end());
  }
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

bool IsOlder(const MachineDescription& machine, const std::optional<Release>& floor) {
  return floor && machine.installation == Installation::kDriver &&
         machine.release.version < floor->version;
}

Result<std::optional<Release>> ParseFloor(const std::optional<std::string>& text,
                                          const std::vector<MachineDescription>& machines) {
  if (!text) return std::nullopt;
  const Result<Release> floor = ParseEnd(*text);
  if (!floor) return BadArgument("--min-driver: " + floor.error().message);
  if (std::ranges::all_of(machines, [&](const auto& it) { return IsOlder(it, *floor); })) {
    return BadArgument("--min-driver: every release to run is older than " + floor->name() +
                       ", so nothing could fail");
  }
  return *floor;
}

// Empty if the machine can be had.
std::string WhyImpossible(const MachineDescription& machine, const std::optional<OnGpu>& on_gpu) {
  if (!on_gpu) return machine.WhyGpusAreIgnored();
  if (on_gpu->CheckCanBe(machine.release)) return "";
  return "newer than this machine's driver, " + FormatVersion(on_gpu->driver);
}

// Takes the machines that cannot be had out of the list, and gives their outcomes.
Result<std::vector<Outcome>> SetAsideImpossible(std::vector<MachineDescription>& machines,
                                                const std::optional<OnGpu>& on_gpu,
                                                const std::optional<Release>& floor) {
  std::vector<Outcome> skipped;
  for (MachineDescription& machine : std::exchange(machines, {})) {
    if (on_gpu) CUSEAM_RETURN_IF_ERROR(CheckMachineOnGpu(machine));
    if (std::string why = WhyImpossible(machine, on_gpu); !why.empty()) {
      skipped.push_back({.driver = FormatDriver(machine),
                         .was_run = false,
                         .verdict = Verdict::kSkipped,
                         .causes = {std::move(why)},
                         .is_too_old = IsOlder(machine, floor)});
    } else {
      machines.push_back(std::move(machine));
    }
  }
  return skipped;
}

// Each is tried, whatever becomes of the others.
Result<> WriteFiles(const MatrixOptions& options, const MatrixResult& result) {
  Result<> all;
  for (const auto& [option, format] :
       {std::pair(&options.junit, &FormatJunit), std::pair(&options.html, &FormatHtml),
        std::pair(&options.markdown, &FormatMarkdown)}) {
    if (!option->path) continue;
    if (Result<> written = WriteFile(*option, format(result)); !written) all = std::move(written);
  }
  return all;
}

void WarnOfUnfiredRules(const std::vector<Outcome>& outcomes) {
  for (const std::string& rule : outcomes.front().run.report.unfired_rules) {
    const auto is_unfired = [&](const Outcome& it) {
      return std::ranges::count(it.run.report.unfired_rules, rule) > 0;
    };
    if (std::ranges::all_of(outcomes, is_unfired)) Say("rule never fired: " + rule);
  }
}

void WarnIfNeverLoaded(const std::vector<Outcome>& outcomes, const std::string& what) {
  const auto loaded_or_failed = [](const Outcome& outcome) {
    return !outcome.run.notes.empty() || outcome.verdict == Verdict::kFailed ||
           outcome.driver == "stub" || outcome.driver == "absent";
  };
  if (std::ranges::none_of(outcomes, loaded_or_failed)) {
    Say("warning: the command never loaded " + what + ", so this says nothing about drivers");
  }
}

}  // namespace

Result<int> Matrix(const MachineDescription& machine, const MatrixOptions& options,
                   const Command& command) {
  CUSEAM_ASSIGN_OR_RETURN(auto machines, MachinesFor(machine, options.drivers));
  CUSEAM_ASSIGN_OR_RETURN(const int jobs, JobCount(options.jobs, options.on_gpu.has_value()));
  CUSEAM_ASSIGN_OR_RETURN(const auto floor, ParseFloor(options.min_driver, machines));
  CUSEAM_RETURN_IF_ERROR(CheckWritable({options.junit, options.html, options.markdown}));
  CUSEAM_ASSIGN_OR_RETURN(const auto skipped, SetAsideImpossible(machines, options.on_gpu, floor));

  MatrixResult result{command, options.on_gpu ? options.on_gpu->gpus : FormatGpus(machine),
                      std::vector<Outcome>(machines.size())};
  result.on_gpu = options.on_gpu;
  if (floor) result.min_driver = floor->name();
  const Batch batch = {
      .count = machines.size(),
      .plan = [&](std::size_t i) { return BatchRun{FormatDriver(machines[i]), machines[i]}; },
      .finish =
          [&](std::size_t i, Outcome outcome) {
            outcome.is_too_old = IsOlder(machines[i], floor);
            result.outcomes[i] = std::move(outcome);
          },
      .jobs = static_cast<std::size_t>(jobs),
      .watching = {.explains = options.explains,
                   .callers = options.checks.strict,
                   .dlsym = true,
                   .torch_on_host = options.torch_on_host,
                   .on_gpu = options.on_gpu},
      .checks = options.checks,
      .reads_tests = true};
  CUSEAM_RETURN_IF_ERROR(RunBatch(batch, command));
  FindCauses(result.outcomes);
  if (result.outcomes.empty()) {
    Say("warning: every release was skipped, so the command never ran");
  } else {
    WarnOfUnfiredRules(result.outcomes);
    WarnIfNeverLoaded(result.outcomes, options.on_gpu ? "the mask" : "the fake driver");
  }
  result.outcomes.insert(result.outcomes.end(), skipped.begin(), skipped.end());
  std::ranges::sort(result.outcomes, {}, &Outcome::driver);

  const Result<> written = WriteFiles(options, result);
  std::cout << (options.json ? FormatJson(result) : FormatTable(result)) << std::flush;
  CUSEAM_RETURN_IF_ERROR(written);
  if (!std::cout) return BadArgument("cannot write to standard output");
  return result.Count(Verdict::kFailed) > 0 ? kExitFinding : 0;
}

}  // namespace cuseam::cli
