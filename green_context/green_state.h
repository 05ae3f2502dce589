// Internal: what a GreenContext, its streams and its scopes share.

#ifndef CUSEAM_GREEN_CONTEXT_GREEN_STATE_H_
#define CUSEAM_GREEN_CONTEXT_GREEN_STATE_H_

#include <deque>
#include <memory>
#include <optional>

#include "cuseam/green_context/partition.h"
#include "cuseam/green_context/sm_splitter.h"
#include "cuseam/green_context/stream_pool.h"
#include "cuseam/green_context/stream_set.h"

namespace cuseam::internal {

class GreenState {
 public:
  struct Shape {
    CUdevice device;
    unsigned sm_count;
    std::vector<CUdevResource> resources;  // None for a fallback.
    bool is_remainder;
  };

  static Result<std::shared_ptr<GreenState>> Create(IDriver& driver, const Shape& shape,
                                                    unsigned streams_per_priority);

  GreenState(IDriver& driver, const Shape& shape);
  GreenState(const GreenState&) = delete;
  GreenState& operator=(const GreenState&) = delete;
  ~GreenState();

  IDriver& driver() const { return driver_; }
  CUdevice device() const { return device_; }
  unsigned sm_count() const { return sm_count_; }
  bool is_remainder() const { return is_remainder_; }
  CUgreenCtx handle() const { return green_.get(); }
  CUcontext context() const { return context_; }
  int greatest_priority() const { return 1 - static_cast<int>(pools_.size()); }

  Result<CUstream> NextStream(int priority);
  Result<OwnedStream> CreateStream(int priority);
  Result<> DestroyStream(OwnedStream stream);

  Result<> RecordEvent(CUevent event);
  Result<> WaitEvent(CUevent event);
  Result<> Synchronize();

  // Takes every step of the tear-down, whichever fail.
  Result<> Close();

 private:
  Result<> CheckPriority(int priority) const;

  IDriver& driver_;
  CUdevice device_;
  unsigned sm_count_;
  bool is_remainder_;
  PrimaryContext primary_;
  OwnedGreenContext green_;
  CUcontext context_ = nullptr;
  std::optional<StreamSet> fallback_;
  std::deque<StreamPool> pools_;  // By minus the priority. Empty until it can have work.
};

// The private parts of the public classes.
struct GreenAccess {
  // An error for an empty one.
  static Result<std::shared_ptr<GreenState>> StateOf(const GreenContext& context);
  static GreenContext Wrap(std::shared_ptr<GreenState> state);

  static IDriver* DriverOf(const SmSource& source) { return source.driver_; }
  static CUdevice DeviceOf(const SmSource& source) { return source.device_; }
  static const GreenContext* ParentOf(const SmSource& source) { return source.parent_; }
};

// Keeps the first error of several steps. After a fork and during exit there is nothing to do.
void KeepFirstError(Result<>& first, Result<> next);

}  // namespace cuseam::internal

#endif  // CUSEAM_GREEN_CONTEXT_GREEN_STATE_H_
