// Floating-point formats, as bits. A double holds every value of each of them exactly.
#ifndef CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_FORMATS_H_
#define CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_FORMATS_H_

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "cuseam/fake_driver/ptx/instructions/row.h"

namespace cuseam::ptx {

// The type is not a pair.
double Widen(Bits bits, Type type);

// With `stays_finite`, what overflows becomes the largest value. Any NaN becomes the GPU's own.
Bits Narrow(double value, Type type, Rounding rounding = Rounding::kNearest,
            bool stays_finite = false);
Bits NarrowInteger(Bits value, bool is_signed, Type type, Rounding rounding);

// A subnormal becomes the zero of its sign.
Bits FlushBits(Bits bits, Type type);

// The sum, rounded to odd, so that narrowing it gives what narrowing the exact sum would.
double SumToOdd(double a, double b);

// The common cases, with no branches, for loops over lanes.

inline constexpr std::uint32_t kNanOfF32 = 0x7fffffff;

// Double precision keeps a NaN's payload.
template <class T>
T Canonical(T value) {
  if constexpr (sizeof(T) == 4) {
    return std::isnan(value) ? std::bit_cast<float>(kNanOfF32) : value;
  } else {
    return value;
  }
}

template <class T>
T FlushIf(bool flushes, T value) {
  const T least = flushes ? std::numeric_limits<T>::min() : 0;
  return std::abs(value) < least ? std::copysign(T{0}, value) : value;
}

// To the range from 0 to 1. NaN becomes 0.
template <class T>
T Saturate(T value) {
  return value > 1 ? T{1} : value > 0 ? value : T{0};
}

inline float WidenF16(std::uint32_t half) {
  const std::uint32_t magnitude = half & 0x7fff;
  const float subnormal = static_cast<float>(static_cast<std::int32_t>(magnitude)) * 0x1p-24F;
  const std::uint32_t normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 224U << 23 : 112U << 23);
  return std::bit_cast<float>(
      (magnitude < 0x400 ? std::bit_cast<std::uint32_t>(subnormal) : normal) | (half & 0x8000)
                                                                                   << 16);
}

inline std::uint32_t NearestF16(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t magnitude = bits & 0x7fffffff;
  // Adding a half lines a subnormal's last bit up with a float's, and the host rounds.
  const std::uint32_t subnormal =
      std::bit_cast<std::uint32_t>(std::abs(value) + 0.5F) - std::bit_cast<std::uint32_t>(0.5F);
  const std::uint32_t normal = (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  const std::uint32_t half = magnitude < 113U << 23 ? subnormal : normal < 0x7c00 ? normal : 0x7c00;
  return magnitude > 0x7f800000 ? 0x7fff : half | (bits >> 16 & 0x8000);
}

inline float WidenBf16(std::uint32_t half) { return std::bit_cast<float>(half << 16); }

inline std::uint32_t NearestBf16(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return std::isnan(value) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_FORMATS_H_
