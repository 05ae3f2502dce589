// What the host's threads share as they run one launch.
#ifndef CUSEAM_FAKE_DRIVER_PTX_EXECUTION_GRID_H_
#define CUSEAM_FAKE_DRIVER_PTX_EXECUTION_GRID_H_

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/ptx/decoding/program.h"
#include "cuseam/fake_driver/ptx/launch.h"

namespace cuseam::ptx {

// Thread-safe.
class Grid {
 public:
  Grid(const Program& program, const Launch& launch, Machine& machine);

  // Runs its share on this thread, and waits for the helpers.
  void Run();

  const Program& program() const { return program_; }
  const Launch& launch() const { return launch_; }
  Machine& machine() const { return machine_; }
  std::byte* bank();
  Region workspace();

  // Clusters start in order, since a block may wait for an earlier one. Each that is admitted takes
  // a seat, of which there are as many as the GPU has room for, and passes it on when it ends.
  bool TakeSeat();
  void GiveUpSeat() { ++free_seats_; }

  struct Batch {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
  };
  Batch TakeClusters(std::uint64_t most);
  std::uint64_t clusters_left() const;

  // Starts as many more threads as could be of use.
  void RecruitHelpers();

  void Stop() { is_stopped_ = true; }
  bool is_stopped() const { return is_stopped_.load(std::memory_order_relaxed); }

 private:
  void Work(bool is_first);

  const Program& program_;
  const Launch& launch_;
  Machine& machine_;
  const std::uint64_t cluster_count_;
  BankStorage bank_;
  std::atomic<bool> is_stopped_ = false;
  std::vector<std::thread> helpers_;  // Only the first thread uses it.
  std::mutex mutex_;
  std::optional<model::Failure> failure_;                         // The first. Guarded by mutex_.
  alignas(64) std::uint32_t workspace_[3] = {sizeof workspace_};  // Its size, and two barriers.
  alignas(64) std::atomic<std::uint64_t> next_cluster_ = 0;
  std::atomic<std::int64_t> free_seats_;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_EXECUTION_GRID_H_
