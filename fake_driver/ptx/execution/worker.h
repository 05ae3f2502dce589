// One host thread's share of a launch: it gives the warps of its resident clusters their turns.
#ifndef CUSEAM_FAKE_DRIVER_PTX_EXECUTION_WORKER_H_
#define CUSEAM_FAKE_DRIVER_PTX_EXECUTION_WORKER_H_

#include <chrono>
#include <memory>
#include <optional>
#include <random>
#include <vector>

#include "cuseam/fake_driver/ptx/execution/block.h"
#include "cuseam/fake_driver/ptx/execution/grid.h"

namespace cuseam::ptx {

class Worker {
 public:
  // The first may recruit others.
  Worker(Grid& grid, bool is_first);

  void Run();

 private:
  using Clock = std::chrono::steady_clock;

  struct Resident {
    std::unique_ptr<Cluster> cluster;
    unsigned rounds_since_wait = kWaitsLinger;
  };

  // A wait for memory that a block reaches through barriers leaves no sign in most rounds.
  static constexpr unsigned kWaitsLinger = 16;

  std::optional<std::uint64_t> NextCluster();
  std::uint64_t clusters_left() const { return batch_.end - batch_.first + grid_.clusters_left(); }
  void LookAtClock();
  void Admit(std::size_t count);
  Outcome RunRound();
  Outcome RunTurns(Resident& resident);
  void Idle(Outcome outcome);
  void CheckIn(bool is_waiting);
  void ConsiderHelpers(Clock::time_point now);
  std::string DescribeWait() const;

  Grid& grid_;
  DeviceMemory memory_;
  std::optional<std::minstd_rand> random_;
  std::vector<Resident> residents_;
  std::vector<Warp*> shuffled_;
  Grid::Batch batch_;
  unsigned pace_ = 1;  // While rounds are short: how many share a look at the clock, and a batch.
  std::uint64_t rounds_ = 0;
  bool may_recruit_;
  bool has_progressed_ = false;
  std::uint64_t turns_ = 0;
  std::uint64_t clusters_ended_ = 0;
  std::uint64_t rounds_since_end_ = 0;
  std::chrono::nanoseconds shortest_sleep_{};  // That a warp asked for in this round.
  const Clock::time_point started_ = Clock::now();
  Clock::time_point checked_in_ = started_;
  Clock::time_point looked_ = started_;
  Clock::time_point described_ = started_;
  std::optional<Clock::time_point> idle_since_;
  Clock::time_point awake_since_ = started_;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_EXECUTION_WORKER_H_
