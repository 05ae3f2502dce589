#include "cuseam/fake_driver/checks/races/race_state.h"

namespace cuseam::checks {

void RaceState::Forget(Bytes range) {
  ForEachPageOf(range, [&](Bytes part) {
    Marks::Page* page = marks.Find(part.data());
    if (page == nullptr) return;
    if (part.size() == kShadowPage) return marks.Remove(part.data());
    ForEachSectorOf(part,
                    [&](const std::byte* start, ByteMask) { page->CellAt(start)->Truncate(0); });
  });
}

void RaceState::TellHost(const Clock& clock, bool is_idle) {
  host.Join(clock);
  if (is_idle && history.ForgetIfOverAt(host)) {
    if (!flags.empty()) flags = {};
    meetings.clear();
  }
  history.Simplify(host);
}

}  // namespace cuseam::checks
