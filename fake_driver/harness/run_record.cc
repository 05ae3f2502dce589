#include "cuseam/fake_driver/harness/run_record.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "cuseam/fake_driver/harness/callers.h"
#include "cuseam/fake_driver/live_machine/finding_notes.h"

namespace cuseam::model {
namespace {

void AddNote(Report& report, const Note& note) {
  switch (note.kind) {
    case NoteKind::kMisuse:
    case NoteKind::kEarlyRelease:
      return report.misuse.push_back(note.subject);
    case NoteKind::kHang:
      return report.hangs.push_back(note.subject);
    case NoteKind::kNotModelled:
      return report.unmodelled.push_back(note.subject);
    case NoteKind::kKernelMissing:
      return report.unmodelled.push_back("kernel " + note.subject);
    case NoteKind::kIncomplete:
      return report.incomplete.push_back(note.subject);
    case NoteKind::kKernelSkipped:
      report.skipped_kernels[note.subject] = note.count;
      return;
    case NoteKind::kHostOperator:
      report.host_operators[note.subject] = note.count;
      return;
    default:
      return;
  }
}

// Of the stacks that made a live handle.
std::map<NoteId, Caller> FindCallers(const RunRecord& run) {
  std::map<NoteId, Caller> callers;
  for (const ProcessLedger& ledger : run.processes) {
    for (const LiveHandle& live : ledger.handles) callers.try_emplace(live.stack);
  }
  CallerFinder finder;
  for (const Note& note : run.notes) {
    if (note.kind != NoteKind::kStack || !callers.contains(note.id)) continue;
    callers[note.id] = finder.Find(ParseStack(note.subject));
  }
  return callers;
}

std::vector<Leak> LeaksOf(const RunRecord& run) {
  const std::map<NoteId, Caller> callers = FindCallers(run);
  std::vector<Leak> leaks;
  for (const auto& [record, handles] : run.processes) {
    for (const LiveHandle& live : handles) {
      const Caller& caller = callers.at(live.stack);
      leaks.push_back({NameOfKind(live.kind), live.handle, live.size,
                       FactsOf(live.origin.callee).name, live.origin.occurrence, record.process,
                       record.KnownRank(), caller.function, caller.line});
    }
  }
  std::ranges::sort(leaks, {}, [](const Leak& leak) {
    return std::tie(leak.rank, leak.process, leak.call, leak.occurrence);
  });
  return leaks;
}

bool IsSuppressed(const MachineDescription& machine, std::string_view check,
                  const NotedAccess& noted) {
  return std::ranges::any_of(machine.suppressions, [&](const Suppression& it) {
    return it.check == check && (it.Matches(noted.access.by) || it.Matches(noted.access.line));
  });
}

// Finds the lines of calls, drops what is suppressed, and merges what several processes found, or
// several stacks of one line.
void AddFindings(const MachineDescription& machine, RunRecord& run) {
  CallerFinder finder;
  const auto find_line = [&](NotedAccess& noted) {
    const auto stack = std::ranges::find(run.notes, std::exchange(noted.stack, 0), &Note::id);
    if (stack != run.notes.end() && stack->kind == NoteKind::kStack)
      noted.access.line = finder.Find(ParseStack(stack->subject)).line;
  };
  const auto merge = [](auto& list, auto& places, const std::string& identity, auto finding) {
    const auto [place, is_new] = places.try_emplace(identity, list.size());
    is_new ? list.push_back(std::move(finding)) : void(list[place->second].count += finding.count);
  };
  for (const Note& note : run.notes) {
    if (note.kind == NoteKind::kRace) {
      NotedRace it = NotedRace::FromSubject(note.subject);
      find_line(it.first);
      find_line(it.second);
      if (IsSuppressed(machine, "races", it.first) || IsSuppressed(machine, "races", it.second))
        continue;
      merge(run.report.races, run.race_places, it.Identity(),
            Race{it.first.access, it.second.access, it.memory, it.missing, note.count});
    } else if (note.kind == NoteKind::kUninitialized) {
      NotedUse it = NotedUse::FromSubject(note.subject);
      find_line(it.use);
      if (IsSuppressed(machine, "uninitialized", it.use)) continue;
      merge(run.report.uninitialized, run.use_places, it.Identity(),
            UninitializedUse{it.use.access, it.memory, it.origin, note.count});
    }
  }
}

}  // namespace

std::vector<std::string> RunRecord::Subjects(NoteKind kind) const {
  std::vector<std::string> subjects;
  for (const Note& note : notes) {
    if (note.kind == kind) subjects.push_back(note.subject);
  }
  return subjects;
}

std::uint64_t RunRecord::Count(NoteKind kind, std::string_view subject) const {
  const auto found = std::ranges::find_if(
      notes, [&](const Note& note) { return note.kind == kind && note.subject == subject; });
  return found != notes.end() ? found->count : 0;
}

std::uint64_t RunRecord::Firings(std::size_t rule) const {
  std::uint64_t firings = 0;
  for (const ProcessLedger& ledger : processes) firings += ledger.record.firings.at(rule);
  return firings;
}

RunRecord ReadRun(const MachineDescription& machine, const SharedFile& file,
                  const Journal& journal) {
  RunRecord run;
  Report& report = run.report;
  run.processes = ReadLedgers(file, report.incomplete);
  // Second, so that it has the stack of every handle.
  if (!Journal::IsEmpty(file)) run.notes = journal.Read();
  for (const Note& note : run.notes) AddNote(report, note);
  report.leaks = LeaksOf(run);
  AddFindings(machine, run);

  for (std::size_t i = 0; i < std::min(machine.faults.size(), kMaxFaultRules); ++i) {
    if (run.Firings(i) == 0) report.unfired_rules.push_back(machine.faults[i].ToString());
  }
  for (const LostGpu& lost : machine.lost_gpus) {
    if (ReadCallsOnGpu(file, lost.gpu) < lost.call) report.unfired_rules.push_back(lost.ToString());
  }
  return run;
}

}  // namespace cuseam::model
