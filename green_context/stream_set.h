// Internal.

#ifndef CUSEAM_GREEN_CONTEXT_STREAM_SET_H_
#define CUSEAM_GREEN_CONTEXT_STREAM_SET_H_

#include <mutex>
#include <vector>

#include "cuseam/driver/owners.h"

namespace cuseam::internal {

// Gives ordinary streams the operations that a green context has for all of its own. Thread-safe.
class StreamSet {
 public:
  explicit StreamSet(IDriver& driver) : driver_(driver) {}

  // Call it first, with the streams' context current.
  Result<> Open();

  Result<> Add(CUstream stream);
  void Remove(CUstream stream);

  Result<> RecordEvent(CUevent event);
  Result<> WaitEvent(CUevent event);  // Streams that are added later wait too.
  Result<> Synchronize();

 private:
  Result<> Order(CUstream earlier, CUstream later);

  IDriver& driver_;
  std::mutex mutex_;
  OwnedEvent link_;
  OwnedStream gate_;  // Has waited for every event.
  OwnedStream join_;  // Where records are made.
  std::vector<CUstream> streams_;
};

}  // namespace cuseam::internal

#endif  // CUSEAM_GREEN_CONTEXT_STREAM_SET_H_
