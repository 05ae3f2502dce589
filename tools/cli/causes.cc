#include "cuseam/tools/cli/causes.h"

#include <sys/wait.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include "cuseam/driver/text.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/lookup_blame.h"

namespace cuseam::cli {
namespace {

// With no address or thread, so that releases with the same finding share a row.
std::string Briefly(const MemoryAccess& access) {
  return access.line.empty() ? access.by : access.by + " at " + access.line;
}

using model::NoteKind;

std::string HowItEnded(const Outcome& outcome) {
  if (outcome.timed_out_after) return "timed out after " + FormatSeconds(*outcome.timed_out_after);
  if (WIFSIGNALED(outcome.wait_status)) return SignalName(WTERMSIG(outcome.wait_status));
  return "exit " + std::to_string(WEXITSTATUS(outcome.wait_status));
}

constexpr char kLibcuda[] = "libcuda.so.1";

// A symbol, or kLibcuda. From the words of the loader, or of dlerror.
std::optional<std::string> MissingForLoader(const Outcome& outcome) {
  constexpr std::string_view kUndefined = "undefined symbol: ";
  constexpr char kSymbolLetters[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  for (const std::string_view text : {std::string_view(outcome.errors), {outcome.output}}) {
    if (const std::size_t at = text.rfind(kUndefined); at != std::string_view::npos) {
      const std::string_view rest = text.substr(at + kUndefined.size());
      return std::string(rest.substr(0, rest.find_first_not_of(kSymbolLetters)));
    }
    if (text.find("libcuda.so.1: cannot open shared object file") != std::string_view::npos) {
      return kLibcuda;
    }
  }
  return std::nullopt;
}

std::set<std::string_view> NamesOfFailedTests(const Outcome& outcome) {
  std::set<std::string_view> names;
  for (const TestResult* test : outcome.FailedTests()) names.insert(test->name);
  return names;
}

auto SymptomsOf(const Outcome& outcome) {
  return std::tuple(HowItEnded(outcome), NamesOfFailedTests(outcome),
                    outcome.LastWordsWithoutNumbers(),
                    outcome.run.Count(NoteKind::kNullCall, "") > 0);
}

Controls ControlsOf(const Outcome& failed, const std::vector<Outcome>& outcomes) {
  const std::set<std::string_view> tests = NamesOfFailedTests(failed);
  Controls controls;
  for (const Outcome& other : outcomes) {
    const auto passed = std::ranges::count_if(other.tests, [&](const TestResult& test) {
      return test.verdict == Verdict::kPassed && tests.contains(test.name);
    });
    if (other.verdict == Verdict::kPassed || (passed > 0 && std::cmp_equal(passed, tests.size()))) {
      controls.push_back(&other);
    }
  }
  return controls;
}

class Inquiry {
 public:
  Inquiry(const Outcome& outcome, Controls controls, std::vector<const Outcome*> twins = {})
      : outcome_(outcome), controls_(std::move(controls)), twins_(std::move(twins)) {
    DescribeEnding();
    const std::size_t symptoms = causes_.size();
    BlameTheMachine();
    if (!LacksAttribution()) AddLast("the host accessed device memory", NoteKind::kHostAccess);
    is_explained_ = causes_.size() > symptoms;
    // A wrong revision often shows as one of the program's faults, so those do not rule it out.
    if (!is_explained_ && outcome_.verdict == Verdict::kFailed && !OnlyChecksFailed()) {
      BlameALookup();
    }
    BlameTheProgram();
  }

  const std::vector<std::string>& causes() const { return causes_; }

  // Whether the machine, or a lookup, was found to be at fault.
  bool is_explained() const { return is_explained_; }

 private:
  // Whether nothing ties the run's notes to the tests that failed, unless those name them.
  bool LacksAttribution() const { return controls_.empty() && outcome_.HasMixedResults(); }

  bool AFailureNames(const std::string& name) const {
    return std::ranges::any_of(outcome_.FailedTests(), [&](const TestResult* test) {
      return test->failure.find(name) != std::string::npos;
    });
  }

  bool OnlyChecksFailed() const {
    return outcome_.wait_status == 0 && outcome_.FailedTests().empty();
  }

  // The subjects of a kind that no control has.
  std::vector<std::string> Unusual(NoteKind kind) const {
    std::vector<std::string> subjects = outcome_.run.Subjects(kind);
    std::erase_if(subjects, [&](const std::string& subject) {
      return std::ranges::any_of(
          controls_, [&](const Outcome* it) { return it->run.Count(kind, subject) > 0; });
    });
    return subjects;
  }

  void AddLast(const char* label, NoteKind kind) {
    if (const auto subjects = Unusual(kind); !subjects.empty()) Add(label + subjects.back());
  }

  void AddKernels(const char* label, std::vector<std::string> kernels) {
    std::ranges::transform(kernels, kernels.begin(), internal::Demangle);
    if (!kernels.empty()) Add(label + ListFew(kernels));
  }

  void Add(std::optional<std::string> cause) {
    if (cause) causes_.push_back(*std::move(cause));
  }

  void DescribeEnding() {
    Add(HowItEnded(outcome_));
    if (WIFEXITED(outcome_.wait_status) && !LacksAttribution()) {
      AddLast("a process crashed: ", NoteKind::kCrash);
    }
    if (const std::size_t failed = outcome_.FailedTests().size()) {
      Add(internal::Counted(failed, "test") + " failed");
    }
  }

  void BlameTheMachine() {
    const std::optional<std::string> missing = MissingForLoader(outcome_);
    const auto misses_too = [&](const Outcome* it) { return MissingForLoader(*it) == missing; };
    // Even a test that failed may have printed a probe that it could do without.
    const bool needs_naming =
        controls_.empty() && !outcome_.FailedTests().empty() && outcome_.tests.back().finished;
    if (missing && std::ranges::none_of(controls_, misses_too) &&
        (!needs_naming || AFailureNames(*missing))) {
      Add(*missing == kLibcuda ? *missing + " not found" : "undefined symbol " + *missing);
    }
    for (const std::string& error : Unusual(NoteKind::kInitFailed)) {
      if (!LacksAttribution() || AFailureNames(error)) Add("cuInit gave " + error);
    }
    AddLast("", NoteKind::kRuntimeTooNew);
    AddLast("not modelled: ", NoteKind::kNotModelled);
    AddKernels("could not run kernel ", outcome_.run.Subjects(NoteKind::kKernelMissing));
  }

  void BlameALookup() {
    std::optional<std::string> cause = BlameMissingFunction(outcome_, controls_, twins_);
    if (!cause) cause = BlameRevision(outcome_, controls_);
    is_explained_ = cause.has_value();
    if (!cause && !LacksAttribution() && !Unusual(NoteKind::kNullCall).empty()) {
      cause = "a call through a null pointer";
    }
    Add(cause);
  }

  void BlameTheProgram() {
    AddLast("misuse: ", NoteKind::kMisuse);
    AddLast("misuse: ", NoteKind::kEarlyRelease);
    AddLast("hang: ", NoteKind::kHang);
    if (const std::vector<Race>& races = outcome_.run.report.races; !races.empty())
      Add("race between " + Briefly(races.front().first) + " and " + Briefly(races.front().second));
    if (const std::vector<UninitializedUse>& uses = outcome_.run.report.uninitialized;
        !uses.empty())
      Add("uninitialized memory in " + Briefly(uses.front().use));
    AddLast("incomplete: ", NoteKind::kIncomplete);
    if (!outcome_.checks.strict || !OnlyChecksFailed()) return;
    if (const Report report = outcome_.checks.Heeded(outcome_.run.report); !report.leaks.empty()) {
      const Leak& leak = report.leaks.front();
      Add("leaked " + leak.kind + " from " + leak.call +
          (leak.caller.empty() ? "" : " in " + leak.caller));
    }
    AddKernels("skipped kernel ", outcome_.run.Subjects(NoteKind::kKernelSkipped));
  }

  const Outcome& outcome_;
  const Controls controls_;
  const std::vector<const Outcome*> twins_;
  std::vector<std::string> causes_;
  bool is_explained_ = false;
};

}  // namespace

void FindCauses(std::vector<Outcome>& outcomes) {
  std::vector<const Outcome*> unexplained;
  for (const Outcome& it : outcomes) {
    if (it.verdict == Verdict::kFailed && !Inquiry(it, ControlsOf(it, outcomes)).is_explained()) {
      unexplained.push_back(&it);
    }
  }
  for (Outcome& outcome : outcomes) {
    if (outcome.verdict == Verdict::kPassed) continue;
    std::vector<const Outcome*> twins = unexplained;
    std::erase_if(twins, [&](const Outcome* it) { return SymptomsOf(*it) != SymptomsOf(outcome); });
    outcome.causes = Inquiry(outcome, ControlsOf(outcome, outcomes), std::move(twins)).causes();
  }
}

}  // namespace cuseam::cli
