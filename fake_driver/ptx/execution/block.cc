#include "cuseam/fake_driver/ptx/execution/block.h"

#include <algorithm>

#include "cuseam/fake_driver/ptx/execution/windows.h"

namespace cuseam::ptx {

Block::Block(Cluster& cluster, const Place& place)
    : cluster_(cluster),
      place_(place),
      thread_count_(VolumeOf(place.launch.block)),
      first_warp_(cluster.warps().size()),
      shared_base_(place.RankInCluster() << kRankShift | FirstSharedAddress(place.launch)),
      shared_size_(SharedBytesOf(place.program, place.launch)),
      shared_(NewBank(shared_size_)),
      bank_(NewBank(place.program.bank_bytes[static_cast<int>(Bank::kBlock)])) {
  for (const Input& input : place.program.inputs[static_cast<int>(Bank::kBlock)]) {
    if (input.source == Input::Source::kShared)
      Broadcast(bank(), input.operand, shared_base_ + input.index + input.addend);
  }
  for (unsigned i = 0; i * kLanes < thread_count_; ++i)
    warps_.push_back(std::make_unique<Warp>(*this, i));
}

void Block::Start(const Extent& index) {
  place_.block = index;
  for (const Input& input : place_.program.inputs[static_cast<int>(Bank::kBlock)]) {
    if (input.source != Input::Source::kSpecial) continue;
    const Special& special = SpecialAt(input.index);
    Broadcast(bank(), input.operand, special.value(place_, special.axis));
  }
  for (const int barrier : LanesOf(std::exchange(barriers_in_use_, 0))) barriers_[barrier] = {};
  for (const auto& warp : warps_) warp->Start();
  live_warps_ = warps_.size();
  endings_ = 0;
  std::fill(shared() + fresh_shared_size(), shared() + shared_size_, std::byte{0});
}

void Block::Arrive(Warp& warp, unsigned barrier, unsigned expected, bool waits,
                   const Tally& votes) {
  Barrier& state = Use(barrier);
  state.arrived += kLanes;
  state.expected = expected;
  state.votes = {state.votes.voters + votes.voters, state.votes.ayes + votes.ayes};
  if (waits) {
    state.waiting |= 1U << warp.index();
    warp.WaitAtBarrier(barrier);
  }
  ReleaseIfComplete(barrier);
}

void Block::NotePlace(unsigned barrier, const Line& line, int ending) {
  Barrier& state = Use(barrier);
  if (state.line.unit == nullptr) {
    state.line = line;
    state.ending = ending;
  } else if (state.line.unit != line.unit || state.line.of_ptx != line.of_ptx) {
    ReportTwoPlaces(state.line, line);
  }
}

[[gnu::noinline]] void Block::ReportTwoPlaces(const Line& one, const Line& other) {
  const auto [first, second] = std::ranges::minmax(one, other, {}, &Line::of_ptx);
  ReportPartial(first, "wait at another, at " + second.ToString());
}

void Block::ReportPartial(const Line& line, const std::string& of_the_others) {
  if (std::exchange(has_reported_, true)) return;
  cluster_.memory().machine().ReportMisuse("has a barrier that only part of a block reaches, at " +
                                           line.ToString() + ": the other threads " +
                                           of_the_others);
}

[[gnu::noinline]] void Block::Release(unsigned barrier) {
  Barrier& state = barriers_[barrier];
  if (state.ending != 0 && (endings_ >> state.ending & 1) != 0)
    ReportPartial(state.line, "go round it to the code that follows");
  for (const auto& observer : cluster_.observers())
    observer->PassBarrier(*this, barrier, state.waiting);
  for (const int warp : LanesOf(state.waiting)) warps_[warp]->Release(state.votes);
  state = {};
  barriers_in_use_ &= ~(1U << barrier);
  has_released_ = true;
}

std::string Block::DescribeBarrier(unsigned barrier) const {
  return "at barrier " + std::to_string(barrier) + ", which " +
         std::to_string(barriers_[barrier].arrived) + " of " +
         std::to_string(Awaited(barriers_[barrier])) + " threads have reached";
}

Cluster::Cluster(const Program& program, const Launch& launch, std::byte* launch_bank,
                 DeviceMemory& memory)
    : launch_(launch), launch_bank_(launch_bank), memory_(memory) {
  for (unsigned rank = 0; rank < VolumeOf(ClusterOf(launch)); ++rank) {
    blocks_.push_back(std::make_unique<Block>(
        *this, Place{launch, program, IndexOfBlock(launch.grid, ClusterOf(launch), 0, rank)}));
    for (const auto& warp : blocks_.back()->warps()) warps_.push_back(warp.get());
  }
  if (launch.observe) observers_ = launch.observe(*this);
}

Extent IndexOfBlock(const Extent& grid, const Extent& cluster, std::uint64_t number,
                    unsigned rank) {
  if (VolumeOf(cluster) == 1 && number < grid[0]) return {static_cast<unsigned>(number), 0, 0};
  Extent index{};
  for (int axis = 0; axis < 3; ++axis) {
    const unsigned clusters = grid[axis] / cluster[axis];
    index[axis] = number % clusters * cluster[axis] + rank % cluster[axis];
    number /= clusters;
    rank /= cluster[axis];
  }
  return index;
}

void Cluster::Start(std::uint64_t number) {
  for (unsigned rank = 0; rank < blocks_.size(); ++rank)
    blocks_[rank]->Start(IndexOfBlock(launch_.grid, ClusterOf(launch_), number, rank));
  live_threads_ = blocks_.size() * blocks_[0]->thread_count();
  arrived_ = 0;
  phase_ = false;
  for (const auto& observer : observers_) observer->Start(number);
}

void Cluster::Arrive(unsigned threads) {
  arrived_ += threads;
  if (arrived_ == 0 || arrived_ < live_threads_) return;
  arrived_ = 0;
  phase_ = !phase_;
  for (const auto& observer : observers_) observer->EndPhase(nullptr);
}

void Cluster::NoteExit(Mask lanes, Mask phases) {
  live_threads_ -= std::popcount(lanes);
  arrived_ -= std::min<std::uint64_t>(std::popcount(lanes & (phase_ ? ~phases : phases)), arrived_);
  Arrive(0);
}

}  // namespace cuseam::ptx
