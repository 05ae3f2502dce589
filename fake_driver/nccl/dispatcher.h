// The door to NCCL's stand-in. Its header is light, so that the shell can include it.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_DISPATCHER_H_
#define CUSEAM_FAKE_DRIVER_NCCL_DISPATCHER_H_

#include "cuseam/fake_driver/nccl/types.h"

namespace cuseam::model {
struct LiveMachine;
}

namespace cuseam::nccl {

// One loaded libnccl.so.2. It is never destroyed, and throws nothing.
class INccl {
 public:
#define CUSEAM_NCCL_ROW(symbol, function, parameters, arguments) \
  virtual ncclResult_t symbol parameters = 0;
#include "cuseam/fake_driver/nccl/entry_points.inc"

  virtual ncclResult_t Unmodelled(const char* symbol) = 0;
  virtual const char* ErrorString(ncclResult_t result) = 0;
  virtual const char* LastError() = 0;

 protected:
  ~INccl() = default;
};

// `find_machine` is not called until a function needs the machine.
INccl* NewNccl(model::LiveMachine (*find_machine)());

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_DISPATCHER_H_
