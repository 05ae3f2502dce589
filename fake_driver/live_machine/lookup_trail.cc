#include "cuseam/fake_driver/live_machine/lookup_trail.h"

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

// For a call of the runtime, the driver's calls that it makes decide.
bool LookupTrail::IsMadeInGivingUp(internal::Callee callee) {
  using enum internal::Callee;
  const internal::CalleeFacts& facts = FactsOf(callee);
  return callee == k_cuGetErrorName || callee == k_cuGetErrorString ||
         callee == k_cuDriverGetVersion || facts.releases != internal::HandleKind::kNone ||
         facts.library == internal::ApiLibrary::kRuntime;
}

void LookupTrail::Acquit() { journal_.Retract(stopped_at_.exchange(0)); }

}  // namespace cuseam::model
