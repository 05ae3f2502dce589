// What memory remembers of the accesses that later ones may race with.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_RACES_MARKS_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_RACES_MARKS_H_

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "cuseam/fake_driver/checks/shadow.h"

namespace cuseam::checks {

inline constexpr unsigned kSectorShift = 5;
inline constexpr std::size_t kSectorSize = 1 << kSectorShift;
using ByteMask = std::uint32_t;  // A bit for each byte of a sector.

inline constexpr int kHalfWarp = 16;

inline constexpr unsigned kSegmentBits = 36;
inline constexpr unsigned kSiteBits = 15;

// One access by one warp, in a word.
class Stamp {
 public:
  enum Trait : std::uint64_t {
    kWrites = 1,
    kIsStrong = 2,
    kHasTwins = 4,  // Other lanes read the same bytes, or other threads store the same value.
    kIsAsynchronous = 8,
    kIsMulticast = 16,
  };

  Stamp() = default;
  Stamp(std::uint64_t segment, std::uint64_t site)
      : bits_(segment << kSegmentAt | site << kSiteAt) {}

  // Names the operation, the warp and its epoch: see History.
  std::uint64_t segment() const { return bits_ >> kSegmentAt; }

  // A place in Program::accesses.
  unsigned site() const { return bits_ >> kSiteAt & ((1 << kSiteBits) - 1); }

  // That has, or would have, the sector's first byte. Of an asynchronous access, its ptx::Queue.
  int lane() const { return static_cast<int>(bits_ >> kLaneAt & 31); }

  // Each lane has 2^shift bytes.
  int shift() const { return static_cast<int>(bits_ >> kShiftAt & 7); }
  int LaneAt(int byte) const { return (lane() + (byte >> shift())) % 32; }

  bool HasAny(std::uint64_t traits) const { return (bits_ & traits) != 0; }
  bool writes() const { return HasAny(kWrites); }
  bool is_strong() const { return HasAny(kIsStrong); }
  bool has_twins() const { return HasAny(kHasTwins); }
  bool is_asynchronous() const { return HasAny(kIsAsynchronous); }
  bool is_multicast() const { return HasAny(kIsMulticast); }

  // Whether the same lane of the other half read each byte too.
  bool is_of_both_halves() const { return has_twins() && !writes() && shift() < int{kSectorShift}; }

  // As another of the lanes that took the same bytes would have it.
  Stamp OfATwin() const {
    return has_twins() ? WithLanes(lane() + (is_of_both_halves() ? kHalfWarp : 1), shift()) : *this;
  }

  // Whether one and the same lane has each byte in both.
  bool HasLanesOf(Stamp other) const {
    return ((bits_ ^ other.bits_) & kLaneFields) == 0 && ((bits_ | other.bits_) & kHasTwins) == 0;
  }

  Stamp With(Trait trait, bool has = true) const { return Stamp(has ? bits_ | trait : bits_); }

  Stamp WithLanes(std::uint64_t lane, std::uint64_t shift) const {
    return Stamp((bits_ & ~kLaneFields) | lane % 32 << kLaneAt | shift << kShiftAt);
  }

  bool operator==(const Stamp&) const = default;

 private:
  static constexpr unsigned kShiftAt = 5, kLaneAt = 8, kSiteAt = 13,
                            kSegmentAt = kSiteAt + kSiteBits;
  static constexpr std::uint64_t kLaneFields = (1 << kSiteAt) - (1 << kShiftAt);
  static_assert(kSegmentAt + kSegmentBits == 64);

  explicit Stamp(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits_ = 0;
};

// Twelve bytes, since most of the check's memory is these.
class Mark {
 public:
  Mark() = default;
  Mark(Stamp stamp, ByteMask bytes) : bytes_(bytes) { std::memcpy(stamp_, &stamp, sizeof stamp); }

  Stamp stamp() const { return std::bit_cast<Stamp>(stamp_); }
  ByteMask bytes() const { return bytes_; }

 private:
  std::uint32_t stamp_[2];
  ByteMask bytes_;
};

// The marks of 32 bytes, oldest first. Those of coalesced accesses fit in the object itself.
class Sector {
 public:
  Sector() = default;
  Sector(const Sector& other) { *this = other; }
  ~Sector() {
    if (has_spilled()) delete[] data();
  }

  Sector& operator=(const Sector& other) {
    if (this == &other) return *this;
    size_ = 0;
    for (const Mark& mark : const_cast<Sector&>(other).marks()) Append(mark.stamp(), mark.bytes());
    return *this;
  }

  std::span<Mark> marks() { return {data(), size_}; }
  void Truncate(std::size_t size) { size_ = size; }

  // Whether the next mark may push out the older half, none of which has an order with the rest.
  bool is_full() const { return size_ == kMostMarks; }

  void Append(Stamp stamp, ByteMask bytes) {
    if (size_ > 0 && data()[size_ - 1].stamp() == stamp) {
      bytes |= data()[--size_].bytes();
    } else if (size_ == (has_spilled() ? 4U << doublings_ : own_.size())) [[unlikely]] {
      Grow();
    }
    data()[size_++] = {stamp, bytes};
  }

 private:
  static constexpr std::size_t kMostMarks = 1 << 15;

  bool has_spilled() const { return doublings_ > 0; }

  // Once they have spilled, the object's own room holds their address.
  Mark* data() {
    Mark* marks = own_.data();
    if (has_spilled()) std::memcpy(static_cast<void*>(&marks), own_.data(), sizeof(void*));
    return marks;
  }

  [[gnu::noinline]] void Grow() {
    if (is_full()) {
      size_ /= 2;
      std::copy_n(data() + size_, size_, data());
      return;
    }
    Mark* const grown = new Mark[8U << doublings_];
    std::ranges::copy(marks(), grown);
    if (has_spilled()) delete[] data();
    ++doublings_;
    std::memcpy(own_.data(), static_cast<const void*>(&grown), sizeof(void*));
  }

  std::array<Mark, 3> own_;
  std::uint16_t size_ = 0;
  std::uint16_t doublings_ = 0;
};

using Marks = Shadow<Sector, kSectorSize>;

// Calls `visit(start, bytes)` for each sector that a range has bytes of.
template <class Visit>
[[gnu::always_inline]] inline void ForEachSectorOf(Bytes range, Visit visit) {
  const std::byte* const end = range.data() + range.size();
  const std::size_t skipped = OffsetInPage(range.data()) % kSectorSize;
  ByteMask bytes = ~ByteMask{0} << skipped;
  for (const std::byte* start = range.data() - skipped; start < end; start += kSectorSize) {
    if (std::cmp_less(end - start, kSectorSize)) bytes &= (ByteMask{1} << (end - start)) - 1;
    visit(start, std::exchange(bytes, ~ByteMask{0}));
  }
}

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_RACES_MARKS_H_
