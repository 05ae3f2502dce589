#include "cuseam/tools/cli/outcome.h"

#include <sys/wait.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <tuple>

#include "cuseam/driver/text.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/markup.h"

namespace cuseam::cli {
namespace {

using internal::Counted;
using model::NoteKind;

Verdict VerdictOn(const Outcome& outcome) {
  if (outcome.timed_out_after || !WIFEXITED(outcome.wait_status)) return Verdict::kFailed;
  if (!outcome.run.Subjects(NoteKind::kKernelMissing).empty()) return Verdict::kFailed;
  if (!outcome.FailedTests().empty()) return Verdict::kFailed;
  const int exit_code = WEXITSTATUS(outcome.wait_status);
  if (exit_code == kExitSkipped) {
    return outcome.checks.FailASkip(outcome.run.report) ? Verdict::kFailed : Verdict::kSkipped;
  }
  return exit_code == 0 && !outcome.checks.Fail(outcome.run.report) ? Verdict::kPassed
                                                                    : Verdict::kFailed;
}

// An exit status alone tells few failures apart, so the last words count too.
std::set<std::string> SignatureOf(const Outcome& outcome) {
  std::set<std::string> tests;
  for (const TestResult* test : outcome.FailedTests()) tests.insert(test->name);
  if (!tests.empty()) return tests;
  if (outcome.verdict == Verdict::kPassed) return {internal::Join(outcome.Caveats())};
  std::string signature = outcome.cause();
  if (!signature.starts_with("exit") || outcome.causes.size() > 1) return {signature};
  return {signature + outcome.LastWordsWithoutNumbers()};
}

bool FollowsDirectly(const std::string& earlier, const std::string& later) {
  const std::span<const Release> all = Releases();
  return std::ranges::adjacent_find(all, [&](const Release& first, const Release& second) {
           return first.name() == earlier && second.name() == later;
         }) != all.end();
}

}  // namespace

std::string Outcome::cause() const { return internal::Join(causes, "; "); }

std::vector<const TestResult*> Outcome::FailedTests() const {
  std::vector<const TestResult*> failed;
  for (const TestResult& test : tests) {
    if (test.verdict == Verdict::kFailed) failed.push_back(&test);
  }
  return failed;
}

bool Outcome::HasMixedResults() const {
  const auto has = [&](Verdict it) { return std::ranges::count(tests, it, &TestResult::verdict); };
  return WIFEXITED(wait_status) && std::ranges::all_of(tests, &TestResult::finished) &&
         has(Verdict::kPassed) > 0 && has(Verdict::kFailed) > 0;
}

std::vector<std::string> Outcome::Caveats() const {
  std::vector<std::string> caveats;
  std::uint64_t launches = 0;
  for (const auto& [kernel, count] : run.report.skipped_kernels) launches += count;
  if (launches > 0) {
    caveats.push_back(Counted(run.report.skipped_kernels.size(), "kernel") + " skipped (" +
                      std::to_string(launches) + (launches == 1 ? " launch)" : " launches)"));
  }
  if (!run.report.host_operators.empty()) caveats.push_back(run.report.HostOperatorsInBrief());
  if (!run.report.races.empty()) caveats.push_back(Counted(run.report.races.size(), "race"));
  if (!run.report.uninitialized.empty())
    caveats.push_back(Counted(run.report.uninitialized.size(), "use") + " of uninitialized memory");
  if (const auto calls = run.Subjects(NoteKind::kNotModelled); !calls.empty()) {
    caveats.push_back(Counted(calls.size(), "call") + " not modelled (" + ListFew(calls) + ")");
  }
  for (const std::string& error : run.Subjects(NoteKind::kInitFailed)) {
    caveats.push_back("cuInit gave " + error);
  }
  if (const auto needs = run.Subjects(NoteKind::kRuntimeTooNew); !needs.empty()) {
    caveats.push_back(ListFew(needs));
  }
  if (const auto skipped = std::ranges::count(tests, Verdict::kSkipped, &TestResult::verdict)) {
    caveats.push_back(std::to_string(skipped) + " of " + Counted(tests.size(), "test") +
                      " skipped");
  }
  for (const std::string& why : run.report.incomplete) caveats.push_back("incomplete: " + why);
  return caveats;
}

std::string Outcome::LastWords() const {
  for (std::string_view text : {std::string_view(errors), std::string_view(output)}) {
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    if (!text.empty()) return std::string(text.substr(text.rfind('\n') + 1));
  }
  return "";
}

std::string Outcome::LastWordsWithoutNumbers() const {
  std::string words;
  for (const std::string& word : internal::Split(LastWords(), ' ')) {
    if (word.find_first_of("0123456789") == std::string::npos) words += ' ' + word;
  }
  return words;
}

void Judge(Outcome& outcome, const Checks& checks) {
  outcome.checks = checks;
  if (WIFEXITED(outcome.wait_status) && WEXITSTATUS(outcome.wait_status) == kExitSkipped) {
    for (TestResult& test : outcome.tests) {
      if (!test.finished) test.verdict = Verdict::kSkipped;
    }
  }
  outcome.verdict = VerdictOn(outcome);
}

std::string OutcomeGroup::Releases() const {
  std::vector<std::string> runs;
  for (std::size_t start = 0, last = 0; start < outcomes.size(); start = ++last) {
    while (last + 1 < outcomes.size() &&
           FollowsDirectly(outcomes[last]->driver, outcomes[last + 1]->driver)) {
      ++last;
    }
    runs.push_back(outcomes[start]->driver + (last > start ? "-" + outcomes[last]->driver : ""));
  }
  return internal::Join(runs);
}

std::string OutcomeGroup::Label() const {
  const bool is_excused = first().verdict == Verdict::kFailed && first().is_too_old;
  return is_excused ? "failed, too old" : NameOf(first().verdict);
}

std::string OutcomeGroup::Why() const {
  if (first().verdict == Verdict::kPassed) return internal::Join(first().Caveats(), "; ");
  std::vector<std::string> shared = first().causes;
  for (const Outcome* outcome : outcomes) {
    std::erase_if(shared,
                  [&](const auto& it) { return std::ranges::count(outcome->causes, it) == 0; });
  }
  return internal::Join(shared, "; ");
}

std::string OutcomeGroup::Quotation() const {
  constexpr std::size_t kLongest = 160;
  const std::string words = first().LastWords();
  // The loader's words, and the fake's own, are in the cause already.
  if (first().verdict == Verdict::kPassed || !first().FailedTests().empty() || words.empty() ||
      words.find("symbol lookup error") != std::string::npos ||
      (words.starts_with("cuseam: ") && first().causes.size() > 1)) {
    return "";
  }
  return first().driver + " said: " + Abridged(words, kLongest);
}

std::vector<OutcomeGroup> GroupOutcomes(const std::vector<Outcome>& outcomes) {
  std::vector<OutcomeGroup> groups;
  std::map<std::tuple<Verdict, bool, std::set<std::string>>, std::size_t> places;
  for (const Outcome& outcome : outcomes) {
    const auto [place, is_new] = places.emplace(
        std::tuple(outcome.verdict, outcome.is_finding(), SignatureOf(outcome)), groups.size());
    (is_new ? groups.emplace_back() : groups[place->second]).outcomes.push_back(&outcome);
  }
  return groups;
}

}  // namespace cuseam::cli
