#include "cuseam/fake_driver/ptx/execution/worker.h"

#include <algorithm>

namespace cuseam::ptx {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

constexpr unsigned kLoopsInATurn = 1024;
constexpr std::size_t kSeededWindow = 4;  // How many clusters a seeded launch starts together.
constexpr milliseconds kCheckInPeriod{2};

}  // namespace

Worker::Worker(Grid& grid, bool is_first)
    : grid_(grid),
      memory_(grid.machine(), grid.workspace()),
      may_recruit_(is_first && !grid.launch().seed && !grid.launch().observe) {
  if (const std::optional<std::uint64_t> seed = grid.launch().seed) {
    std::seed_seq spread{*seed, *seed >> 32};
    random_.emplace(spread);
  }
}

void Worker::Run() {
  Admit(random_ ? kSeededWindow : 1);
  while (!residents_.empty() && !grid_.is_stopped()) {
    const Outcome outcome = RunRound();
    if (residents_.empty()) break;
    has_progressed_ |= outcome >= Outcome::kWaitsForTime;

    // Blocks that wait may be waiting for others to start, even if they write as they wait.
    constexpr std::uint64_t kPatience = 256;
    const auto has_polled = [](Warp* warp) { return warp->signs().has_polled(); };
    const bool is_overdue = ++rounds_since_end_ % kPatience == 0 &&
                            std::ranges::any_of(residents_[0].cluster->warps(), has_polled);
    const std::size_t before = residents_.size();
    if (outcome != Outcome::kProgress || is_overdue) Admit((before + 1) / 2);

    if (outcome != Outcome::kProgress && residents_.size() == before) {
      Idle(outcome);
      continue;
    }
    idle_since_.reset();
    if ((++rounds_ & (pace_ - 1)) == 0) LookAtClock();
  }
}

void Worker::LookAtClock() {
  constexpr unsigned kFastestPace = 32;
  const Clock::time_point now = Clock::now();
  pace_ =
      now - std::exchange(looked_, now) < microseconds(100) ? std::min(2 * pace_, kFastestPace) : 1;
  if (may_recruit_) ConsiderHelpers(now);
  if (now - checked_in_ > kCheckInPeriod) CheckIn(false);
}

std::optional<std::uint64_t> Worker::NextCluster() {
  if (batch_.first == batch_.end) batch_ = grid_.TakeClusters(rounds_since_end_ <= 1 ? pace_ : 1);
  return batch_.first < batch_.end ? std::optional(batch_.first++) : std::nullopt;
}

void Worker::Admit(std::size_t count) {
  for (; count > 0 && clusters_left() > 0 && grid_.TakeSeat(); --count) {
    const std::optional<std::uint64_t> number = NextCluster();
    if (!number) return grid_.GiveUpSeat();
    residents_.push_back(
        {std::make_unique<Cluster>(grid_.program(), grid_.launch(), grid_.bank(), memory_)});
    residents_.back().cluster->Start(*number);
  }
}

Outcome Worker::RunRound() {
  Outcome outcome = Outcome::kBlocked;
  shortest_sleep_ = std::chrono::nanoseconds::max();
  if (random_) std::ranges::shuffle(residents_, *random_);
  for (Resident& resident : residents_) {
    outcome = std::max(outcome, RunTurns(resident));
    if (!resident.cluster->has_ended()) continue;
    ++clusters_ended_;
    resident.rounds_since_wait = kWaitsLinger;
    if (const std::optional<std::uint64_t> number = NextCluster()) {
      resident.cluster->Start(*number);
    } else {
      resident.cluster.reset();
      grid_.GiveUpSeat();
    }
    rounds_since_end_ = 0;
  }
  std::erase_if(residents_, [](const Resident& resident) { return resident.cluster == nullptr; });
  return outcome;
}

Outcome Worker::RunTurns(Resident& resident) {
  const std::vector<Warp*>* warps = &resident.cluster->warps();
  if (random_) {
    shuffled_ = *warps;
    std::ranges::shuffle(shuffled_, *random_);
    warps = &shuffled_;
  }
  Outcome outcome = Outcome::kBlocked;
  for (Warp* warp : *warps) {
    memory_.ClearIfRevoked();
    const Outcome own =
        warp->Run(random_ ? 1 + (*random_)() % (kLoopsInATurn / 16) : kLoopsInATurn);
    if (own == Outcome::kBlocked) continue;
    ++turns_;
    outcome = std::max(outcome, own);
    if (own == Outcome::kWaitsForTime || own == Outcome::kWaitsForMemory)
      shortest_sleep_ = std::min(shortest_sleep_, warp->signs().TakeSleep());
  }
  if (outcome == Outcome::kWaitsForMemory) resident.rounds_since_wait = 0;
  if (outcome != Outcome::kUnknown) return outcome;
  return resident.rounds_since_wait++ < kWaitsLinger ? Outcome::kWaitsForMemory
                                                     : Outcome::kProgress;
}

// It spins for a part of the time, since a loop that seems to wait may be counting to a limit.
void Worker::Idle(Outcome outcome) {
  constexpr microseconds kSpin{20};
  const Clock::time_point now = Clock::now();
  if (!idle_since_) idle_since_ = awake_since_ = now;
  const bool is_asleep =
      outcome > Outcome::kUnknown && shortest_sleep_ >= kSpin && shortest_sleep_ <= milliseconds(1);
  if (!is_asleep && outcome != Outcome::kBlocked && now - awake_since_ < kSpin) return;
  CheckIn(true);
  const Clock::duration pause =
      std::clamp<Clock::duration>((now - *idle_since_) / 64, kSpin, milliseconds(1));
  grid_.machine().Sleep(is_asleep                           ? shortest_sleep_
                        : outcome == Outcome::kWaitsForTime ? kSpin
                                                            : pause);
  awake_since_ = Clock::now();
}

void Worker::CheckIn(bool is_waiting) {
  checked_in_ = Clock::now();
  Status status{std::exchange(has_progressed_, false), is_waiting, "", turns_};
  if (!status.has_progressed && checked_in_ - described_ > 5 * kCheckInPeriod) {
    status.wait = DescribeWait();
    described_ = checked_in_;
  }
  if (!grid_.machine().CheckIn(status)) grid_.Stop();
}

// A new thread starts with cold caches, so only work that has milliseconds to go gets more.
void Worker::ConsiderHelpers(Clock::time_point now) {
  constexpr microseconds kWorthSharing{5000};
  const std::chrono::duration<double> elapsed = now - started_;
  const double to_come =
      static_cast<double>(grid_.clusters_left()) / static_cast<double>(clusters_ended_ + 1);
  if (elapsed < kWorthSharing / 20 || elapsed * to_come < kWorthSharing) return;
  may_recruit_ = false;
  grid_.RecruitHelpers();
}

std::string Worker::DescribeWait() const {
  constexpr std::size_t kMostLookedAt = 4;
  Warp::Wait most_telling;
  for (const Resident& resident :
       std::span(residents_).first(std::min(residents_.size(), kMostLookedAt))) {
    for (const Warp* warp : resident.cluster->warps()) {
      Warp::Wait wait = warp->DescribeWait();
      if (wait.weight > most_telling.weight) most_telling = std::move(wait);
    }
  }
  if (const std::uint64_t left = clusters_left(); left > 0 && most_telling.weight > 0)
    most_telling.text += ", while " + std::to_string(left * VolumeOf(ClusterOf(grid_.launch()))) +
                         " more blocks have no room to start";
  return most_telling.text;
}

}  // namespace cuseam::ptx
