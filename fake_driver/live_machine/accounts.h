// The machine-wide accounts: who uses how much of each GPU, and which objects are shared.
#ifndef CUSEAM_FAKE_DRIVER_LIVE_MACHINE_ACCOUNTS_H_
#define CUSEAM_FAKE_DRIVER_LIVE_MACHINE_ACCOUNTS_H_

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "cuseam/fake_driver/live_machine/shared_file.h"

namespace cuseam::model {

inline constexpr int kOnHost = -1;  // In place of the index of a GPU.

// Names a shared object in every process. Never 0, and never used twice.
using SharedId = std::uint64_t;

// A range of the shared file that outlives its maker for as long as anyone holds it.
struct SharedObject {
  enum class Kind : int { kMemory, kMulticast, kMulticastSlot, kEvent, kPool, kPoolAllocation };

  Kind kind;
  int gpu;  // Charged with its size.
  std::uint64_t offset;
  std::uint64_t size;
};

// One process's view of the accounts. Thread-safe. What a dead process left is reclaimed by
// whoever next asks for a total or runs short.
class Accounts {
 public:
  // Prepares a new file, before any other process can see it.
  static void Format(const SharedFile& file);

  // `file` must be a description of this accounts' own.
  explicit Accounts(SharedFile file);
  Accounts(const Accounts&) = delete;
  Accounts& operator=(const Accounts&) = delete;
  ~Accounts();

  const SharedFile& file() const { return file_; }

  // Opens an account, which lasts as long as this object. Gives the start of its zone.
  std::uint64_t Join();

  // Fails with CUDA_ERROR_OUT_OF_MEMORY.
  void Charge(int gpu, std::uint64_t size, std::uint64_t capacity);
  void Refund(int gpu, std::uint64_t size);

  std::uint64_t Used(int gpu);

  struct ProcessUse {
    pid_t process;
    std::uint64_t used;
  };
  std::vector<ProcessUse> ProcessesOn(int gpu);

  // Counts a context of this process. If it `must_be_alone` and the GPU has one, gives false.
  [[nodiscard]] bool AddContext(int gpu, bool must_be_alone);
  void RemoveContext(int gpu);

  // Counts a use by this process of a connection between two GPUs. If they are not connected yet,
  // and either has `most` peers in all the machine's processes, gives false.
  [[nodiscard]] bool Connect(int gpu, int peer, std::size_t most);
  void Disconnect(int gpu, int peer);

  // Moves a range, and its charge, from this account to the machine. The caller holds it once.
  SharedId Share(const SharedObject& object);

  // Empty if the object is gone.
  std::optional<SharedObject> Hold(SharedId id);
  void Drop(SharedId id);
  bool Exists(SharedId id);
  std::size_t CountOf(SharedObject::Kind kind);

  // A new descriptor that holds the object, wherever it is sent.
  int Export(SharedId id);
  std::optional<SharedId> IdOfExported(int descriptor) const;

  // Excludes every thread of every process, for changes to the contents of a shared object.
  // Recursive.
  void lock();
  void unlock();

 private:
  struct Account;
  struct Entry;
  struct Tables;

  Entry* Find(SharedId id);
  std::uint64_t SumUsed(int gpu) const;
  void Reclaim();
  void Close(Account& account);
  void RemoveIfUnheld(Entry& entry);

  SharedFile file_;
  Tables* tables_;
  Account* account_ = nullptr;
  std::unordered_map<SharedId, int> holds_;
  std::map<std::pair<int, int>, int> connection_uses_;  // The lower GPU is first.
  std::recursive_mutex own_threads_;
  int depth_ = 0;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_LIVE_MACHINE_ACCOUNTS_H_
