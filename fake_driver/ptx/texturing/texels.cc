#include "cuseam/fake_driver/ptx/texturing/texels.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "cuseam/fake_driver/ptx/instructions/formats.h"

namespace cuseam::ptx {
namespace {

using TexelKind = TexelFormat::Kind;

// A GPU keeps four more bits than it needs, cuts off the rest, and rounds a half down.
std::uint32_t ToFraction(float value, unsigned bits, bool is_signed) {
  const unsigned places = bits - is_signed;
  const float magnitude = Saturate(is_signed ? std::abs(value) : value);
  const auto fine = static_cast<std::uint32_t>(std::ldexp(magnitude, static_cast<int>(places) + 4));
  const std::uint32_t rounded = (fine - (fine >> places) + 7) >> 4;
  return value < 0 ? -rounded : rounded;
}

double LinearOfSrgb(std::uint32_t code) {
  const double curved = code / 255.0;
  if (code == 255) return 1;
  return curved <= 0.04045 ? curved / 12.92 : std::pow((curved + 0.055) / 1.055, 2.4);
}

std::uint32_t EncodeSrgb(float value) {
  const double linear = Saturate(value);
  const double curved =
      linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
  return static_cast<std::uint32_t>(std::lround(255 * curved));
}

std::uint32_t TruncateToHalf(float value) {
  return std::isnan(value) ? 0x7e00 : Narrow(value, Type::kF16, Rounding::kTowardZero);
}

}  // namespace

Texel Unpack(const TexelFormat& format, const std::byte* bytes) {
  Texel texel{};
  if (format.bits == 10) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    const auto widen = [](std::uint32_t bits) { return (bits & 0x3ff) * 0x401 >> 4; };
    return {widen(word), widen(word >> 10), widen(word >> 20), (word >> 30) * 0x5555};
  }
  if (format.bits == 32) {
    std::memcpy(texel.data(), bytes, format.size());
    return texel;
  }
  for (unsigned i = 0; i < format.channels; ++i) {
    std::memcpy(&texel[i], bytes + i * format.bits / 8, format.bits / 8);
    texel[i] = Extend(texel[i], format.bits, format.kind == TexelKind::kSigned);
  }
  return texel;
}

Texel BorderOf(const Texture& texture) {
  const TexelFormat& format = texture.format;
  const bool is_signed = format.kind == TexelKind::kSigned;
  Texel texel{};
  for (unsigned i = 0; i < format.channels; ++i) {
    const std::uint32_t bits = texture.sampler.border[i];
    const auto value = std::bit_cast<float>(bits);
    if (format.kind == TexelKind::kFloat) {
      texel[i] = format.bits == 16 ? TruncateToHalf(value) : bits;
    } else if (format.is_normalized) {
      texel[i] =
          IsInSrgb(texture, i) ? EncodeSrgb(value) : ToFraction(value, WidthOf(format), is_signed);
    } else {
      texel[i] = Extend(bits, format.bits, is_signed);
    }
  }
  return texel;
}

Channels ValueOf(const Texture& texture, const Texel& texel) {
  const TexelFormat& format = texture.format;
  if (format.bits == 32 || format.gives_integers()) return texel;
  Channels values{};
  for (unsigned i = 0; i < format.channels; ++i) {
    const auto integer = static_cast<std::int32_t>(texel[i]);
    float value = 0;
    if (format.kind == TexelKind::kFloat) {
      value = WidenF16(texel[i]);
    } else if (IsInSrgb(texture, i)) {
      value = DecodeSrgb(texel[i]);
    } else if (format.bits == 10 && i < 3) {
      value = FractionOf(integer >> 6, 10, false);
    } else {
      value = FractionOf(integer, WidthOf(format), format.kind == TexelKind::kSigned);
    }
    values[i] = std::bit_cast<std::uint32_t>(value);
  }
  return values;
}

std::uint32_t Pack(const TexelFormat& format, std::uint32_t value) {
  const auto most = static_cast<std::uint32_t>(LowBits(format.bits));
  if (format.kind == TexelKind::kUnsigned) return std::min(value, most);
  if (format.kind == TexelKind::kSigned) {
    const auto greatest = static_cast<std::int32_t>(most / 2);
    return std::clamp(static_cast<std::int32_t>(value), -greatest - 1, greatest);
  }
  return format.bits == 16 ? TruncateToHalf(std::bit_cast<float>(value)) : value;
}

bool IsInSrgb(const Texture& texture, unsigned channel) {
  const TexelFormat& format = texture.format;
  return texture.sampler.is_srgb && (channel == 0 || channel + 1 < format.channels) &&
         format.is_normalized && format.bits == 8 && format.kind == TexelKind::kUnsigned;
}

float DecodeSrgb(std::uint32_t code) {
  const double unit = ScaleOfSrgb(code) / 128;
  return static_cast<float>(std::round(LinearOfSrgb(code) / unit) * unit);
}

float ScaleOfSrgb(std::uint32_t code) {
  return std::ldexp(1.0F, std::max(std::ilogb(LinearOfSrgb(code | 7)), -7));
}

float FractionOf(std::int32_t value, unsigned bits, bool is_signed) {
  return std::max(static_cast<float>(value) / static_cast<float>(LowBits(bits - is_signed)), -1.0F);
}

}  // namespace cuseam::ptx
