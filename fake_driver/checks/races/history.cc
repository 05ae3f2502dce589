#include "cuseam/fake_driver/checks/races/history.h"

#include <algorithm>

#include "cuseam/fake_driver/checks/races/marks.h"

namespace cuseam::checks {

Clock Operation::Whole() const {
  Clock whole = start;
  whole.Raise(chain, place);
  return whole;
}

Operation& History::Begin(Actor actor, Clock start) {
  Clock::Key chain = chain_lengths_.size();
  start.Any([&](Clock::Key key, Clock::Time time) {
    if (key >= kFirstKeyOfAPart) return true;
    if (time == chain_lengths_[key]) chain = key;
    return chain == key;
  });
  if (chain == chain_lengths_.size()) chain_lengths_.push_back(0);
  return operations_.emplace_back(
      Operation{std::move(actor), std::move(start), chain, ++chain_lengths_[chain], next_});
}

SegmentRange History::AddSegments(const Operation& operation, unsigned epoch_bits) {
  const std::uint64_t left = (Segment{1} << kSegmentBits) - next_;
  if (epoch_bits >= 32 || operation.actor.warps() > left >> epoch_bits) return {};
  ranges_.push_back({next_, operation.actor.warps() << epoch_bits, epoch_bits, &operation});
  next_ += ranges_.back().size;
  return ranges_.back();
}

const SegmentRange& History::RangeOf(Segment segment) const {
  return *std::prev(std::ranges::upper_bound(ranges_, segment, {}, &SegmentRange::first));
}

void History::Simplify(Clock& clock) const {
  if (!clock.HasKeysFrom(kFirstKeyOfAPart)) return;
  clock.KeepIf([this, before = clock](Clock::Key key, Clock::Time) {
    if (key < kFirstKeyOfAPart) return true;
    const Segment segment = (key - kFirstKeyOfAPart) >> 6;
    return segment >= horizon_ && !RangeOf(segment).operation->IsOverAt(before);
  });
}

bool History::ForgetIfOverAt(const Clock& clock) {
  for (std::size_t chain = chain_lengths_.size(); chain-- > 0;) {
    if (clock.At(chain) < chain_lengths_[chain]) return false;
  }
  operations_.clear();
  ranges_.clear();
  horizon_ = next_;
  return true;
}

}  // namespace cuseam::checks
