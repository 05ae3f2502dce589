// Which faults a sweep tries, and what counts as a finding.

#ifndef CUSEAM_FAKE_DRIVER_HARNESS_SWEEP_PLAN_H_
#define CUSEAM_FAKE_DRIVER_HARNESS_SWEEP_PLAN_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cuseam/driver/fault_rule.h"
#include "cuseam/fake_driver/harness/run_record.h"

namespace cuseam::model {

// What the mask notes as loaded. The runtime's calls are swept only in a run that has this note.
inline constexpr char kMaskNote[] = "the mask";

// For each call of a run without faults, a rule that fails it alone and then one that fails it and
// all after it. Of one entry point on one rank, only the first `most_of_each` calls are tried.
std::vector<FaultRule> PlanSweep(const RunRecord& baseline, std::uint64_t most_of_each);

// The same for only the first two and the last call from each site, of a run that noted them.
std::vector<FaultRule> PlanSweepBySite(const RunRecord& baseline, std::uint64_t most_of_each);

// Notes, for PlanSweepBySite, that a call is the `visit`th from its stack, counting from 1.
void NoteCallSite(const Journal& journal, std::uint64_t ledger, NoteId stack, std::uint64_t visit,
                  Origin origin);

// The crash, the hang, the misuse that would crash a real driver, or the leak that `rule` brought
// about, or why that cannot be told. It is the last of the `rule_count` rules that the machine had.
std::optional<std::string> FindHarm(const RunRecord& baseline, const RunRecord& run,
                                    const FaultRule& rule, std::size_t rule_count);

// Takes findings by their index in the plan. One of a persistent rule says nothing new if failing
// its first call alone does the same kind of harm.
void DropRepeats(std::map<std::size_t, std::string>& findings);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_HARNESS_SWEEP_PLAN_H_
