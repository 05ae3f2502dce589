#ifndef CUSEAM_FAKE_DRIVER_MEMORY_ARENA_H_
#define CUSEAM_FAKE_DRIVER_MEMORY_ARENA_H_

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "cuseam/fake_driver/base/range_allocator.h"
#include "cuseam/fake_driver/live_machine/accounts.h"

namespace cuseam::model {

// What a fresh range may hold.
enum class Contents { kZeros, kAnything };

// One process's access to the shared file: ranges of its own zone, and the bytes of any zone.
// Thread-safe.
class Arena {
 public:
  // `file` must be a description of this arena's own.
  explicit Arena(SharedFile file);
  ~Arena();

  Accounts& accounts() { return accounts_; }
  const SharedFile& file() const { return accounts_.file(); }

  // No other live arena of the machine has the same.
  std::uint64_t zone() const { return zone_; }

  // Sizes are multiples of the host's page.
  std::uint64_t Allocate(std::size_t size, Contents contents);
  void Free(std::uint64_t offset, std::size_t size);

  // Takes back the range of a shared object once that is gone.
  void Lend(SharedId id, std::uint64_t offset, std::size_t size);

  // The longest start of a range that is contiguous on the host. Valid while the arena is.
  std::span<std::byte> Bytes(std::uint64_t offset, std::size_t size);

 private:
  struct Loan {
    SharedId id;
    std::uint64_t offset;
    std::size_t size;
  };

  // As Bytes, but empty if the range's window is not mapped yet. It needs the lock.
  std::span<std::byte> MappedBytes(std::uint64_t offset, std::size_t size) const;

  // Gives a range's bytes back to the host, which leaves zeros. It releases the lock meanwhile.
  void Discard(std::unique_lock<Accounts>& lock, std::uint64_t offset, std::size_t size);

  void CollectLoans();

  Accounts accounts_;  // Its lock guards the rest too.
  std::uint64_t zone_;
  RangeAllocator ranges_;
  std::vector<Loan> loans_;
  std::size_t loans_before_collecting_ = 0;

  // One freed device page that keeps its bytes. Handing them back to the host, and faulting them
  // in again, would be most of the cost of a loop that allocates and frees one small buffer.
  std::optional<std::uint64_t> spare_page_;

  // Mapped on first use. Large, because a process may have only about 65,000 mappings.
  std::unordered_map<std::uint64_t, std::byte*> windows_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MEMORY_ARENA_H_
