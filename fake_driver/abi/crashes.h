// Notes crashes in the journal. The launcher cannot see that of a process which is not its child,
// nor one that a handler turned into an exit, nor the address that was to blame.

#ifndef CUSEAM_FAKE_DRIVER_ABI_CRASHES_H_
#define CUSEAM_FAKE_DRIVER_ABI_CRASHES_H_

#include "cuseam/fake_driver/live_machine/journal.h"

namespace cuseam::abi {

// Goes in front of each fatal signal's handler, which then runs as it would have. Call it once.
void JournalCrashes(const model::Journal& of_run);

// Goes in front of those that the program has installed since.
void WatchNewHandlers();

// Counts any sanitizer's fatal report as a crash too, but for the leaks that it finds at exit.
// It takes the place of the program's own death callback.
void JournalSanitizerReports();

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_CRASHES_H_
