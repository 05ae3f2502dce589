#ifndef CUSEAM_GREEN_CONTEXT_SCOPE_H_
#define CUSEAM_GREEN_CONTEXT_SCOPE_H_

#include <memory>

#include "cuseam/green_context/green_context.h"

namespace cuseam {

// Moves a thread into a green context for a while. What is queued on stream() runs after the
// caller's earlier work, and before its later work. If the caller's stream is capturing, stream()
// joins the capture.
//
// Scopes nest. End them in reverse order, on the thread that entered them.
class GreenScope {
 public:
  // Makes the context current, and one of its pool's streams the current stream.
  static Result<GreenScope> Enter(const GreenContext& context, CUstream caller = CurrentStream(),
                                  int priority = 0);

  // That of this thread's innermost scope, or the null stream outside any.
  static CUstream CurrentStream();

  GreenScope(GreenScope&& other) noexcept;
  GreenScope& operator=(GreenScope&&) = delete;
  ~GreenScope();

  CUstream stream() const { return state_ != nullptr ? stream_ : nullptr; }

  // Ends it now. It restores the context and the current stream, even if it cannot order the work.
  Result<> Exit();

 private:
  GreenScope() = default;

  std::shared_ptr<internal::GreenState> state_;
  CUstream stream_ = nullptr;
  CUstream caller_ = nullptr;
  CUstream outer_ = nullptr;
  OwnedEvent finished_;  // Empty if the caller has no stream.
};

}  // namespace cuseam

#endif  // CUSEAM_GREEN_CONTEXT_SCOPE_H_
