// What a process looked up, as evidence for the cause of its failure.
//
// A program that stops at a missing function asks for nothing more. A library that looks up
// everything at once goes on, and so does a program that can do without the function.

#ifndef CUSEAM_FAKE_DRIVER_LIVE_MACHINE_LOOKUP_TRAIL_H_
#define CUSEAM_FAKE_DRIVER_LIVE_MACHINE_LOOKUP_TRAIL_H_

#include <atomic>
#include <string_view>

#include "cuseam/driver/callees.h"
#include "cuseam/fake_driver/live_machine/journal.h"

namespace cuseam::model {

// Thread-safe.
class LookupTrail {
 public:
  explicit LookupTrail(Journal journal) : journal_(std::move(journal)) {}

  void Found(std::string_view symbol);

  // `kind` is kLookupFailed or kDlsymFailed.
  void Missed(NoteKind kind, std::string_view name);

  // Any call shows that the program went on, but for those that it makes in giving up.
  void Called(internal::Callee callee) {
    if (has_missed() && !IsMadeInGivingUp(callee)) WentOn();
  }

  // Whether a lookup has failed, and no call has yet shown that the program went on.
  bool has_missed() const { return has_missed_.load(std::memory_order_relaxed); }

  void WentOn();

 private:
  static bool IsMadeInGivingUp(internal::Callee callee);
  void Acquit();

  const Journal journal_;
  std::atomic<bool> has_missed_ = false;  // Since the last call.
  std::atomic<NoteId> stopped_at_ = 0;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_LIVE_MACHINE_LOOKUP_TRAIL_H_
