// Internal: the arithmetic of each type of element, for the device and for the host.

#ifndef CUSEAM_SYMM_MEM_KERNELS_ELEMENTS_H_
#define CUSEAM_SYMM_MEM_KERNELS_ELEMENTS_H_

#include <cstdint>
#include <cstring>

#include "cuseam/symm_mem/kernels/parameters.h"

namespace cuseam::symm {

template <class To, class From>
CUSEAM_SHARED To BitCast(const From& from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// Each has the Bits that are stored, and the Total in which they are combined.
struct Float32 {
  using Bits = std::uint32_t;
  using Total = float;
  static CUSEAM_SHARED float Widen(Bits bits) { return BitCast<float>(bits); }
  static CUSEAM_SHARED Bits Narrow(float value) { return BitCast<Bits>(value); }
};

// Both narrow to the nearest value, and to the even one of two.
struct BFloat16 {
  using Bits = std::uint16_t;
  using Total = float;
  static CUSEAM_SHARED float Widen(Bits bits) { return BitCast<float>(std::uint32_t{bits} << 16); }

  static CUSEAM_SHARED Bits Narrow(float value) {
    const auto bits = BitCast<std::uint32_t>(value);
    const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
    return is_nan ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
};

struct Float16 {
  using Bits = std::uint16_t;
  using Total = float;

#ifdef __CUDACC__
  static CUSEAM_SHARED float Widen(Bits bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }

  static CUSEAM_SHARED Bits Narrow(float value) {
    Bits bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
  }
#else
  static float Widen(Bits bits) { return static_cast<float>(BitCast<_Float16>(bits)); }
  static Bits Narrow(float value) { return BitCast<Bits>(static_cast<_Float16>(value)); }
#endif
};

template <class Signed>
struct Integer {
  using Bits = Signed;
  using Total = std::int64_t;
  static CUSEAM_SHARED Total Widen(Bits bits) { return bits; }
  static CUSEAM_SHARED Bits Narrow(Total value) { return static_cast<Bits>(value); }
};

CUSEAM_SHARED float Plus(float a, float b) { return a + b; }

// A NaN always wins.
template <bool kIsLarger>
CUSEAM_SHARED float Extreme(float a, float b) {
#if __CUDA_ARCH__ >= 800
  if constexpr (kIsLarger) {
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  } else {
    asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  }
  return a;
#else
  const bool is_nan = (BitCast<std::uint32_t>(b) & 0x7fffffff) > 0x7f800000;
  return is_nan || (kIsLarger ? b > a : b < a) ? b : a;
#endif
}

// It wraps.
CUSEAM_SHARED std::int64_t Plus(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

template <bool kIsLarger>
CUSEAM_SHARED std::int64_t Extreme(std::int64_t a, std::int64_t b) {
  return (kIsLarger ? b > a : b < a) ? b : a;
}

// For copies, which have one source.
struct Byte {
  using Bits = std::uint8_t;
};

// What one load or store moves.
template <class Element, int kLanes>
struct alignas(sizeof(typename Element::Bits) * kLanes) Pack {
  typename Element::Bits lanes[kLanes];
};

template <class Element>
inline constexpr int kLanesOfAVector = 16 / sizeof(typename Element::Bits);

template <class Element, int kLanes>
class Totals {
 public:
  CUSEAM_SHARED explicit Totals(const Pack<Element, kLanes>& first) {
    CUSEAM_UNROLL
    for (int i = 0; i < kLanes; ++i) totals_[i] = Element::Widen(first.lanes[i]);
  }

  template <Combination kCombination>
  CUSEAM_SHARED void Take(const Pack<Element, kLanes>& next) {
    CUSEAM_UNROLL
    for (int i = 0; i < kLanes; ++i) {
      const Total value = Element::Widen(next.lanes[i]);
      totals_[i] = kCombination == Combination::kSum
                       ? Plus(totals_[i], value)
                       : Extreme<kCombination == Combination::kMax>(totals_[i], value);
    }
  }

  CUSEAM_SHARED void Divide(int divisor) {
    CUSEAM_UNROLL
    for (int i = 0; i < kLanes; ++i) totals_[i] /= static_cast<Total>(divisor);
  }

  CUSEAM_SHARED Pack<Element, kLanes> Result() const {
    Pack<Element, kLanes> pack;
    CUSEAM_UNROLL
    for (int i = 0; i < kLanes; ++i) pack.lanes[i] = Element::Narrow(totals_[i]);
    return pack;
  }

 private:
  using Total = typename Element::Total;

  Total totals_[kLanes];
};

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_KERNELS_ELEMENTS_H_
