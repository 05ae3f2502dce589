#include "cuseam/fake_driver/harness/sweep_plan.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <sstream>
#include <tuple>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/harness/callers.h"

namespace cuseam::model {
namespace {

// Empty for a call that does not fail on valid arguments.
std::optional<CUresult> PlausibleError(std::string_view name) {
  // The first that is part of the name decides.
  constexpr std::pair<std::string_view, CUresult> kErrors[] = {
      {"cuGetError", CUDA_SUCCESS},
      {"cuDriverGetVersion", CUDA_SUCCESS},
      {"cuInit", CUDA_ERROR_NO_DEVICE},
      {"cuMulticastAddDevice", CUDA_ERROR_ILLEGAL_STATE},
      {"Granularity", CUDA_ERROR_NOT_SUPPORTED},
      {"Split", CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION},
      {"cuDeviceGet", CUDA_ERROR_INVALID_DEVICE},
      {"cuMemGetAllocation", CUDA_ERROR_NOT_SUPPORTED},
      {"cuMemRetain", CUDA_ERROR_NOT_SUPPORTED},
      {"cuMemExport", CUDA_ERROR_NOT_SUPPORTED},
      {"cuMemImport", CUDA_ERROR_NOT_SUPPORTED},
      {"Alloc", CUDA_ERROR_OUT_OF_MEMORY},
      {"Create", CUDA_ERROR_OUT_OF_MEMORY},
      {"Retain", CUDA_ERROR_OUT_OF_MEMORY},
      {"Reserve", CUDA_ERROR_OUT_OF_MEMORY},
      {"Register", CUDA_ERROR_OUT_OF_MEMORY},
      {"Load", CUDA_ERROR_OUT_OF_MEMORY},
      {"Instantiate", CUDA_ERROR_OUT_OF_MEMORY},
      {"GenerateDesc", CUDA_ERROR_OUT_OF_MEMORY},
      {"cuMemMap", CUDA_ERROR_OUT_OF_MEMORY},
      {"cuMemSetAccess", CUDA_ERROR_OUT_OF_MEMORY},
      {"cuMulticastBind", CUDA_ERROR_OUT_OF_MEMORY},
      {"cuIpcOpen", CUDA_ERROR_MAP_FAILED},
      {"", CUDA_ERROR_LAUNCH_FAILED},  // Almost any call may report that an earlier kernel faulted.
  };
  const auto* const row = std::ranges::find_if(
      kErrors, [&](const auto& entry) { return name.find(entry.first) != std::string_view::npos; });
  return row->second != CUDA_SUCCESS ? std::optional(row->second) : std::nullopt;
}

// Handles and occurrences shift from run to run. These do not.
auto IdentityOf(const Leak& leak) { return std::tuple(leak.call, leak.size, leak.rank); }

std::vector<Leak> NewLeaks(const RunRecord& baseline, const RunRecord& run, EntryPoint failed,
                           std::uint64_t firings) {
  const std::vector<HandleKind> released = KindsReleasedBy(failed);
  std::map<std::string, std::uint64_t> excused_kinds;
  for (const HandleKind kind : released) {
    // A context would have taken its contents with it, and one unmap may cover many mappings.
    if (firings > 0 && (kind == HandleKind::kPrimaryContext || kind == HandleKind::kContext ||
                        kind == HandleKind::kGreenContext)) {
      return {};
    }
    excused_kinds[NameOf(kind)] =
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

// Occurrences, by rank and entry point.
using Calls = std::map<std::pair<std::optional<int>, std::size_t>, std::set<std::uint64_t>>;

std::vector<FaultRule> RulesThatFail(const Calls& calls, std::uint64_t most_of_each) {
  std::vector<FaultRule> rules;
  for (const auto& [key, occurrences] : calls) {
    const auto [rank, entry] = key;
    const std::optional<CUresult> error = PlausibleError(kEntryPoints[entry].name);
    std::uint64_t left = error ? most_of_each : 0;
    for (auto at = occurrences.begin(); at != occurrences.end() && left > 0; ++at, --left) {
      for (const bool persistent : {false, true}) {
        rules.push_back(
            {static_cast<EntryPoint>(entry), *error, *at, persistent, std::nullopt, rank});
      }
    }
  }
  return rules;
}

}  // namespace

std::vector<FaultRule> PlanSweep(const RunRecord& baseline, std::uint64_t most_of_each) {
  Calls calls;
  for (const auto& [record, handles] : baseline.processes) {
    for (std::size_t entry = 0; entry < kEntryPointCount; ++entry) {
      for (std::uint64_t i = 1; i <= std::min(record.calls[entry], most_of_each); ++i) {
        calls[{record.KnownRank(), entry}].insert(i);
      }
    }
  }
  return RulesThatFail(calls, most_of_each);
}

// The note's count is the occurrence. Every visit from the third on overwrites one note.
void NoteCallSite(const Journal& journal, std::uint64_t ledger, NoteId stack, std::uint64_t visit,
                  Origin origin) {
  journal.SetCount(NoteKind::kCallSite,
                   std::to_string(ledger) + ' ' + std::to_string(static_cast<int>(origin.entry)) +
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
    std::size_t entry = 0;
    NoteId stack = 0;
    std::istringstream(note.subject) >> ledger >> entry >> stack;
    if (ledger >= baseline.processes.size()) continue;  // It started as the run ended.
    visits[{ledger, entry, sites[stack]}].insert(note.count);
  }
  Calls calls;
  for (const auto& [key, occurrences] : visits) {
    const auto& [ledger, entry, site] = key;
    std::set<std::uint64_t>& chosen = calls[{baseline.processes[ledger].record.KnownRank(), entry}];
    std::copy_n(occurrences.begin(), std::min<std::size_t>(occurrences.size(), 2),
                std::inserter(chosen, chosen.end()));
    chosen.insert(*occurrences.rbegin());
  }
  return RulesThatFail(calls, most_of_each);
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
  if (!run.report.incomplete.empty()) return "incomplete: " + run.report.incomplete.front();
  const Report leaked{NewLeaks(baseline, run, rule.entry, run.Firings(rule_count - 1))};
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
