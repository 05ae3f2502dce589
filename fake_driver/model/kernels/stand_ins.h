// Running kernels through their stand-ins.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_KERNELS_STAND_INS_H_
#define CUSEAM_FAKE_DRIVER_MODEL_KERNELS_STAND_INS_H_

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cuseam/fake_driver/model/kernels/module.h"
#include "cuseam/fake_driver/model/streams/stream.h"
#include "cuseam/fake_driver/stand_in_abi.h"

namespace cuseam::model {

using StandIn = std::function<void(const CuseamLaunch&)>;
using StandIns = std::map<std::string, StandIn, std::less<>>;

// A launch that has been checked.
struct Launch {
  std::shared_ptr<Function> function;
  images::Extent grid;
  images::Extent block;
  unsigned dynamic_shared;
  std::vector<std::byte> arguments;
};

// Adds those of the machine's plug-ins, but replaces none. Says why, and fails, if one does not
// load.
void LoadPlugIns(Process& process);

// Releases the lock while the stand-in runs, and then fails if it faulted.
void RunStandIn(const StandIn& stand_in, const Launch& launch, Execution& execution);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_KERNELS_STAND_INS_H_
