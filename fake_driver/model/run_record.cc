#include "cuseam/fake_driver/model/run_record.h"

#include <algorithm>
#include <tuple>

namespace cuseam::model {
namespace {

void AddOnce(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

void AddEvent(Report& report, const JournalEvent& event) {
  switch (event.kind) {
    case EventKind::kMisuse:
    case EventKind::kEarlyRelease:
      return AddOnce(report.misuse, event.subject);
    case EventKind::kHang:
      return AddOnce(report.hangs, event.subject);
    case EventKind::kNotModelled:
      return AddOnce(report.unmodelled, event.subject);
    case EventKind::kKernelMissing:
      return AddOnce(report.unmodelled, "kernel " + event.subject);
    case EventKind::kKernelSkipped:
      ++report.skipped_kernels[event.subject];
      return;
    default:
      return;
  }
}

void AddLeaks(Report& report, const ProcessLedger& ledger) {
  const ProcessRecord& record = ledger.record;
  for (const LiveHandle& live : ledger.handles) {
    report.leaks.push_back(
        {NameOf(live.kind), live.handle, live.size, InfoOf(live.origin.entry).name,
         live.origin.occurrence, record.process,
         record.rank != ProcessRecord::kNoRank ? std::optional(record.rank) : std::nullopt});
  }
}

}  // namespace

std::uint64_t RunRecord::Firings(std::size_t rule) const {
  std::uint64_t firings = 0;
  for (const ProcessLedger& ledger : processes) firings += ledger.record.firings.at(rule);
  return firings;
}

RunRecord ReadRun(const MachineDescription& machine, const NodeFile& file, const Journal& journal) {
  RunRecord run{journal.Read(), ReadLedgers(file)};
  Report& report = run.report;
  for (const JournalEvent& event : run.events) AddEvent(report, event);
  for (const ProcessLedger& ledger : run.processes) AddLeaks(report, ledger);
  std::ranges::sort(report.leaks, {}, [](const Leak& leak) {
    return std::tie(leak.rank, leak.process, leak.call, leak.occurrence);
  });

  for (std::size_t i = 0; i < std::min(machine.faults.size(), kMaxFaultRules); ++i) {
    if (run.Firings(i) == 0) report.unfired_rules.push_back(machine.faults[i].ToString());
  }
  for (const LostGpu& lost : machine.lost_gpus) {
    if (ReadCallsOnGpu(file, lost.gpu) < lost.call) report.unfired_rules.push_back(lost.ToString());
  }
  return run;
}

}  // namespace cuseam::model
