// `cvt`, between any two types.

#include <algorithm>

#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/formats.h"

namespace cuseam::ptx {
namespace {

__int128 LeastOf(Type type) { return IsSigned(type) ? -(__int128{1} << (BitsOf(type) - 1)) : 0; }
__int128 MostOf(Type type) { return LowBits(BitsOf(type) - (IsSigned(type) ? 1 : 0)); }

Bits ClampInteger(Bits value, Type from, Type to) {
  const __int128 whole = IsSigned(from) ? __int128{static_cast<s64>(value)} : __int128{value};
  return static_cast<Bits>(std::clamp(whole, LeastOf(to), MostOf(to)));
}

Action BetweenIntegers(const Spelling& s) {
  const Type to = s.type(0);
  const Type from = s.type(1);
  if (s.Has("sat")) {
    if (LeastOf(to) <= LeastOf(from) && MostOf(to) >= MostOf(from)) return {};
    return Scalar([=](Bits a) { return ClampInteger(a, from, to); });
  }
  if (IsWide(to) && IsWide(from)) return Lanewise([](u64 a) { return a; });
  if (IsWide(to) && from == Type::kS32) return Lanewise([](s32 a) { return s64{a}; });
  if (IsWide(to) && from == Type::kU32) return Lanewise([](u32 a) { return u64{a}; });
  if (BitsOf(to) == 32 && IsWide(from)) return Lanewise([](u64 a) { return static_cast<u32>(a); });
  if (IsWide(to) || IsWide(from)) return Scalar([](Bits a) { return a; });
  const auto extend = [](u32 value, Type type) {
    const u32 sign = IsSigned(type) ? u32{1} << (BitsOf(type) - 1) : 0;
    return ((value & static_cast<u32>(LowBits(BitsOf(type)))) ^ sign) - sign;
  };
  return Lanewise([=](u32 a) { return extend(extend(a, from), to); });
}

// What a spelling does to a floating-point value on its way in and out.
struct Conversion {
  explicit Conversion(const Spelling& s)
      : to(ElementOf(s.type(0))),
        from(ElementOf(s.type(1))),
        rounding(s.rounding()),
        is_whole(s.Which({"rni", "rzi", "rmi", "rpi"}) < 4),
        flushes(s.Has("ftz") && to != Type::kF16),
        saturates(s.Has("sat")),
        relu(s.Has("relu")),
        stays_finite(s.Has("satfinite")) {}

  double Take(Bits bits) const {
    const double value = Widen(flushes && from == Type::kF32 ? FlushBits(bits, from) : bits, from);
    if (!is_whole) return value;
    if (rounding == Rounding::kNearest) return std::nearbyint(value);
    return rounding == Rounding::kTowardZero ? std::trunc(value)
           : rounding == Rounding::kDown     ? std::floor(value)
                                             : std::ceil(value);
  }

  Bits Give(double value) const {
    if (saturates) value = Saturate(value);
    if (relu && value <= 0) value = 0;
    const Bits bits = Narrow(value, to, rounding, stays_finite);
    return flushes && to == Type::kF32 ? FlushBits(bits, to) : bits;
  }

  Type to;
  Type from;
  Rounding rounding;
  bool is_whole;
  bool flushes;  // Whatever the ISA says, a GPU does not on the way to f16.
  bool saturates;
  bool relu;
  bool stays_finite;
};

// Flushing is of single precision alone, and bf16 cannot be saturated.
bool HasValidModifiers(const Spelling& s) {
  const auto involves = [&](Type type) { return s.type(0) == type || s.type(1) == type; };
  return (!s.Has("ftz") || involves(Type::kF32)) && (!s.Has("sat") || !involves(Type::kBf16));
}

bool IsPlain(const Spelling& s, std::string_view rounding) {
  return s.words().size() == (rounding.empty() ? 3 : 4) && (rounding.empty() || s.Has(rounding));
}

Action IntegerToFloat(const Spelling& s) {
  if (!HasValidModifiers(s)) return {};
  const Conversion conversion(s);
  if (IsPlain(s, "rn") && BitsOf(conversion.from) >= 32 && BitsOf(conversion.to) >= 32) {
    return ForFloat(conversion.to, [&]<class To>(To) {
      return ForInteger(conversion.from, []<class From>(From) {
        return Lanewise([](From a) { return static_cast<To>(a); });
      });
    });
  }
  return Scalar([conversion](Bits a) {
    const Bits bits =
        NarrowInteger(a, IsSigned(conversion.from), conversion.to, conversion.rounding);
    return conversion.saturates ? conversion.Give(Widen(bits, conversion.to)) : bits;
  });
}

Action FloatToInteger(const Spelling& s) {
  if (!HasValidModifiers(s)) return {};
  return Scalar([conversion = Conversion(s)](Bits a) -> Bits {
    const Type to = conversion.to;
    const double whole = conversion.Take(a);
    if (std::isnan(whole))
      return IsWide(to) || IsWide(conversion.from) ? Bits{1} << (BitsOf(to) - 1) : 0;
    if (std::abs(whole) < 0x1p63) return ClampInteger(static_cast<s64>(whole), Type::kS64, to);
    if (whole < 0 || whole >= 0x1p64)
      return static_cast<Bits>(whole < 0 ? LeastOf(to) : MostOf(to));
    return ClampInteger(static_cast<Bits>(whole), Type::kU64, to);
  });
}

Action BetweenFloats(const Spelling& s) {
  if (!HasValidModifiers(s)) return {};
  using enum Type;
  const auto is = [&](Type to, Type from, std::string_view rounding) {
    return s.type(0) == to && s.type(1) == from && IsPlain(s, rounding);
  };
  if (is(kF32, kF16, "")) return Lanewise([](u32 a) { return Canonical(WidenF16(a)); });
  if (is(kF32, kBf16, "")) return Lanewise([](u32 a) { return WidenBf16(a); });
  if (is(kF64, kF32, "")) return Lanewise([](float a) { return double{a}; });
  if (is(kF32, kF64, "rn")) return Lanewise([](double a) { return static_cast<float>(a); });
  if (is(kF16, kF32, "rn")) return Lanewise([](float a) { return NearestF16(a); });
  if (is(kBf16, kF32, "rn")) return Lanewise([](float a) { return NearestBf16(a); });
  return Scalar(
      [conversion = Conversion(s)](Bits a) { return conversion.Give(conversion.Take(a)); });
}

// The first source becomes the upper half.
Action PackFloats(const Spelling& s) {
  if (IsPlain(s, "rn") && s.type() == Type::kF16x2)
    return Lanewise([](float a, float b) { return NearestF16(a) << 16 | NearestF16(b); });
  if (IsPlain(s, "rn") && s.type() == Type::kBf16x2)
    return Lanewise([](float a, float b) { return NearestBf16(a) << 16 | NearestBf16(b); });
  return Scalar([conversion = Conversion(s)](Bits a, Bits b) {
    return conversion.Give(conversion.Take(a)) << BitsOf(conversion.to) |
           conversion.Give(conversion.Take(b));
  });
}

Action BetweenPairs(const Spelling& s) {
  return Scalar([conversion = Conversion(s)](Bits a) {
    const unsigned bits = BitsOf(conversion.from);
    return conversion.Give(conversion.Take(a >> bits)) << BitsOf(conversion.to) |
           conversion.Give(conversion.Take(a & LowBits(bits)));
  });
}

Action PackIntegers(const Spelling& s) {
  return Scalar([to = s.type()](Bits a, Bits b, Bits rest) {
    const auto field = [&](Bits value) {
      return ClampInteger(value, Type::kS32, to) & LowBits(BitsOf(to));
    };
    return (rest << BitsOf(to) | field(a)) << BitsOf(to) | field(b);
  });
}

}  // namespace

void AddConversionRows(Rows& rows) {
  constexpr const char* kOne = ">0~ 1~";
  rows.Add("cvt {sat} $int8 $int8", ">0~ 1~&", BetweenIntegers);
  rows.Add("cvt $round {ftz} {sat} f16|f32|f64 $int8", kOne, IntegerToFloat);
  rows.Add("cvt $round bf16 $int8", ">0 1", IntegerToFloat, {90, 78});
  rows.Add("cvt $whole {ftz} {sat} $int8 f16|f32|f64", kOne, FloatToInteger);
  rows.Add("cvt $whole $int8 bf16", ">0 1", FloatToInteger, {90, 78});

  rows.Add("cvt {$whole} {sat} f16 f16", kOne, BetweenFloats);
  rows.Add("cvt {$whole} {ftz} {sat} f32 f32", kOne, BetweenFloats);
  rows.Add("cvt {$whole} {sat} f64 f64", kOne, BetweenFloats);
  rows.Add("cvt {$whole} bf16 bf16", kOne, BetweenFloats, {90, 78});
  rows.Add("cvt {ftz} {sat} f32|f64 f16", kOne, BetweenFloats);
  rows.Add("cvt {ftz} {sat} f64 f32", kOne, BetweenFloats);
  rows.Add("cvt {$round} {ftz} f32 bf16", ">0 1", BetweenFloats);
  rows.Add("cvt {$round} f64 bf16", ">0 1", BetweenFloats, {90, 78});
  rows.Add("cvt $round {ftz} {sat} f16 f32|f64", kOne, BetweenFloats);
  rows.Add("cvt $round {ftz} {sat} f32 f64", kOne, BetweenFloats);
  rows.Add("cvt rn|rz {relu} {satfinite} f16|bf16 f32", kOne, BetweenFloats, {80, 70});
  rows.Add("cvt $round {ftz} bf16 f32|f64", kOne, BetweenFloats, {90, 78});
  rows.Add("cvt {$round} f16 bf16", kOne, BetweenFloats, {90, 78});
  rows.Add("cvt {$round} bf16 f16", kOne, BetweenFloats, {90, 78});
  rows.Add("cvt rna {satfinite} tf32 f32", ">0 1", BetweenFloats);
  rows.Add("cvt rn|rz {relu} tf32 f32", ">0 1", BetweenFloats, {90, 78});

  rows.Add("cvt rn|rz {relu} {satfinite} f16x2|bf16x2 f32", ">0 1 1", PackFloats, {80, 70});
  rows.Add("cvt rn satfinite {relu} e4m3x2|e5m2x2 f32", ">0 1 1", PackFloats);
  rows.Add("cvt rn satfinite {relu} e4m3x2|e5m2x2 f16x2", ">0 1", BetweenPairs);
  rows.Add("cvt rn {relu} f16x2 e4m3x2|e5m2x2", ">0 1", BetweenPairs);
  rows.Add("cvt pack sat u16|s16 s32", ">u32 1 1", PackIntegers, {72, 65});
  rows.Add("cvt pack sat u2|s2|u4|s4|u8|s8 s32 b32", ">u32 1 1 2", PackIntegers, {72, 65});
}

}  // namespace cuseam::ptx
