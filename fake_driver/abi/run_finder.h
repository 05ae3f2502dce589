#ifndef CUSEAM_FAKE_DRIVER_ABI_RUN_FINDER_H_
#define CUSEAM_FAKE_DRIVER_ABI_RUN_FINDER_H_

#include <string>

#include "cuseam/driver/descriptor.h"
#include "cuseam/fake_driver/abi/run_address.h"

namespace cuseam::abi {

// A new description of a run's shared file, and never of another file. If there is no way to it,
// this says so, and lets the launcher know if that is still there.
internal::Descriptor FindSharedFile(const RunAddress& run, const std::string& core_library);

// Says that this process cannot reach its run, and lets the launcher know.
void ReportLoss(const RunAddress& run, const std::string& core_library, const std::string& why);

// Says that this process's findings go nowhere. `why` follows its name.
void SayUnheard(const std::string& why);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_RUN_FINDER_H_
