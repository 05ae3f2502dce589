#ifndef CUSEAM_FAKE_DRIVER_LIVE_MACHINE_LIVE_MACHINE_H_
#define CUSEAM_FAKE_DRIVER_LIVE_MACHINE_LIVE_MACHINE_H_

#include <memory>
#include <string>

#include "cuseam/driver/trace_file.h"
#include "cuseam/fake_driver/live_machine/journal.h"
#include "cuseam/fake_driver/live_machine/lookup_trail.h"
#include "cuseam/fake_driver/live_machine/shared_file.h"
#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam::model {

// A machine that is running: its description, and what its processes share.
struct LiveMachine {
  // A new machine, of this process and those that it forks.
  static LiveMachine Create(MachineDescription description);

  MachineDescription description;
  Result<SharedFile> file;  // If the host refused it, cuInit fails and says why.
  Journal journal;
  internal::TraceWriter::Sink trace;     // Empty for no trace.
  std::shared_ptr<LookupTrail> lookups;  // Null where nothing can be looked up.
  std::string shipped_stand_ins;         // A plug-in that comes after the machine's, or empty.
  bool ranks_forks = false;     // Whether children with no rank are numbered as they were forked.
  bool explains = false;        // Whether each refusal is told with its reason.
  bool notes_sites = false;     // Whether each call's site is journalled, for a sweep.
  std::size_t stack_depth = 0;  // The frames that are kept of each call that makes a handle.
  void (*watch_crashes)() =
      nullptr;  // Called as a library starts, and at each call once one was failed.

  bool HasLost(int gpu) const;
};

// The file of a new machine, with empty accounts.
Result<SharedFile> CreateSharedFile();

// One whose notes go nowhere if the file cannot be mapped.
Journal JournalOf(const Result<SharedFile>& file);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_LIVE_MACHINE_LIVE_MACHINE_H_
