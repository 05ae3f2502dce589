// All that a run left on its machine, and the report that follows from it.

#ifndef CUSEAM_FAKE_DRIVER_HARNESS_RUN_RECORD_H_
#define CUSEAM_FAKE_DRIVER_HARNESS_RUN_RECORD_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cuseam/fake_driver/live_machine/journal.h"
#include "cuseam/fake_driver/live_machine/ledger.h"
#include "cuseam/fake_driver/report.h"

namespace cuseam::model {

struct RunRecord {
  std::vector<Note> notes;
  std::vector<ProcessLedger> processes;
  Report report;

  // Where each of the report's races, and each of its uninitialized uses, is in its list. The key
  // is the same in any run, as threads and addresses are not.
  std::map<std::string, std::size_t> race_places;
  std::map<std::string, std::size_t> use_places;

  // Oldest first.
  std::vector<std::string> Subjects(NoteKind kind) const;
  std::uint64_t Count(NoteKind kind, std::string_view subject) const;

  // Of one of the machine's fault rules, in all processes.
  std::uint64_t Firings(std::size_t rule) const;
};

RunRecord ReadRun(const MachineDescription& machine, const SharedFile& file,
                  const Journal& journal);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_HARNESS_RUN_RECORD_H_
