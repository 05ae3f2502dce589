// Internal: the thread that keeps a rank's device from waiting for ever.
//
// A kernel has its own deadline, and only needs to be told of peers. A stream's wait has none. So
// the stream writes which wait it has reached to a word in pinned memory, also when it is replayed,
// and the watchdog times that. Once the group is broken, it gives each wait the value that it
// wants.

#ifndef CUSEAM_SYMM_MEM_WATCHDOG_H_
#define CUSEAM_SYMM_MEM_WATCHDOG_H_

#include <condition_variable>
#include <map>
#include <thread>

#include "cuseam/symm_mem/agreement.h"
#include "cuseam/symm_mem/kernels/parameters.h"
#include "cuseam/symm_mem/place.h"

namespace cuseam::symm {

// A stream waits until a flag that `peer` writes has a value.
struct StreamWait {
  CUdeviceptr flag;
  std::uint32_t value;
  int peer;

  auto operator<=>(const StreamWait&) const = default;
};

class Watchdog {
 public:
  // The place's context must be current. `aborted` is the word of the Workspace.
  static Result<std::unique_ptr<Watchdog>> Start(const Place& place, Agreement& agreement,
                                                 CUdeviceptr aborted,
                                                 std::chrono::milliseconds timeout);

  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  CUdeviceptr control() const;

  // The word that a stream sets to 1 before the wait, and to 0 after it.
  Result<CUdeviceptr> Watch(const StreamWait& wait);

  // For flags that are about to be unmapped.
  void Forget(CUdeviceptr base, std::size_t size);

  // Takes in what peers and kernels have reported by now.
  void Check();

 private:
  struct Pinned;

  struct Watched {
    std::size_t slot;
    Deadline deadline;
  };

  Watchdog(const Place& place, Agreement& agreement, CUdeviceptr aborted,
           std::chrono::milliseconds timeout)
      : place_(place), agreement_(agreement), aborted_(aborted), timeout_(timeout) {}

  Pinned& pinned() const;
  void Run();
  void Attend(const StreamWait& wait, Watched& watched);
  bool IsMet(const StreamWait& wait);
  bool Write(CUdeviceptr address, std::uint32_t value);

  Place place_;
  Agreement& agreement_;
  CUdeviceptr aborted_;
  std::chrono::milliseconds timeout_;
  OwnedHostMemory pinned_;
  OwnedStream stream_;
  bool has_written_abort_ = false;

  std::mutex mutex_;
  std::condition_variable stop_requested_;
  bool stopping_ = false;
  std::map<StreamWait, Watched> waits_;
  std::vector<std::size_t> free_slots_;
  std::thread thread_;
};

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_WATCHDOG_H_
