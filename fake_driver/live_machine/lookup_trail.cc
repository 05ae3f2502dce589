#include "cuseam/fake_driver/live_machine/lookup_trail.h"

#include "cuseam/fake_driver/live_machine/ledger.h"

namespace cuseam::model {

void LookupTrail::Found(std::string_view symbol) {
  Acquit();
  journal_.Append(NoteKind::kLookedUp, symbol);
}

void LookupTrail::Missed(NoteKind kind, std::string_view name) {
  Acquit();
  journal_.Append(kind, name);
  // Whoever went past one missing function to ask for this one does not stop at them.
  if (!has_missed_.exchange(true)) stopped_at_ = journal_.Append(NoteKind::kStoppedAt, name);
}

void LookupTrail::WentOn() {
  Acquit();
  has_missed_ = false;
}

bool LookupTrail::IsMadeInGivingUp(EntryPoint entry) {
  return entry == EntryPoint::kGetErrorName || entry == EntryPoint::kGetErrorString ||
         entry == EntryPoint::kDriverGetVersion || !KindsReleasedBy(entry).empty();
}

void LookupTrail::Acquit() { journal_.Retract(stopped_at_.exchange(0)); }

}  // namespace cuseam::model
