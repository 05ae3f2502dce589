// Sizes and addresses.
#ifndef CUSEAM_FAKE_DRIVER_BASE_ARITHMETIC_H_
#define CUSEAM_FAKE_DRIVER_BASE_ARITHMETIC_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "cuseam/fake_driver/base/failure.h"

namespace cuseam::model {

inline constexpr std::size_t kKiB = 1 << 10;
inline constexpr std::size_t kMiB = 1 << 20;
inline constexpr std::size_t kGiB = 1 << 30;

inline constexpr std::size_t kDevicePage = 2 * kMiB;
inline constexpr std::size_t kAllocationAlignment = 512;

// The size of storage for a small shared structure: whole pages on any host.
inline constexpr std::size_t kRecordSize = 64 * kKiB;

// More than any machine has, and small enough that sums and rounding cannot overflow.
inline constexpr std::size_t kImpossibleSize = std::size_t{1} << 46;

constexpr std::size_t RoundUp(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

// Whether `size` bytes at `offset` lie within `limit` bytes.
constexpr bool Fits(std::size_t offset, std::size_t size, std::size_t limit) {
  return offset <= limit && size <= limit - offset;
}

// count * unit + extra. An overflow is an invalid value.
inline std::size_t CheckedSize(std::size_t count, std::size_t unit, std::size_t extra = 0) {
  std::size_t size = 0;
  Require(
      !__builtin_mul_overflow(count, unit, &size) && !__builtin_add_overflow(size, extra, &size),
      "a size is too large for 64 bits");
  return size;
}

inline CUdeviceptr AddressOf(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }
inline std::byte* PointerTo(CUdeviceptr address) { return reinterpret_cast<std::byte*>(address); }

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_BASE_ARITHMETIC_H_
