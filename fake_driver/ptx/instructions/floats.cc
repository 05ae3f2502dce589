// Single and double precision, whose results the ISA defines. The host's arithmetic is the same.

#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/extremes.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/formats.h"

namespace cuseam::ptx {
namespace {

template <class Operation, class... Floats>
auto WithModifiers(const Spelling& s, Operation operation) {
  return [operation, flushes = s.Has("ftz"), saturates = s.Has("sat")](Floats... sources) {
    // A result is flushed if it would be subnormal with no limit on its exponent.
    const auto doubled = static_cast<float>(2 * operation(double{FlushIf(flushes, sources)}...));
    const float rounded = operation(FlushIf(flushes, sources)...);
    const bool is_tiny = std::abs(doubled) < (flushes ? 2 * std::numeric_limits<float>::min() : 0);
    const float result = is_tiny ? std::copysign(0.0F, rounded) : rounded;
    return saturates ? Saturate(result) : Canonical(result);
  };
}

template <class T, int>
using Repeated = T;

// `operation` takes a float or a double for each of the numbers.
template <int... kSources, class Operation>
Action Arithmetic(const Spelling& s, Operation operation) {
  if (s.type() == Type::kF32 && (s.Has("ftz") || s.Has("sat")))
    return WithRounding(
        s.rounding(),
        Lanewise(WithModifiers<Operation, Repeated<float, kSources>...>(s, operation)));
  return WithRounding(s.rounding(), ForFloat(s.type(), [&]<class T>(T) {
                        return Lanewise([operation](Repeated<T, kSources>... sources) {
                          return Canonical(operation(sources...));
                        });
                      }));
}

// For .f32x2, which has a float in each half of 64 bits.
template <int... kSources, class Operation>
Action OnPairs(const Spelling& s, Operation operation) {
  const auto each = WithModifiers<Operation, Repeated<float, kSources>...>(s, operation);
  return WithRounding(
      s.rounding(), Scalar([each](Repeated<Bits, kSources>... sources) -> Bits {
        const auto half = [&](unsigned shift) {
          return Bits{ToBits(each(FromBits<float>(static_cast<u32>(sources >> shift))...))}
                 << shift;
        };
        return half(0) | half(32);
      }));
}

Action FloatSum(const Spelling& s) { return Arithmetic<0, 1>(s, std::plus<>()); }
Action FloatDifference(const Spelling& s) { return Arithmetic<0, 1>(s, std::minus<>()); }
Action FloatProduct(const Spelling& s) { return Arithmetic<0, 1>(s, std::multiplies<>()); }
Action FloatQuotient(const Spelling& s) { return Arithmetic<0, 1>(s, std::divides<>()); }
Action FloatFma(const Spelling& s) {
  return Arithmetic<0, 1, 2>(s, [](auto a, auto b, auto c) { return std::fma(a, b, c); });
}
Action FloatRoot(const Spelling& s) {
  return Arithmetic<0>(s, [](auto a) { return std::sqrt(a); });
}
Action FloatReciprocal(const Spelling& s) {
  return Arithmetic<0>(s, [](auto a) { return 1 / a; });
}
Action FloatNegation(const Spelling& s) { return Arithmetic<0>(s, std::negate<>()); }
Action FloatMagnitude(const Spelling& s) {
  return Arithmetic<0>(s, [](auto a) { return std::abs(a); });
}

Action FloatExtreme(const Spelling& s) {
  if (s.Has("ftz") || s.Has("NaN") || s.Has("xorsign")) return ExtremeOfAnyFormat(s);
  return ForFloat(s.type(), [&]<class T>(T) {
    if (s.opcode() == "min")
      return Lanewise([](T a, T b) { return Canonical(Extreme(true, a, b)); });
    return Lanewise([](T a, T b) { return Canonical(Extreme(false, a, b)); });
  });
}

Action Classify(const Spelling& s) {
  return Scalar([type = s.type(), asked = s.Which({"finite", "infinite", "number", "notanumber",
                                                   "normal", "subnormal"})](Bits a) -> Bits {
    const double value = Widen(a, type);
    const bool is_subnormal = FlushBits(a, type) != a;
    return std::array{std::isfinite(value),
                      std::isinf(value),
                      !std::isnan(value),
                      std::isnan(value),
                      std::isfinite(value) && !is_subnormal,
                      is_subnormal}[asked];
  });
}

}  // namespace

Action ExtremeOfAnyFormat(const Spelling& s) {
  return Elementwise(s.type(), [type = ElementOf(s.type()), is_min = s.opcode() == "min",
                                flushes = s.Has("ftz"), keeps_nan = s.Has("NaN"),
                                xors_signs = s.Has("xorsign")](Bits a_bits, Bits b_bits, Bits) {
    const double a = Widen(flushes ? FlushBits(a_bits, type) : a_bits, type);
    const double b = Widen(flushes ? FlushBits(b_bits, type) : b_bits, type);
    if (keeps_nan && std::isunordered(a, b)) return Narrow(a + b, type);
    if (!xors_signs) return Narrow(Extreme(is_min, a, b), type);
    const bool is_negative = ((a_bits ^ b_bits) >> (BitsOf(type) - 1) & 1) != 0;
    return Narrow(std::copysign(Extreme(is_min, std::abs(a), std::abs(b)), is_negative ? -1 : 1),
                  type);
  });
}

void AddFloatRows(Rows& rows) {
  rows.Add("add {$round} {ftz} {sat} f32", ">0 0 0", FloatSum);
  rows.Add("add {$round} f64", ">0 0 0", FloatSum);
  rows.Add("sub {$round} {ftz} {sat} f32", ">0 0 0", FloatDifference);
  rows.Add("sub {$round} f64", ">0 0 0", FloatDifference);
  rows.Add("mul {$round} {ftz} {sat} f32", ">0 0 0", FloatProduct);
  rows.Add("mul {$round} f64", ">0 0 0", FloatProduct);
  rows.Add("fma|mad $round {ftz} {sat} f32", ">0 0 0 0", FloatFma);
  rows.Add("fma|mad $round f64", ">0 0 0 0", FloatFma);
  rows.Add("div $round {ftz} f32", ">0 0 0", FloatQuotient);
  rows.Add("div $round f64", ">0 0 0", FloatQuotient);
  rows.Add("sqrt $round {ftz} f32", ">0 0", FloatRoot);
  rows.Add("sqrt $round f64", ">0 0", FloatRoot);
  rows.Add("rcp $round {ftz} f32", ">0 0", FloatReciprocal);
  rows.Add("rcp $round {ftz} f64", ">0 0", FloatReciprocal);
  rows.Add("neg {ftz} f32", ">0 0", FloatNegation);
  rows.Add("neg f64", ">0 0", FloatNegation);
  rows.Add("abs {ftz} f32", ">0 0", FloatMagnitude);
  rows.Add("abs f64", ">0 0", FloatMagnitude);
  rows.Add("min|max {ftz} {NaN} f32", ">0 0 0", FloatExtreme);
  rows.Add("min|max {ftz} {NaN} xorsign abs f32", ">0 0 0", FloatExtreme);
  rows.Add("min|max f64", ">0 0 0", FloatExtreme);
  rows.Add("copysign f32|f64", ">0 0 0", [](const Spelling& s) {
    return ForWidth(s.type(), []<class T>(T) {
      return Lanewise(
          [](T sign, T value) -> T { return value ^ ((sign ^ value) & ~(~T{0} >> 1)); });
    });
  });
  rows.Add("testp finite|infinite|number|notanumber|normal|subnormal f32|f64", ">pred 0", Classify);

  constexpr Dialect kPairs = {100, 86};
  rows.Add(
      "add|sub|mul {$round} {ftz} f32x2", ">b64 b64 b64",
      [](const Spelling& s) {
        if (s.opcode() == "mul") return OnPairs<0, 1>(s, std::multiplies<>());
        return s.opcode() == "add" ? OnPairs<0, 1>(s, std::plus<>())
                                   : OnPairs<0, 1>(s, std::minus<>());
      },
      kPairs);
  rows.Add(
      "fma $round {ftz} f32x2", ">b64 b64 b64 b64",
      [](const Spelling& s) {
        return OnPairs<0, 1, 2>(s, [](auto a, auto b, auto c) { return std::fma(a, b, c); });
      },
      kPairs);
}

}  // namespace cuseam::ptx
