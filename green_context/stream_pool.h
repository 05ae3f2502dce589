// Internal.

#ifndef CUSEAM_GREEN_CONTEXT_STREAM_POOL_H_
#define CUSEAM_GREEN_CONTEXT_STREAM_POOL_H_

#include <atomic>
#include <mutex>
#include <vector>

#include "cuseam/driver/owners.h"

namespace cuseam::internal {

// A fixed number of streams, made on first use and handed out in turn. Thread-safe.
class StreamPool {
 public:
  explicit StreamPool(std::size_t size) : slots_(size) {}

  // `create` gives a Result<OwnedStream>.
  template <class Create>
  Result<CUstream> Next(const Create& create) {
    std::atomic<CUstream>& slot =
        slots_[turns_.fetch_add(1, std::memory_order_relaxed) % slots_.size()];
    if (CUstream stream = slot.load(std::memory_order_acquire)) return stream;

    const std::lock_guard lock(creating_);
    if (slot == nullptr) {
      CUSEAM_ASSIGN_OR_RETURN(OwnedStream stream, create());
      slot = owned_.emplace_back(std::move(stream)).get();
    }
    return slot.load();
  }

  // For tear-down, when no other thread has the pool.
  std::vector<OwnedStream>& streams() { return owned_; }

 private:
  std::atomic<std::size_t> turns_ = 0;
  std::vector<std::atomic<CUstream>> slots_;
  std::mutex creating_;
  std::vector<OwnedStream> owned_;
};

}  // namespace cuseam::internal

#endif  // CUSEAM_GREEN_CONTEXT_STREAM_POOL_H_
