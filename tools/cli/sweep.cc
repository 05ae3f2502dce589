#include "cuseam/tools/cli/sweep.h"

#include <sys/wait.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <iostream>
#include <map>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/harness/sweep_plan.h"
#include "cuseam/fake_driver/profiles/settings.h"
#include "cuseam/tools/cli/batch.h"
#include "cuseam/tools/cli/causes.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/markup.h"
#include "cuseam/tools/cli/progress.h"

namespace cuseam::cli {
namespace {

constexpr double kLongestBaseline = 600;

Result<Outcome> RunWithoutFaults(MachineDescription machine, const Watching& watching,
                                 const Command& command) {
  machine.timeout_seconds = machine.timeout_seconds.value_or(kLongestBaseline);
  std::vector<Outcome> outcomes;
  CUSEAM_RETURN_IF_ERROR(RunBatch(
      {.count = 1,
       .plan = [&](std::size_t) { return BatchRun{"without faults", machine}; },
       .finish = [&](std::size_t, Outcome outcome) { outcomes.push_back(std::move(outcome)); },
       .watching = watching},
      command));
  FindCauses(outcomes);
  return std::move(outcomes.front());
}

// The fake gives up first, because it can say what was waiting for what.
void SetDeadlines(MachineDescription& machine, const Outcome& baseline) {
  machine.timeout_seconds = machine.timeout_seconds.value_or(std::ceil(10 + 10 * baseline.seconds));
  if (machine.hang_after_seconds == MachineDescription().hang_after_seconds) {
    machine.hang_after_seconds = std::min(machine.hang_after_seconds, *machine.timeout_seconds / 2);
  }
}

// Such as "AddressSanitizer: heap-use-after-free pool.cc:41 in Grow()". A leak is no crash.
std::optional<std::string> SanitizersSummary(const Outcome& outcome) {
  constexpr std::string_view kLabel = "SUMMARY: ";
  for (const std::string& line : internal::Split(outcome.errors, '\n')) {
    if (line.starts_with(kLabel) && line.find("Sanitizer: ") != std::string::npos &&
        line.find(" leaked in ") == std::string::npos) {
      return Printable(line.substr(kLabel.size()));
    }
  }
  return std::nullopt;
}

std::optional<std::string> FindingOf(const Outcome& baseline, const Outcome& outcome,
                                     const FaultRule& rule, std::size_t rule_count) {
  if (const auto summary = SanitizersSummary(outcome); summary && !SanitizersSummary(baseline)) {
    return "crash: " + *summary;
  }
  std::optional<std::string> harm = model::FindHarm(baseline.run, outcome.run, rule, rule_count);
  if (outcome.timed_out_after) {
    return harm && harm->starts_with("hang")
               ? harm
               : "hang: timed out after " + FormatSeconds(*outcome.timed_out_after);
  }
  if (WIFSIGNALED(outcome.wait_status))
    return "crash: " + SignalName(WTERMSIG(outcome.wait_status));
  return harm;
}

void Announce(std::size_t runs, int jobs, const Outcome& baseline, bool by_site) {
  constexpr double kLongSweep = 300;
  const double seconds = baseline.seconds * std::ceil(static_cast<double>(runs) / jobs);
  Say("sweeping with " + internal::Counted(runs, "run") + ", " + std::to_string(jobs) +
      " at a time, which should take about " + FormatEstimate(seconds) +
      (seconds > kLongSweep && !by_site ? ". --by-site makes fewer" : ""));
}

std::string CommandThatRepeats(const MachineDescription& machine, std::vector<std::string> words,
                               const FaultRule& rule, const std::string& finding,
                               const Command& command) {
  const auto add_unless_given = [&](const std::string& option, double seconds) {
    if (std::ranges::count(words, option) == 0)
      words.insert(words.end(), {option, FormatNumber(seconds)});
  };
  if (finding.starts_with("hang")) {
    if (std::ranges::count(words, "--on-gpu") == 0)
      add_unless_given("--hang-after", machine.hang_after_seconds);
    add_unless_given("--timeout", machine.timeout_seconds.value_or(0));
  }
  if (machine.schedule == ScheduleKind::kRandom)
    words.insert(words.end(), {"--schedule", FormatSchedule(machine)});
  words.insert(words.end(), {"--fail", rule.ToString(), "--strict", "--"});
  words.insert(words.end(), command.begin(), command.end());
  std::ranges::transform(words, words.begin(), internal::ShellWord);
  return internal::Join(words, " ");
}

}  // namespace

Result<int> Sweep(MachineDescription machine, const SweepOptions& options, const Command& command) {
  CUSEAM_ASSIGN_OR_RETURN(const int jobs, JobCount(options.jobs, options.on_gpu.has_value()));
  const Result<int> limit =
      options.limit ? internal::ParseInRange(*options.limit, 1, INT_MAX) : INT_MAX;
  if (!limit) return BadArgument("--limit: " + limit.error().message);
  if (machine.faults.size() == kMaxFaultRules)
    return BadArgument("--fail: a sweep needs room for one more rule");

  const Checks& checks = options.checks;
  Watching watching{.explains = options.explains,
                    .callers = !checks.ignores_leaks,
                    .sites = options.by_site,
                    .sanitizers = true,
                    .torch_on_host = options.torch_on_host,
                    .on_gpu = options.on_gpu};
  CUSEAM_ASSIGN_OR_RETURN(const Outcome baseline, RunWithoutFaults(machine, watching, command));
  watching.sites = false;
  if (baseline.verdict != Verdict::kPassed) {
    Say("the command does not pass without faults: " + baseline.cause());
    if (const std::string words = baseline.LastWords(); !words.empty()) Say("it said: " + words);
    return baseline.verdict == Verdict::kSkipped ? kExitSkipped : kExitFinding;
  }
  if (const std::vector<std::string>& gaps = baseline.run.report.incomplete; !gaps.empty()) {
    Say("the run without faults cannot be checked: " + gaps.front());
    return kExitFinding;
  }
  const std::vector<FaultRule> rules =
      (options.by_site ? model::PlanSweepBySite : model::PlanSweep)(baseline.run, *limit);
  if (rules.empty())
    return BadArgument("the command made no driver call, so there is nothing to sweep");
  SetDeadlines(machine, baseline);
  Announce(rules.size(), jobs, baseline, options.by_site);

  std::map<std::size_t, std::string> findings;
  std::size_t unfired = 0;
  const std::size_t rule_count = machine.faults.size() + 1;
  const auto plan = [&](std::size_t i) {
    BatchRun run{rules[i].ToString(), machine};
    run.machine.faults.push_back(rules[i]);
    return run;
  };
  const auto finish = [&](std::size_t i, Outcome outcome) {
    outcome.run.report = checks.Heeded(std::move(outcome.run.report));
    if (outcome.run.Firings(rule_count - 1) == 0) ++unfired;
    if (auto finding = FindingOf(baseline, outcome, rules[i], rule_count))
      findings[i] = *std::move(finding);
  };
  CUSEAM_RETURN_IF_ERROR(RunBatch({.count = rules.size(),
                                   .plan = plan,
                                   .finish = finish,
                                   .jobs = static_cast<std::size_t>(jobs),
                                   .watching = watching,
                                   .logs_progress = true},
                                  command));

  for (const std::string& line : checks.Heeded(baseline.run.report).Summary())
    std::cout << "without faults: " << line << "\n";
  model::DropRepeats(findings);
  for (const auto& [i, finding] : findings) {
    std::cout << rules[i].ToString() << ": " << finding << "\n  "
              << CommandThatRepeats(machine, options.run_words, rules[i], finding, command) << "\n";
  }
  if (unfired > 0)
    Say("warning: " + std::to_string(unfired) +
        " rules never fired, because the command's calls vary from run to run");
  std::cout << rules.size() << " runs, " << findings.size()
            << (findings.size() == 1 ? " finding" : " findings") << "\n"
            << std::flush;
  if (!std::cout) return BadArgument("cannot write to standard output");
  return findings.empty() ? 0 : kExitFinding;
}

}  // namespace cuseam::cli
