// Running kernels through their stand-ins.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_KERNELS_STAND_INS_H_
#define CUSEAM_FAKE_DRIVER_MODEL_KERNELS_STAND_INS_H_

#include <map>
#include <memory>
#include <string>

#include "cuseam/fake_driver/model/work/work.h"

namespace cuseam::model {

using StandIns = std::map<std::string, std::shared_ptr<const StandIn>, std::less<>>;

// Adds those of the machine's plug-ins, but replaces none. Says why, and fails, if one does not
// load.
void LoadPlugIns(Process& process);

// Null if the kernel has none. A user's comes before one that cuseam ships, and those serve only
// where no PTX runs.
std::shared_ptr<const StandIn> FindStandIn(Process& process, const std::string& kernel);

// Releases the lock while the stand-in runs, and then fails if it faulted.
void RunStandIn(const op::Launch& launch, Execution& execution);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_KERNELS_STAND_INS_H_
