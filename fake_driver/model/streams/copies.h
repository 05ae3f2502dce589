// The checks of copies, which give operations, and the queueing of those.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_STREAMS_COPIES_H_
#define CUSEAM_FAKE_DRIVER_MODEL_STREAMS_COPIES_H_

#include <cstddef>

#include "cuseam/fake_driver/base/function_ref.h"
#include "cuseam/fake_driver/model/streams/transfer.h"

namespace cuseam::model {

// One end of a copy, at its first byte. The type is not that of an array.
struct CopySide {
  CUdeviceptr address;
  CUmemorytype type;
  std::size_t pitch = 0;
  std::size_t slice_pitch = 0;
};

// For a shape that is not empty.
op::Copy::End CheckEnd(Call& call, const CopySide& side, Shape shape, bool write);

// All of cuMemcpy3D's checks. The result is described, and runs on any stream or as a node. If its
// shape is empty, nothing else has been checked, and it does nothing.
op::Copy CheckCopy(Call& call, const CUDA_MEMCPY3D& described);

// Reads a small source in pageable memory now, as the driver does. Says whether it did.
bool StageIfSmall(op::Copy& copy);

// Queues a copy, and waits for it if the driver would.
void SubmitCopy(Call& call, MaybeStream on, const StreamPtr& stream, op::Copy copy);

// Calls `submit`. Without `on`, it is ordered with the default streams of both contexts too.
void AmongPeers(Call& call, MaybeStream on, CUcontext to, CUcontext from,
                FunctionRef<void()> submit);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_STREAMS_COPIES_H_
