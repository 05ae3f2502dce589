// Instructions whose results the ISA only bounds. These are the host's, which are at least as near.

#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/formats.h"

namespace cuseam::ptx {
namespace {

using RealFunction = double (*)(double);

RealFunction FunctionNamed(const Spelling& s) {
  switch (s.Which({"ex2", "lg2", "sin", "cos", "tanh", "sqrt", "rsqrt"})) {
    case 0:
      return [](double x) { return std::exp2(x); };
    case 1:
      return [](double x) { return std::log2(x); };
    case 2:
      return [](double x) { return std::sin(x); };
    case 3:
      return [](double x) { return std::cos(x); };
    case 4:
      return [](double x) { return std::tanh(x); };
    case 5:
      return [](double x) { return std::sqrt(x); };
    case 6:
      return [](double x) { return 1 / std::sqrt(x); };
    default:
      return [](double x) { return 1 / x; };
  }
}

Action ApproximateF32(const Spelling& s) {
  const bool flushes = s.Has("ftz") || s.opcode() == "sin" || s.opcode() == "cos";
  return OnEachLane(
      [function = FunctionNamed(s), flushes](Warp& warp, const Operand* operands, int lane) {
        const float x = FlushIf(flushes, FromBits<float>(warp.Storage<u32>(operands[1])[lane]));
        warp.Storage<u32>(operands[0])[lane] =
            ToBits(Canonical(FlushIf(flushes, static_cast<float>(function(x)))));
      });
}

Action ApproximateOther(const Spelling& s) {
  return Elementwise(s.type(), [function = FunctionNamed(s), type = ElementOf(s.type()),
                                flushes = s.Has("ftz")](Bits a, Bits, Bits) {
    const Bits result = Narrow(function(Widen(flushes ? FlushBits(a, type) : a, type)), type);
    return flushes ? FlushBits(result, type) : result;
  });
}

// These read and write only the upper word, as seeds for Newton's method.
Action ApproximateUpperWord(const Spelling& s) {
  return Scalar([function = FunctionNamed(s)](Bits a) -> Bits {
    constexpr Bits kUpper = ~LowBits(32);
    const double result = function(Widen(FlushBits(a & kUpper, Type::kF64), Type::kF64));
    return std::isnan(result) ? Bits{kNanOfF32} << 32
                              : FlushBits(ToBits(result), Type::kF64) & kUpper;
  });
}

// The quick one multiplies by a reciprocal, which is 0 for a divisor above 2^126.
Action ApproximateQuotient(const Spelling& s) {
  return Lanewise([flushes = s.Has("ftz"), largest = s.Has("approx") ? 0x1p126F : HUGE_VALF](
                      float a, float b) {
    const float divisor = std::abs(b) > largest ? std::copysign(HUGE_VALF, b) : FlushIf(flushes, b);
    return Canonical(FlushIf(flushes, FlushIf(flushes, a) / divisor));
  });
}

}  // namespace

void AddApproximateRows(Rows& rows) {
  rows.Add("ex2|lg2|sin|cos|sqrt|rsqrt|rcp approx {ftz} f32", ">0 0", ApproximateF32);
  rows.Add("tanh approx f32", ">0 0", ApproximateF32, {75, 70});
  rows.Add("div approx|full {ftz} f32", ">0 0 0", ApproximateQuotient);
  rows.Add("rsqrt approx f64", ">0 0", ApproximateOther);
  rows.Add("rcp|rsqrt approx ftz f64", ">0 0", ApproximateUpperWord);
  rows.Add("ex2|tanh approx $half", ">0 0", ApproximateOther, {75, 70});
  rows.Add("tanh approx $brain", ">0 0", ApproximateOther, {90, 78});
  rows.Add("ex2 approx ftz $brain", ">0 0", ApproximateOther, {90, 78});
}

}  // namespace cuseam::ptx
