// A share of a GPU's SMs, with streams that run on nothing else.

#ifndef CUSEAM_GREEN_CONTEXT_GREEN_CONTEXT_H_
#define CUSEAM_GREEN_CONTEXT_GREEN_CONTEXT_H_

#include <memory>

#include "cuseam/driver/driver.h"
#include "cuseam/driver/owners.h"
#include "cuseam/green_context/options.h"

namespace cuseam {

namespace internal {
class GreenState;
struct GreenAccess;
}  // namespace internal

// A stream that nobody else is given. It keeps its context alive.
class GreenStream {
 public:
  GreenStream() = default;
  GreenStream(GreenStream&&) noexcept = default;
  GreenStream& operator=(GreenStream&& other) noexcept;
  ~GreenStream();

  CUstream get() const { return stream_.get(); }

  // Waits for its work and destroys it. It is empty afterwards, even on failure.
  Result<> Reset();

 private:
  friend class GreenContext;

  std::shared_ptr<internal::GreenState> state_;
  OwnedStream stream_;
};

// It shares memory and modules with the device's primary context. The driver must outlive it.
// Const methods are thread-safe, and leave the current context as they found it.
//
// Destroying it waits for its work, and then destroys its streams, the context, and its reference
// to the primary context. That is put off for as long as a GreenStream or a GreenScope uses it.
class GreenContext {
 public:
  // With at least `sms` SMs. Two contexts that are created so may share SMs: for ones that do not,
  // see partition.h.
  static Result<GreenContext> Create(IDriver& driver, CUdevice device, unsigned sms,
                                     const GreenOptions& options = {});

  // Empty, as one that has been moved from is: it has null handles, and its calls give errors.
  GreenContext() = default;
  GreenContext(GreenContext&&) noexcept = default;
  GreenContext& operator=(GreenContext&&) noexcept = default;
  ~GreenContext() = default;

  explicit operator bool() const { return state_ != nullptr; }

  // What was granted. For a fallback, all of the device's.
  unsigned sm_count() const;

  // False for a fallback.
  bool is_isolated() const;

  CUdevice device() const;
  CUgreenCtx handle() const;  // Null for a fallback.
  CUcontext context() const;  // For a fallback, the primary context.

  // Lower numbers are more urgent, and 0 is the least.
  int greatest_priority() const;

  // The next of the pool's streams of that priority, in turn. It is non-blocking, and stays the
  // context's. Only its first use makes a driver call or allocates.
  Result<CUstream> NextStream(int priority = 0) const;

  Result<GreenStream> CreateStream(int priority = 0) const;

  // These cover all of its streams. The event must be of the device's primary context, or of one
  // of its green contexts. None of the streams may be capturing.
  Result<> RecordEvent(CUevent event) const;
  Result<> WaitEvent(CUevent event) const;
  Result<> Synchronize() const;

  // Destroys it now, and gives the first error. It is empty afterwards.
  Result<> Reset();

 private:
  friend struct internal::GreenAccess;

  std::shared_ptr<internal::GreenState> state_;
};

}  // namespace cuseam

#endif  // CUSEAM_GREEN_CONTEXT_GREEN_CONTEXT_H_
