#ifndef CUSEAM_FAKE_DRIVER_ABI_CRASHES_H_
#define CUSEAM_FAKE_DRIVER_ABI_CRASHES_H_

#include "cuseam/fake_driver/model/journal.h"

namespace cuseam::abi {

// Notes a fatal signal in the journal, and then lets it kill the process as it would have.
// It leaves alone each signal that the program handles.
void JournalCrashes(const model::Journal& journal);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_CRASHES_H_
