#include "cuseam/fake_driver/harness/sweep_plan.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <sstream>
#include <tuple>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/harness/callers.h"
#include "cuseam/fake_driver/harness/runtime_twins.h"

namespace cuseam::model {
namespace {

// What stays alive if the rule's call fails. A mapping that stays holds on to its reservation.
std::vector<HandleKind> KindsKeptBy(const FaultRule& rule) {
  const std::optional<Callee> callee = internal::CalleeOf(rule);
  const HandleKind kind = callee ? FactsOf(TwinOf(*callee)).releases : HandleKind::kNone;
  if (kind == HandleKind::kMapping) return {kind, HandleKind::kReservation};
  return {kind};
}

// Handles and occurrences shift from run to run. These do not.
auto IdentityOf(const Leak& leak) { return std::tuple(leak.call, leak.size, leak.rank); }

std::vector<Leak> NewLeaks(const RunRecord& baseline, const RunRecord& run, const FaultRule& rule,
                           std::uint64_t firings) {
  std::map<std::string, std::uint64_t> excused_kinds;
  for (const HandleKind kind : KindsKeptBy(rule)) {
    // A context would have taken its contents with it, and one unmap may cover many mappings.
    if (firings > 0 && (kind == HandleKind::kPrimaryContext || kind == HandleKind::kContext ||
                        kind == HandleKind::kGreenContext)) {
      return {};
    }
    excused_kinds[NameOfKind(kind)] =
        kind == HandleKind::kMapping && firings > 0 ? UINT64_MAX : firings;
  }
  std::map<decltype(IdentityOf(Leak())), std::uint64_t> known;
  for (const Leak& leak : baseline.report.leaks) ++known[IdentityOf(leak)];

  const auto take = [](std::uint64_t& allowance) {
    if (allowance == 0) return false;
    --allowance;
    return true;
  };
  std::vector<Leak> leaks;
  for (const Leak& leak : run.report.leaks) {
    if (!take(known[IdentityOf(leak)]) && !take(excused_kinds[leak.kind])) leaks.push_back(leak);
  }
  return leaks;
}

// Occurrences, by rank and callee.
using Calls = std::map<std::pair<std::optional<int>, std::size_t>, std::set<std::uint64_t>>;

std::vector<FaultRule> RulesThatFail(const RunRecord& baseline, const Calls& calls,
                                     std::uint64_t most_of_each) {
  // The fake's runtime is swept through the calls that it makes of the driver.
  const bool sweeps_runtime = baseline.Count(NoteKind::kLoaded, kMaskNote) > 0;
  std::vector<FaultRule> rules;
  for (const auto& [key, occurrences] : calls) {
    const auto callee = static_cast<Callee>(key.second);
    if (!sweeps_runtime && FactsOf(callee).library == internal::ApiLibrary::kRuntime) continue;
    FaultRule rule{.error = static_cast<CUresult>(FactsOf(TwinOf(callee)).sweep_error),
                   .rank = key.first};
    SetCallee(rule, callee);
    std::uint64_t left = rule.error != CUDA_SUCCESS ? most_of_each : 0;
    for (auto at = occurrences.begin(); at != occurrences.end() && left > 0; ++at, --left) {
      for (const bool persistent : {false, true}) {
        rule.occurrence = *at;
        rule.persistent = persistent;
        rules.push_back(rule);
      }
    }
  }
  return rules;
}

}  // namespace

std::vector<FaultRule> PlanSweep(const RunRecord& baseline, std::uint64_t most_of_each) {
  Calls calls;
  for (const auto& [record, handles] : baseline.processes) {
    for (std::size_t callee = 0; callee < internal::kCalleeCount; ++callee) {
      for (std::uint64_t i = 1; i <= std::min(record.calls[callee], most_of_each); ++i) {
        calls[{record.KnownRank(), callee}].insert(i);
      }
    }
  }
  return RulesThatFail(baseline, calls, most_of_each);
}

// The note's count is the occurrence. Every visit from the third on overwrites one note.
void NoteCallSite(const Journal& journal, std::uint64_t ledger, NoteId stack, std::uint64_t visit,
                  Origin origin) {
  journal.SetCount(NoteKind::kCallSite,
                   std::to_string(ledger) + ' ' + std::to_string(static_cast<int>(origin.callee)) +
                       ' ' + std::to_string(stack) + ' ' +
                       std::to_string(std::min<std::uint64_t>(visit, 3)),
                   origin.occurrence);
}

// Several stacks may have one site. Their first and last calls include the site's.
std::vector<FaultRule> PlanSweepBySite(const RunRecord& baseline, std::uint64_t most_of_each) {
  CallerFinder finder;
  std::map<NoteId, Frame> sites;
  std::map<std::tuple<std::size_t, std::size_t, Frame>, std::set<std::uint64_t>> visits;
  for (const Note& note : baseline.notes) {
    if (note.kind == NoteKind::kStack) sites[note.id] = finder.FindSite(ParseStack(note.subject));
    if (note.kind != NoteKind::kCallSite) continue;
    std::size_t ledger = 0;
    std::size_t callee = 0;
    NoteId stack = 0;
    std::istringstream(note.subject) >> ledger >> callee >> stack;
    if (ledger >= baseline.processes.size()) continue;  // It started as the run ended.
    visits[{ledger, callee, sites[stack]}].insert(note.count);
  }
  Calls calls;
  for (const auto& [key, occurrences] : visits) {
    const auto& [ledger, callee, site] = key;
    std::set<std::uint64_t>& chosen =
        calls[{baseline.processes[ledger].record.KnownRank(), callee}];
    std::copy_n(occurrences.begin(), std::min<std::size_t>(occurrences.size(), 2),
                std::inserter(chosen, chosen.end()));
    chosen.insert(*occurrences.rbegin());
  }
  return RulesThatFail(baseline, calls, most_of_each);
}

std::optional<std::string> FindHarm(const RunRecord& baseline, const RunRecord& run,
                                    const FaultRule& rule, std::size_t rule_count) {
  for (const Note& note : run.notes) {
    // A test of death, or a runtime that probes memory, crashes without any fault.
    if (note.kind == NoteKind::kCrash && note.count > baseline.Count(note.kind, note.subject))
      return "crash: " + note.subject;
  }
  for (const NoteKind kind : {NoteKind::kHang, NoteKind::kMisuse, NoteKind::kEarlyRelease}) {
    // That error says that the context is dead, so no queued work is left to wait for.
    if (kind == NoteKind::kEarlyRelease && rule.error == CUDA_ERROR_LAUNCH_FAILED) continue;
    const char* label = kind == NoteKind::kHang ? "hang: " : "misuse: ";
    for (const std::string& subject : run.Subjects(kind)) {
      if (baseline.Count(kind, subject) == 0) return label + subject;
    }
  }
  for (const auto& [identity, place] : run.race_places) {
    if (!baseline.race_places.contains(identity))
      return "race: " + run.report.races[place].ToString();
  }
  for (const auto& [identity, place] : run.use_places) {
    if (!baseline.use_places.contains(identity))
      return "uninitialized: " + run.report.uninitialized[place].ToString();
  }
  if (!run.report.incomplete.empty()) return "incomplete: " + run.report.incomplete.front();
  const Report leaked{NewLeaks(baseline, run, rule, run.Firings(rule_count - 1))};
  if (leaked.leaks.empty()) return std::nullopt;
  return internal::Join(leaked.Summary(), "; ");
}

void DropRepeats(std::map<std::size_t, std::string>& findings) {
  const auto kind = [](const std::string& finding) { return finding.substr(0, finding.find(':')); };
  std::erase_if(findings, [&](const auto& entry) {
    const auto once = entry.first % 2 == 1 ? findings.find(entry.first - 1) : findings.end();
    return once != findings.end() && kind(once->second) == kind(entry.second);
  });
}

}  // namespace cuseam::model
