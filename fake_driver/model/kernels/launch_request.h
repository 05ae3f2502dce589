// The checks of a launch, which a stream and a kernel node share.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_KERNELS_LAUNCH_REQUEST_H_
#define CUSEAM_FAKE_DRIVER_MODEL_KERNELS_LAUNCH_REQUEST_H_

#include <optional>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

struct LaunchRequest {
  CUfunction function;  // Or a CUkernel.
  images::Extent grid;
  images::Extent block;
  unsigned dynamic_shared;
  void** arguments;
  void** extra;
  LaunchAttributes attributes;
};

// Empty if it released the lock to decode the kernel. Anything may have changed, so ask again.
std::optional<op::Launch> PrepareLaunch(Call& call, const ContextPtr& context,
                                        const LaunchRequest& request);

// Checks the grid and the block against the attributes, and sets what follows from them.
void CheckShapeOfLaunch(const Context& context, op::Launch& launch);

// For the value of CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE.
void RequireNoDeviceUpdates(Call& call, const CUlaunchAttributeValue& value);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_KERNELS_LAUNCH_REQUEST_H_
