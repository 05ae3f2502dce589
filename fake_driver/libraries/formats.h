// A format says how an element is stored, and in what it is computed.
#ifndef CUSEAM_FAKE_DRIVER_LIBRARIES_FORMATS_H_
#define CUSEAM_FAKE_DRIVER_LIBRARIES_FORMATS_H_

#include <cstdint>

#include "cuseam/fake_driver/ptx/instructions/formats.h"

namespace cuseam::libraries {

template <class T>
struct Native {
  using Stored = T;
  static T Widen(T value) { return value; }
  static T Narrow(T value) { return value; }
};

struct Half {
  using Stored = std::uint16_t;
  static float Widen(Stored bits) { return ptx::WidenF16(bits); }
  static Stored Narrow(float value) { return ptx::NearestF16(value); }
};

struct BrainHalf {
  using Stored = std::uint16_t;
  static float Widen(Stored bits) { return ptx::WidenBf16(bits); }
  static Stored Narrow(float value) { return ptx::NearestBf16(value); }
};

// It saturates.
template <ptx::Type kType>
struct Quarter {
  using Stored = std::uint8_t;
  static double Widen(Stored bits) { return ptx::Widen(bits, kType); }
  static Stored Narrow(double value) {
    return ptx::Narrow(value, kType, ptx::Rounding::kNearest, /*stays_finite=*/true);
  }
};

}  // namespace cuseam::libraries

#endif  // CUSEAM_FAKE_DRIVER_LIBRARIES_FORMATS_H_
