#include "cuseam/symm_mem/watchdog.h"

#include <atomic>

#include "cuseam/driver/check.h"
#include "cuseam/symm_mem/signature.h"

namespace cuseam::symm {
namespace {

constexpr std::size_t kMostWaits = 1 << 16;
constexpr std::uint32_t kReached = 1;
constexpr std::uint32_t kSeen = 2;  // Ours. The stream's next write shows that it has moved on.

using Word = std::atomic_ref<std::uint32_t>;

}  // namespace

struct Watchdog::Pinned {
  Control control;
  std::uint32_t copy_of_a_flag;
  std::uint32_t progress[kMostWaits];
};

Result<std::unique_ptr<Watchdog>> Watchdog::Start(const Place& place, Agreement& agreement,
                                                  CUdeviceptr aborted,
                                                  std::chrono::milliseconds timeout) {
  std::unique_ptr<Watchdog> watchdog(new Watchdog(place, agreement, aborted, timeout));
  CUSEAM_ASSIGN_OR_RETURN(watchdog->pinned_, AllocateHostMemory(*place.driver, sizeof(Pinned),
                                                                CU_MEMHOSTALLOC_DEVICEMAP));
  std::memset(watchdog->pinned_.get(), 0, sizeof(Pinned));
  constexpr int kAsUrgentAsThereIs = -1000;
  CUSEAM_ASSIGN_OR_RETURN(watchdog->stream_,
                          CreateStream(*place.driver, CU_STREAM_NON_BLOCKING, kAsUrgentAsThereIs));
  watchdog->thread_ = std::thread(&Watchdog::Run, watchdog.get());
  return watchdog;
}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  stop_requested_.notify_all();
  if (thread_.joinable()) thread_.join();
}

Watchdog::Pinned& Watchdog::pinned() const { return *static_cast<Pinned*>(pinned_.get()); }

// With unified addressing, the device sees pinned memory where the host does.
CUdeviceptr Watchdog::control() const { return reinterpret_cast<CUdeviceptr>(&pinned().control); }

Result<CUdeviceptr> Watchdog::Watch(const StreamWait& wait) {
  const std::lock_guard lock(mutex_);
  auto watched = waits_.find(wait);
  if (watched == waits_.end()) {
    if (waits_.size() == kMostWaits)
      return BadArgument("ranks that share a GPU can use at most " + std::to_string(kMostWaits) +
                         " signals");
    if (free_slots_.empty()) free_slots_.push_back(waits_.size());
    watched = waits_.emplace(wait, Watched{free_slots_.back()}).first;
    free_slots_.pop_back();
  }
  return reinterpret_cast<CUdeviceptr>(&pinned().progress[watched->second.slot]);
}

void Watchdog::Forget(CUdeviceptr base, std::size_t size) {
  const std::lock_guard lock(mutex_);
  const auto first = waits_.lower_bound({base, 0, 0});
  const auto last = waits_.lower_bound({base + size, 0, 0});
  for (auto watched = first; watched != last; ++watched)
    free_slots_.push_back(watched->second.slot);
  waits_.erase(first, last);
}

void Watchdog::Check() {
  Control& control = pinned().control;
  for (int peer = 0; peer < kMostCollectiveRanks; ++peer) {
    const std::uint64_t ours = std::atomic_ref(control.disagreements[peer][0]);
    const std::uint64_t theirs = std::atomic_ref(control.disagreements[peer][1]);
    if (ours != 0 && theirs != 0)
      agreement_.Break(Disagreement(agreement_.rank(), ours, peer, theirs));
  }
  for (const int peer : agreement_.CheckPeers()) Word(control.is_gone[peer]) = 1;
  if (const std::uint32_t late = Word(control.waited_in_vain_for); late != 0) {
    const int peer = static_cast<int>(late) - 1;
    agreement_.Break(
        (Word(control.is_gone[peer]) != 0 ? RankIsGone(peer) : RankTimedOut(peer)).value());
  }
  if (agreement_.is_broken()) Word(control.aborted) = 1;
}

void Watchdog::Run() {
  using std::chrono::microseconds;
  bool is_relaxed = false;
  std::unique_lock lock(mutex_);
  while (!stop_requested_.wait_for(lock, microseconds(agreement_.is_broken() ? 200 : 5000),
                                   [&] { return stopping_; })) {
    Check();
    for (auto& [wait, watched] : waits_) {
      if (Word(pinned().progress[watched.slot]) == 0) continue;
      if (CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
          !std::exchange(is_relaxed, true)) {
        place_.driver->ThreadExchangeStreamCaptureMode(&mode);  // Another thread may be capturing.
      }
      Attend(wait, watched);
    }
  }
}

void Watchdog::Attend(const StreamWait& wait, Watched& watched) {
  const Word progress(pinned().progress[watched.slot]);
  if (std::uint32_t reached = kReached; progress.compare_exchange_strong(reached, kSeen))
    watched.deadline = Deadline::clock::now() + timeout_;

  const bool is_gone = Word(pinned().control.is_gone[wait.peer]) != 0;
  if (!agreement_.is_broken()) {
    // A peer may have done its part just before it left. The flag is read first: the stream
    // resets it only after it has cleared the word.
    if ((!is_gone && Deadline::clock::now() < watched.deadline) || IsMet(wait) || progress != kSeen)
      return;
    agreement_.Break((is_gone ? RankIsGone(wait.peer) : RankTimedOut(wait.peer)).value());
  }
  has_written_abort_ = has_written_abort_ || Write(aborted_, 1);
  Write(wait.flag, wait.value);
}

bool Watchdog::IsMet(const StreamWait& wait) {
  IDriver& driver = *place_.driver;
  const auto current = place_.Enter();
  return driver.MemcpyDtoHAsync(&pinned().copy_of_a_flag, wait.flag, 4, stream_.get()) ==
             CUDA_SUCCESS &&
         driver.StreamSynchronize(stream_.get()) == CUDA_SUCCESS &&
         pinned().copy_of_a_flag == wait.value;
}

// Nothing else can release the stream, so there are two ways.
bool Watchdog::Write(CUdeviceptr address, std::uint32_t value) {
  IDriver& driver = *place_.driver;
  const auto current = place_.Enter();
  const bool queued = driver.StreamWriteValue32(stream_.get(), address, value, 0) == CUDA_SUCCESS ||
                      driver.MemsetD32Async(address, value, 1, stream_.get()) == CUDA_SUCCESS;
  driver.StreamSynchronize(stream_.get());
  return queued;
}

}  // namespace cuseam::symm
