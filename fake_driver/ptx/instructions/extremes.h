// `min` and `max` of floating-point values.
#ifndef CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_EXTREMES_H_
#define CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_EXTREMES_H_

#include <cmath>

#include "cuseam/fake_driver/ptx/instructions/actions.h"

namespace cuseam::ptx {

// A NaN loses to any number, and -0 is less than +0.
template <class T>
T Extreme(bool is_min, T a, T b) {
  const T of_equals = FromBits<T>(is_min ? ToBits(a) | ToBits(b) : ToBits(a) & ToBits(b));
  const bool a_wins = (is_min ? a < b : a > b) | std::isnan(b);
  return a == b ? of_equals : a_wins ? a : b;
}

// With every modifier.
Action ExtremeOfAnyFormat(const Spelling& spelling);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_EXTREMES_H_
