// What the processes of one fake machine share: a sparse file in memory, with no name.
//
// It is cut into zones. The first holds the machine's records, and each process takes another for
// the bytes of its device memory. So any process can map any other's memory, and no allocation
// costs a descriptor. The file goes when its last process does.
#ifndef CUSEAM_FAKE_DRIVER_LIVE_MACHINE_SHARED_FILE_H_
#define CUSEAM_FAKE_DRIVER_LIVE_MACHINE_SHARED_FILE_H_

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "cuseam/driver/descriptor.h"
#include "cuseam/driver/result.h"

namespace cuseam::model {

inline constexpr std::uint64_t kZoneSize = std::uint64_t{1} << 46;
inline constexpr std::uint64_t kZoneCount = std::uint64_t{1} << 16;

// The parts of the first zone, after the accounts.
inline constexpr std::uint64_t kJournalStart = kZoneSize / 4;
inline constexpr std::uint64_t kTraceStart = kJournalStart + (std::uint64_t{1} << 30);
inline constexpr std::uint64_t kLedgersStart = kZoneSize / 2;

// Held by each process that has called the driver. The accounts have the tokens below it.
inline constexpr std::uint64_t kLivingToken = std::uint64_t{1} << 32;

// One open description of the file. Programs close descriptors that they do not know and reuse
// their numbers, so each use first makes sure that the number is still this description's.
class SharedFile {
 public:
  // Gives a new description of one file each time, or none.
  using Finder = internal::Descriptor (*)();

  static Result<SharedFile> Create();

  // Another process's file. `find` is asked again whenever the program has closed it.
  static Result<SharedFile> Find(Finder find);

  SharedFile(SharedFile&& other) noexcept;
  SharedFile& operator=(SharedFile&& other) noexcept;
  ~SharedFile();

  // The same file through a new description, which has locks of its own.
  Result<SharedFile> Reopen() const;

  // The same for another process to use. None if the host refuses.
  internal::Descriptor OpenAnew() const;

  // For one use. Negative if the program has closed it and it cannot be found again.
  int descriptor() const;

  // Tells machines apart.
  std::uint64_t id() const { return inode_; }
  std::uint64_t device() const { return device_; }

  // Maps a range, at `fixed` if that is given. Throws a Failure if the host refuses.
  std::byte* Map(std::uint64_t offset, std::size_t size, void* fixed = nullptr) const;

  [[nodiscard]] bool Read(std::uint64_t offset, void* bytes, std::size_t size) const;

  // Gives the host back the pages of a range, which then reads as zeros.
  void Discard(std::uint64_t offset, std::uint64_t size) const;

  // A token is held for as long as any process has this description open, or is being sent it.
  // So the kernel does the counting, even when a holder is killed.
  bool HoldToken(std::uint64_t token) const;
  void DropToken(std::uint64_t token) const;
  bool IsTokenHeldElsewhere(std::uint64_t token) const;

  // A descriptor for the program to own, which holds a token and carries a label.
  internal::Descriptor Export(std::uint64_t token, std::uint64_t label) const;
  std::optional<std::uint64_t> LabelOfExported(int exported) const;

 private:
  SharedFile(internal::Descriptor file, Finder find);

  internal::Descriptor Claim(internal::Descriptor file) const;
  bool IsOwn(int number) const;
  bool IsSameFile(int other) const;

  Finder find_ = nullptr;
  std::uint64_t device_ = 0;
  std::uint64_t inode_ = 0;
  std::uint64_t mark_ = 0;  // The description's position, which no other has.
  mutable std::atomic<int> number_ = -1;
};

// Fails a call for which the host would map no more, and says so if a limit is the cause.
[[noreturn]] void FailToMap();

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_LIVE_MACHINE_SHARED_FILE_H_
