#include "cuseam/fake_driver/abi/machine_from_environment.h"
#include "cuseam/fake_driver/nccl/dispatcher.h"

extern "C" cuseam::nccl::INccl* CuseamAttachLibnccl() {
  return cuseam::nccl::NewNccl(cuseam::abi::MachineFromEnvironment);
}
