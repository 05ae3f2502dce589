// What copies and memsets have in common.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_STREAMS_TRANSFER_H_
#define CUSEAM_FAKE_DRIVER_MODEL_STREAMS_TRANSFER_H_

#include <cstddef>
#include <optional>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/work/claim.h"

namespace cuseam::model {

// The stream that an asynchronous call names, or none for a synchronous call.
using MaybeStream = std::optional<CUstream>;

inline StreamPtr FindTransferStream(Call& call, MaybeStream stream) {
  if (!stream) CurrentWideContext(call);
  return FindStream(call, stream.value_or(nullptr));
}

// Checks a fill's shape, which a capture does at once, and then its range, which it leaves for
// later.
op::Fill DescribeFill(CUdeviceptr address, std::size_t pitch, Shape shape, std::uint32_t value,
                      std::size_t element_size);
const Allocation& ClaimRange(Process& process, op::Fill& fill);

// Calls `move_row(row, slice)` for each row, without the process's lock if the bytes are many.
template <class MoveRow>
void Transfer(Execution& execution, Shape shape, MoveRow move_row) {
  std::optional<Unlocked> unlocked;
  if (shape.is_large()) unlocked.emplace(execution.lock);
  for (std::size_t slice = 0; slice < shape.depth; ++slice) {
    for (std::size_t row = 0; row < shape.height; ++row) move_row(row, slice);
  }
}

// Whether the memory or the context asks that synchronous calls really wait.
inline bool SyncsMemoryOperations(Process& process, const Stream& stream, CUdeviceptr address) {
  constexpr unsigned kContextSyncsMemops = 0x80;  // Added in 12.1.
  return (stream.context->owner().flags & kContextSyncsMemops) != 0 ||
         process.memory.allocations.Find(address)->sync_memops;
}

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_STREAMS_TRANSFER_H_
