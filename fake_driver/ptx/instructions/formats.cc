#include "cuseam/fake_driver/ptx/instructions/formats.h"

#include <algorithm>

namespace cuseam::ptx {
namespace {

struct Format {
  int exponent_bits;
  int fraction_bits;
  int padding = 0;  // Low bits that tf32 does not use.
  bool has_infinity = true;

  int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  Bits sign() const { return Bits{1} << (exponent_bits + fraction_bits); }
  Bits nan() const { return sign() - 1; }
  Bits overflow() const { return has_infinity ? LowBits(exponent_bits) << fraction_bits : nan(); }
};

Format FormatOf(Type type) {
  switch (type) {
    case Type::kE4m3:
      return {4, 3, 0, false};
    case Type::kE5m2:
      return {5, 2};
    case Type::kF16:
      return {5, 10};
    case Type::kBf16:
      return {8, 7};
    case Type::kTf32:
      return {8, 10, 13};
    case Type::kF32:
      return {8, 23};
    default:
      return {11, 52};
  }
}

// Rounds magnitude * 2^exponent.
Bits Pack(bool is_negative, Bits magnitude, int exponent, const Format& format, Rounding rounding,
          bool stays_finite) {
  const Bits sign = is_negative ? format.sign() : 0;
  if (magnitude == 0) return sign << format.padding;
  const int leading = std::max<int>(exponent + std::bit_width(magnitude) - 1, 1 - format.bias());
  const int dropped = std::min(leading - format.fraction_bits - exponent, 100);
  const auto wide = static_cast<unsigned __int128>(magnitude);
  Bits kept = dropped > 0 ? wide >> dropped : wide << -dropped;
  const bool is_outward = rounding == (is_negative ? Rounding::kDown : Rounding::kUp);
  const bool is_nearest = rounding == Rounding::kNearest || rounding == Rounding::kNearestAway;
  if (dropped > 0) {
    const unsigned __int128 half = static_cast<unsigned __int128>(1) << (dropped - 1);
    const unsigned __int128 rest = wide & (2 * half - 1);
    const bool breaks_tie_up = rounding == Rounding::kNearestAway || kept % 2 != 0;
    if (is_nearest ? rest > half || (rest == half && breaks_tie_up) : is_outward && rest != 0)
      ++kept;
  }
  // The leading bit of what is kept carries into the exponent.
  const Bits bits = (static_cast<Bits>(leading + format.bias() - 1) << format.fraction_bits) + kept;
  const Bits most = format.overflow() - ((is_nearest || is_outward) && !stays_finite ? 0 : 1);
  return (sign | std::min(bits, most)) << format.padding;
}

}  // namespace

double Widen(Bits bits, Type type) {
  if (type == Type::kF64) return std::bit_cast<double>(bits);
  if (type == Type::kF32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (type == Type::kTf32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits) & ~0x1fffU);
  if (type == Type::kBf16) return WidenBf16(bits);
  if (type == Type::kF16) return WidenF16(bits);
  if (type == Type::kE5m2) return WidenF16(bits << 8);
  if ((bits & 0x7f) == 0x7f) return std::numeric_limits<double>::quiet_NaN();
  return 256 * WidenF16((bits & 0x80) << 8 | (bits & 0x7f) << 7);
}

Bits Narrow(double value, Type type, Rounding rounding, bool stays_finite) {
  const auto bits = std::bit_cast<Bits>(value);
  if (type == Type::kF64) return bits;
  const Format format = FormatOf(type);
  if (std::isnan(value)) return format.nan() << format.padding;
  if (std::isinf(value)) rounding = Rounding::kNearest;
  const int biased = static_cast<int>(bits >> 52 & 0x7ff);
  const Bits magnitude = (bits & LowBits(52)) | (biased != 0 ? Bits{1} << 52 : 0);
  return Pack(std::signbit(value), magnitude, std::max(biased, 1) - 1075, format, rounding,
              stays_finite);
}

Bits NarrowInteger(Bits value, bool is_signed, Type type, Rounding rounding) {
  const bool is_negative = is_signed && static_cast<std::int64_t>(value) < 0;
  return Pack(is_negative, is_negative ? -value : value, 0, FormatOf(type), rounding, false);
}

Bits FlushBits(Bits bits, Type type) {
  const Format format = FormatOf(type);
  return (bits >> format.fraction_bits & LowBits(format.exponent_bits)) == 0 ? bits & format.sign()
                                                                             : bits;
}

double SumToOdd(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  const double error = (a - (sum - b_part)) + (b - b_part);
  if (!std::isfinite(sum) || error == 0 || std::bit_cast<Bits>(sum) % 2 != 0) return sum;
  return std::nextafter(sum, error > 0 ? HUGE_VAL : -HUGE_VAL);
}

}  // namespace cuseam::ptx
