// What copies and memsets have in common.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_STREAMS_TRANSFER_H_
#define CUSEAM_FAKE_DRIVER_MODEL_STREAMS_TRANSFER_H_

#include <cstddef>
#include <optional>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/streams/claim.h"

namespace cuseam::model {

// Rows of bytes. A plain range is one row.
struct Shape {
  std::size_t width;
  std::size_t height = 1;

  bool empty() const { return width == 0 || height == 0; }

  // From the first byte of the first row to the last byte of the last.
  std::size_t Extent(std::size_t pitch) const { return CheckedSize(height - 1, pitch, width); }
};

// The stream that an asynchronous call names, or none for a synchronous call.
using MaybeStream = std::optional<CUstream>;

inline StreamPtr FindTransferStream(Call& call, MaybeStream stream) {
  if (!stream) CurrentWideContext(call);
  return FindStream(call, stream.value_or(nullptr));
}

// Smaller transfers are done before anyone could look, as on a fast GPU.
inline constexpr std::size_t kLargestInstantTransfer = kMiB;

// `prepare` finds the memory when the work's turn comes. What it returns moves the bytes, and runs
// without the process's lock if they are many.
template <class Prepare>
void SubmitTransfer(Call& call, const StreamPtr& stream, CUgraphNodeType type, Shape shape,
                    std::initializer_list<AddressRange> uses, bool blocks, Prepare prepare) {
  const bool large = shape.width * shape.height > kLargestInstantTransfer;
  auto run = [large, prepare = std::move(prepare)](Execution& execution) {
    const auto move_bytes = prepare(execution);
    std::optional<Unlocked> unlocked;
    if (large) unlocked.emplace(execution.lock);
    move_bytes();
    return true;
  };
  const bool in_background = large && (!blocks || stream->capture != nullptr);
  const TaskPtr task =
      Submit(call, stream,
             {.type = type,
              .run = std::move(run),
              .runs = in_background ? Work::Runs::kOnCopyEngine : Work::Runs::kAtOnce,
              .purpose = {.uses = uses}});
  if (blocks && task != nullptr) WaitFor(call, stream->context, task);
}

// Whether the memory or the context asks that synchronous calls really wait.
inline bool SyncsMemoryOperations(Process& process, const Stream& stream, CUdeviceptr address) {
  constexpr unsigned kContextSyncsMemops = 0x80;  // Added in 12.1.
  return (stream.context->owner().flags & kContextSyncsMemops) != 0 ||
         process.allocations.Find(address)->sync_memops;
}

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_STREAMS_TRANSFER_H_
