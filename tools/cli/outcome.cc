#include "cuseam/tools/cli/outcome.h"

#include <sys/wait.h>

#include <algorithm>
#include <set>
#include <string_view>

#include "cuseam/driver/text.h"
#include "cuseam/tools/cli/exit_status.h"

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

std::optional<std::string> LastSubject(const Outcome& outcome, EventKind kind,
                                       const std::set<std::string>& harmless = {}) {
  std::optional<std::string> last;
  for (const model::JournalEvent& event : outcome.run.events) {
    if (event.kind == kind && !harmless.contains(event.subject)) last = event.subject;
  }
  return last;
}

std::string CauseOf(const Outcome& outcome, const std::set<std::string>& harmless) {
  std::vector<std::string> parts = {HowItEnded(outcome)};
  const auto add = [&](const char* label, const std::optional<std::string>& subject) {
    if (subject) parts.push_back(label + *subject);
  };
  add("", LoaderComplaint(outcome));
  add("cuInit gave ", LastSubject(outcome, EventKind::kInitFailed));
  add("not modelled: ", LastSubject(outcome, EventKind::kNotModelled, harmless));
  add("no stand-in for kernel ", LastSubject(outcome, EventKind::kKernelMissing, harmless));
  add("misuse: ", LastSubject(outcome, EventKind::kMisuse, harmless));
  add("misuse: ", LastSubject(outcome, EventKind::kEarlyRelease, harmless));
  add("hang: ", LastSubject(outcome, EventKind::kHang, harmless));
  if (const Report& report = outcome.run.report; outcome.strict && outcome.wait_status == 0) {
    if (!report.leaks.empty())
      parts.push_back("leaked " + report.leaks[0].kind + " from " + report.leaks[0].call);
    add("skipped kernel ", LastSubject(outcome, EventKind::kKernelSkipped));
  }
  if (parts.size() == 1) {
    add("last failed lookup: ", LastSubject(outcome, EventKind::kLookupFailed, harmless));
  }
  return internal::Join(parts, "; ");
}

// An exit status alone tells few failures apart, so the last words count too. Their numbers do
// not: those are versions, addresses and times.
std::string SignatureOf(const Outcome& outcome) {
  std::string signature = outcome.cause;
  if (!signature.starts_with("exit") || signature.find(';') != std::string::npos) return signature;
  for (const std::string& word : internal::Split(outcome.LastWords(), ' ')) {
    if (word.find_first_of("0123456789") == std::string::npos) signature += ' ' + word;
  }
  return signature;
}

}  // namespace

const char* NameOf(Verdict verdict) {
  if (verdict == Verdict::kPassed) return "passed";
  return verdict == Verdict::kFailed ? "failed" : "skipped";
}

Verdict Outcome::verdict() const {
  if (timed_out_after || !WIFEXITED(wait_status)) return Verdict::kFailed;
  if (WEXITSTATUS(wait_status) == kExitSkipped) return Verdict::kSkipped;
  return WEXITSTATUS(wait_status) == 0 && (!strict || run.report.clean()) ? Verdict::kPassed
                                                                          : Verdict::kFailed;
}

std::string Outcome::LastWords() const {
  for (std::string_view text : {std::string_view(errors), std::string_view(output)}) {
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    if (!text.empty()) return std::string(text.substr(text.rfind('\n') + 1));
  }
  return "";
}

void FindCauses(std::vector<Outcome>& outcomes) {
  std::set<std::string> harmless;
  for (const Outcome& outcome : outcomes) {
    if (outcome.verdict() != Verdict::kPassed) continue;
    for (const model::JournalEvent& event : outcome.run.events) harmless.insert(event.subject);
  }
  for (Outcome& outcome : outcomes) {
    if (outcome.verdict() != Verdict::kPassed) outcome.cause = CauseOf(outcome, harmless);
  }
}

std::vector<std::vector<const Outcome*>> GroupOutcomes(const std::vector<Outcome>& outcomes) {
  std::vector<std::vector<const Outcome*>> groups;
  for (const Outcome& outcome : outcomes) {
    const auto same = std::ranges::find_if(groups, [&](const auto& group) {
      return SignatureOf(*group.front()) == SignatureOf(outcome);
    });
    (same != groups.end() ? *same : groups.emplace_back()).push_back(&outcome);
  }
  return groups;
}

}  // namespace cuseam::cli
