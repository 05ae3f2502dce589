#include "cuseam/fake_driver/checks/races/strand.h"

#include <algorithm>

#include "cuseam/fake_driver/ptx/execution/warp.h"

namespace cuseam::checks {
namespace {

Fences& Made(std::unique_ptr<Fences>& fences) {
  if (fences == nullptr) fences = std::make_unique<Fences>();
  return *fences;
}

}  // namespace

void Team::Start(std::uint64_t first, std::uint64_t first_of_its_cluster, const Clock& start) {
  first_warp = first;
  first_warp_of_cluster = first_of_its_cluster;
  synced = 0;
  known = start;
  fences = nullptr;
}

void Strand::Start(const Operation& operation, Team& team, std::uint64_t warp) {
  operation_ = &operation;
  team_ = &team;
  warp_ = warp;
  epoch_ = synced_ = 0;
  has_accessed_ = false;
  lore_.clear();
  fences_ = nullptr;
  for (std::vector<Epoch>& groups : groups_) groups.clear();
}

Clock::Time Strand::Knows(Mask lanes, Clock::Key key, bool across_aliases) const {
  const auto in = [&](const Clock& clock) {
    return across_aliases ? clock.AcrossAliasesAt(key) : clock.At(key);
  };
  Clock::Time time = in(team_->known);
  for (const Lore& lore : lore_) {
    if ((lanes & ~lore.lanes) == 0) time = std::max(time, in(lore.clock));
  }
  return time;
}

void Strand::Learn(Mask lanes, const Clock& clock) {
  if (!clock.empty()) LoreOf(lanes).Join(clock);
}

Clock& Strand::LoreOf(Mask lanes) {
  const auto found = std::ranges::find(lore_, lanes, &Lore::lanes);
  return (found != lore_.end() ? *found : lore_.emplace_back(Lore{lanes})).clock;
}

Clock Strand::LoreAmong(Mask lanes) const {
  Clock joined;
  for (const Lore& lore : lore_) {
    if ((lore.lanes & lanes) != 0) joined.Join(lore.clock);
  }
  return joined;
}

Clock Strand::Tell(Mask lanes, Mask alive) {
  const Epoch end = EndEpoch();
  const Segment name = operation_->NameOfWarp(warp_);
  const bool is_whole = (alive & ~lanes) == 0;
  Clock told = LoreAmong(lanes);
  told.Join(team_->known);
  told.Raise(KeyOf(operation_->NameOfWarp(team_->first_warp), Part::kBlock), team_->synced);
  if (const Epoch of_warp = is_whole ? end : synced_; of_warp > team_->synced)
    told.Raise(KeyOf(name, Part::kWarp), of_warp);
  for (const int lane : ptx::LanesOf(is_whole || end == synced_ ? 0 : lanes))
    told.Raise(KeyOfLane(name, lane), end);
  return told;
}

void Strand::SyncLanes(Mask lanes, Mask alive) {
  const Epoch end = EndEpoch();
  if ((alive & ~lanes) == 0) {
    synced_ = end;
    if (lore_.empty() || (lore_.size() == 1 && lore_[0].lanes == ptx::kAllLanes)) return;
    lanes = ptx::kAllLanes;
  }
  Clock shared = LoreAmong(lanes);
  for (const int lane : ptx::LanesOf(end == synced_ ? 0 : lanes))
    shared.Raise(KeyOfLane(operation_->NameOfWarp(warp_), lane), end);
  std::erase_if(lore_, [&](const Lore& lore) { return (lore.lanes & ~lanes) == 0; });
  Learn(lanes, shared);
}

void Strand::SyncBlock(Team& team, std::span<Strand> warps) {
  for (Strand& warp : warps) {
    team.synced = std::max(team.synced, warp.EndEpoch());
    for (const Lore& lore : warp.lore_) team.known.Join(lore.clock);
    warp.lore_.clear();
    if (const std::unique_ptr<Fences> own = std::move(warp.fences_)) {
      for (int scope = 0; scope < ptx::kScopes; ++scope) {
        Made(team.fences).released[scope].Join(own->released[scope]);
        team.fences->seen[scope].Join(own->seen[scope]);
      }
    }
  }
  for (Strand& warp : warps) warp.epoch_ = warp.synced_ = team.synced;
}

void Strand::Release(Scope scope, const Clock& told) {
  for (int within = 0; within <= static_cast<int>(scope); ++within)
    Made(fences_).released[within].Join(told);
}

Clock Strand::Released(Scope scope) const {
  Clock released;
  for (const Fences* fences : {fences_.get(), team_->fences.get()}) {
    if (fences != nullptr) released.Join(fences->released[static_cast<int>(scope)]);
  }
  return released;
}

void Strand::See(Scope scope, const Clock& clock) {
  if (!clock.empty()) Made(fences_).seen[static_cast<int>(scope)].Join(clock);
}

void Strand::AcquireSeen(Scope scope, Mask lanes) {
  for (const Fences* fences : {fences_.get(), team_->fences.get()}) {
    for (int within = 0; fences != nullptr && within <= static_cast<int>(scope); ++within)
      Learn(lanes, fences->seen[within]);
  }
}

// The reads and the writes of bulk copies are in the same groups.
std::vector<Epoch>& Strand::GroupsOf(ptx::Queue queue) {
  return groups_[queue == ptx::Queue::kCopies ? 0 : queue == ptx::Queue::kProducts ? 1 : 2];
}

void Strand::Commit(ptx::Queue queue) { GroupsOf(queue).push_back(EndEpoch()); }

void Strand::WaitForGroups(ptx::Queue queue, std::size_t left_pending, Mask lanes) {
  std::vector<Epoch>& groups = GroupsOf(queue);
  if (groups.size() <= left_pending) return;
  const auto last = groups.end() - static_cast<std::ptrdiff_t>(left_pending) - 1;
  Learn(lanes, KeyOfQueue(queue), *last);
  if (queue == ptx::Queue::kBulkWrites) Learn(lanes, KeyOfQueue(ptx::Queue::kBulkReads), *last);
  groups.erase(groups.begin(), last);  // It stays, for other lanes and for a wait for its writes.
}

Clock::Key Strand::KeyOfQueue(ptx::Queue queue) const {
  return KeyOf(operation_->NameOfWarp(warp_), Part::kQueues, static_cast<int>(queue));
}

}  // namespace cuseam::checks
