// Arithmetic on f16 and bf16, and on pairs of them.

#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/extremes.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/formats.h"

namespace cuseam::ptx {
namespace {

// A product of two is exact in a double, so each result is rounded only once.
Action HalfArithmetic(const Spelling& s) {
  return Elementwise(s.type(), [type = ElementOf(s.type()),
                                operation = s.Which({"add", "sub", "mul", "fma", "neg", "abs"}),
                                flushes = s.Has("ftz"), saturates = s.Has("sat"),
                                relu = s.Has("relu")](Bits a_bits, Bits b_bits, Bits c_bits) {
    const auto widen = [&](Bits bits) {
      return Widen(flushes ? FlushBits(bits, type) : bits, type);
    };
    const double a = widen(a_bits);
    double exact = 0;
    switch (operation) {
      case 0:
        exact = SumToOdd(a, widen(b_bits));
        break;
      case 1:
        exact = SumToOdd(a, -widen(b_bits));
        break;
      case 2:
        exact = a * widen(b_bits);
        break;
      case 3:
        exact = SumToOdd(a * widen(b_bits), widen(c_bits));
        break;
      default:
        exact = operation == 4 ? -a : std::abs(a);
    }
    if (saturates) exact = Saturate(exact);
    if (relu && exact <= 0) exact = 0;
    // A result is flushed if it would be subnormal with no limit on its exponent.
    constexpr double kLeastNormal = 0x1p-14;
    const bool is_tiny =
        flushes && std::abs(Widen(Narrow(2 * exact, type), type)) < 2 * kLeastNormal;
    return Narrow(is_tiny ? std::copysign(0.0, exact) : exact, type);
  });
}

}  // namespace

void AddHalfRows(Rows& rows) {
  rows.Add("add|sub|mul {rn} {ftz} {sat} $half", ">0 0 0", HalfArithmetic, {53, 42});
  rows.Add("add|sub|mul {rn} $brain", ">0 0 0", HalfArithmetic, {90, 78});
  rows.Add("fma rn {ftz} {sat|relu} $half", ">0 0 0 0", HalfArithmetic, {53, 42});
  rows.Add("fma rn {relu} $brain", ">0 0 0 0", HalfArithmetic);
  rows.Add("neg|abs {ftz} $half", ">0 0", HalfArithmetic, {53, 60});
  rows.Add("neg|abs $brain", ">0 0", HalfArithmetic);
  rows.Add("min|max {ftz} {NaN} $half", ">0 0 0", ExtremeOfAnyFormat, {80, 70});
  rows.Add("min|max {ftz} {NaN} xorsign abs $half", ">0 0 0", ExtremeOfAnyFormat);
  rows.Add("min|max {NaN} $brain", ">0 0 0", ExtremeOfAnyFormat);
  rows.Add("min|max {NaN} xorsign abs $brain", ">0 0 0", ExtremeOfAnyFormat);
}

}  // namespace cuseam::ptx
