#include "cuseam/fake_driver/testing/sweep.h"

#include <cstdlib>
#include <map>

#include "cuseam/fake_driver/harness/sweep_plan.h"
#include "cuseam/fake_driver/live_machine/live_machine.h"
#include "cuseam/fake_driver/testing/isolation.h"

namespace cuseam {
namespace internal {

class Sweeper {
 public:
  using Scenario = std::function<void(const FakeMachine&)>;

  Sweeper(const Scenario& scenario, SweepOptions options)
      : scenario_(scenario), options_(std::move(options)) {
    double& hang_after = options_.machine.hang_after_seconds;
    if (hang_after == MachineDescription().hang_after_seconds) hang_after = 2;
  }

  SweepResult Run() {
    const FakeMachine machine(options_.machine);
    scenario_(machine);
    baseline_ = Read(machine);

    const char* only = std::getenv("CUSEAM_SWEEP_RULE");
    const std::vector<FaultRule> rules = only != nullptr
                                             ? std::vector{ValueOrThrow(FaultRule::Parse(only))}
                                             : model::PlanSweep(baseline_, options_.limit);
    std::map<std::size_t, std::string> findings;
    for (std::size_t i = 0; i < rules.size(); ++i) {
      std::string finding = Find(rules[i]);
      if (!finding.empty()) findings[i] = std::move(finding);
    }
    model::DropRepeats(findings);

    SweepResult result{.runs = rules.size(), .without_faults = baseline_.report};
    for (const auto& [i, what] : findings) result.findings.push_back({rules[i], what});
    return result;
  }

 private:
  static model::RunRecord Read(const FakeMachine& machine) {
    const model::LiveMachine& live_machine = *machine.live_machine_;
    if (!live_machine.file) throw DriverException(live_machine.file.error());
    return model::ReadRun(live_machine.description, *live_machine.file, live_machine.journal);
  }

  // Empty for no finding. Noting who made each handle is much of a run's cost, and only a leak
  // needs it.
  std::string Find(const FaultRule& rule) const {
    const auto run = [&](bool notes_callers) {
      return options_.isolate ? TryInChild(rule, notes_callers) : Try(rule, notes_callers);
    };
    std::string finding = run(false);
    if (!finding.starts_with("leak")) return finding;
    std::string with_callers = run(true);
    return with_callers.starts_with("leak") ? with_callers : finding;
  }

  std::string Try(const FaultRule& rule, bool notes_callers) const {
    const ::testing::ScopedTrace trace(__FILE__, __LINE__, "CUSEAM_SWEEP_RULE=" + rule.ToString());
    MachineDescription description = options_.machine;
    description.faults.push_back(rule);
    const FakeMachine machine(std::move(description));
    if (!notes_callers) machine.live_machine_->stack_depth = 0;
    try {
      scenario_(machine);
    } catch (const DriverException&) {  // NOLINT(bugprone-empty-catch): a clean exit with an error.
    } catch (const std::exception& error) {
      return std::string("crash: uncaught exception: ") + error.what();
    }
    return model::FindHarm(baseline_, Read(machine), rule, machine.description().faults.size())
        .value_or("");
  }

  std::string TryInChild(const FaultRule& rule, bool notes_callers) const {
    using enum ForkedTask::Ending::Kind;
    const auto [kind, text] = ForkedTask([&] {
                                return Try(rule, notes_callers);
                              }).Join(ForkedTask::Clock::now() + options_.timeout);
    return (kind == kDied ? "crash: " : kind == kTimedOut ? "hang: " : "") + text;
  }

  const Scenario& scenario_;
  SweepOptions options_;
  model::RunRecord baseline_;
};

}  // namespace internal

SweepResult SweepMachine(const std::function<void(const FakeMachine&)>& scenario,
                         const SweepOptions& options) {
  return internal::Sweeper(scenario, options).Run();
}

SweepResult Sweep(const std::function<void(FakeDriver&)>& scenario, const SweepOptions& options) {
  const auto with_driver = [&](const FakeMachine& machine) {
    FakeDriver driver(machine, internal::SeeingEveryGpu(machine));
    scenario(driver);
  };
  return SweepMachine(with_driver, options);
}

::testing::AssertionResult FoundNothing(const SweepResult& result) {
  if (result.runs == 0) return ::testing::AssertionFailure() << "the scenario made no driver call";
  Report baseline = result.without_faults;
  baseline.skipped_kernels.clear();
  ::testing::AssertionResult verdict(result.findings.empty() && baseline.clean());
  verdict << result.runs << " runs";
  for (const std::string& line : baseline.Summary()) verdict << "\nwithout faults: " << line;
  const ::testing::TestInfo* test = ::testing::UnitTest::GetInstance()->current_test_info();
  for (const auto& [rule, what] : result.findings) {
    verdict << "\n"
            << what << "\n  CUSEAM_SWEEP_RULE=" << rule.ToString() << " "
            << program_invocation_name;
    if (test != nullptr)
      verdict << " --gtest_filter=" << test->test_suite_name() << "." << test->name();
  }
  return verdict;
}

}  // namespace cuseam
