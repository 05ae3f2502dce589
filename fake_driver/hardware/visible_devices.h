#ifndef CUSEAM_FAKE_DRIVER_HARDWARE_VISIBLE_DEVICES_H_
#define CUSEAM_FAKE_DRIVER_HARDWARE_VISIBLE_DEVICES_H_

#include <vector>

#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam::model {

// The machine's GPUs in the order of their ordinals, given CUDA_VISIBLE_DEVICES and
// CUDA_DEVICE_ORDER, either of which may be null. Fails as cuInit does.
std::vector<int> VisibleGpus(const MachineDescription& machine, const char* visible_devices,
                             const char* device_order);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_HARDWARE_VISIBLE_DEVICES_H_
