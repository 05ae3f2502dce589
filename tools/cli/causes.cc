#include "cuseam/tools/cli/causes.h"

#include <sys/wait.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "cuseam/driver/text.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/lookup_blame.h"

namespace cuseam::cli {
namespace {

using model::EventKind;

std::string HowItEnded(const Outcome& outcome) {
  if (outcome.timed_out_after) return "timed out after " + FormatSeconds(*outcome.timed_out_after);
  if (WIFSIGNALED(outcome.wait_status)) return SignalName(WTERMSIG(outcome.wait_status));
  return "exit " + std::to_string(WEXITSTATUS(outcome.wait_status));
}

// From the words of the loader, or of dlerror.
std::optional<std::string> LoaderComplaint(const Outcome& outcome) {
  constexpr std::string_view kUndefined = "undefined symbol: ";
  constexpr char kSymbolLetters[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  for (const std::string_view text : {std::string_view(outcome.errors), {outcome.output}}) {
    if (const std::size_t at = text.rfind(kUndefined); at != std::string_view::npos) {
      const std::string_view rest = text.substr(at + kUndefined.size());
      return "undefined symbol " +
             std::string(rest.substr(0, rest.find_first_not_of(kSymbolLetters)));
    }
    if (text.find("libcuda.so.1: cannot open shared object file") != std::string_view::npos) {
      return "libcuda.so.1 not found";
    }
  }
  return std::nullopt;
}

Controls ControlsOf(const Outcome& failed, const std::vector<Outcome>& outcomes) {
  std::set<std::string_view> tests;
  for (const TestResult* test : failed.FailedTests()) tests.insert(test->name);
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
  Inquiry(const Outcome& outcome, Controls controls)
      : outcome_(outcome), controls_(std::move(controls)) {}

  std::vector<std::string> Causes() && {
    DescribeEnding();
    const std::size_t symptoms = causes_.size();
    BlameTheMachine();
    AddLast("the host accessed device memory", EventKind::kHostAccess);
    // A wrong revision often shows as one of the program's faults, so those do not rule it out.
    if (causes_.size() == symptoms && outcome_.verdict == Verdict::kFailed && !OnlyChecksFailed()) {
      BlameALookup();
    }
    BlameTheProgram();
    return std::move(causes_);
  }

 private:
  bool OnlyChecksFailed() const {
    return outcome_.wait_status == 0 && outcome_.FailedTests().empty();
  }

  // The subjects of a kind that no control has.
  std::vector<std::string> Unusual(EventKind kind) const {
    std::vector<std::string> subjects = outcome_.run.Subjects(kind);
    std::erase_if(subjects, [&](const std::string& subject) {
      return std::ranges::any_of(
          controls_, [&](const Outcome* it) { return it->run.Count(kind, subject) > 0; });
    });
    return subjects;
  }

  void AddLast(const char* label, EventKind kind) {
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
    if (WIFEXITED(outcome_.wait_status)) AddLast("a process crashed: ", EventKind::kCrash);
    if (const std::size_t failed = outcome_.FailedTests().size()) {
      Add(internal::Counted(failed, "test") + " failed");
    }
  }

  void BlameTheMachine() {
    const std::optional<std::string> complaint = LoaderComplaint(outcome_);
    const auto complains_too = [&](const Outcome* it) { return LoaderComplaint(*it) == complaint; };
    if (std::ranges::none_of(controls_, complains_too)) Add(complaint);
    AddLast("cuInit gave ", EventKind::kInitFailed);
    AddLast("", EventKind::kRuntimeTooNew);
    AddLast("not modelled: ", EventKind::kNotModelled);
    AddKernels("no stand-in for kernel ", outcome_.run.Subjects(EventKind::kKernelMissing));
  }

  void BlameALookup() {
    std::optional<std::string> cause = BlameMissingFunction(outcome_, controls_);
    if (!cause) cause = BlameRevision(outcome_, controls_);
    if (!cause && !Unusual(EventKind::kNullCall).empty()) cause = "a call through a null pointer";
    Add(cause);
  }

  void BlameTheProgram() {
    AddLast("misuse: ", EventKind::kMisuse);
    AddLast("misuse: ", EventKind::kEarlyRelease);
    AddLast("hang: ", EventKind::kHang);
    AddLast("incomplete: ", EventKind::kIncomplete);
    if (!outcome_.checks.strict || !OnlyChecksFailed()) return;
    if (const Report report = outcome_.checks.Heeded(outcome_.run.report); !report.leaks.empty()) {
      const Leak& leak = report.leaks.front();
      Add("leaked " + leak.kind + " from " + leak.call +
          (leak.caller.empty() ? "" : " in " + leak.caller));
    }
    AddKernels("skipped kernel ", outcome_.run.Subjects(EventKind::kKernelSkipped));
  }

  const Outcome& outcome_;
  const Controls controls_;
  std::vector<std::string> causes_;
};

}  // namespace

void FindCauses(std::vector<Outcome>& outcomes) {
  for (Outcome& outcome : outcomes) {
    if (outcome.verdict == Verdict::kPassed) continue;
    outcome.causes = Inquiry(outcome, ControlsOf(outcome, outcomes)).Causes();
  }
}

}  // namespace cuseam::cli
