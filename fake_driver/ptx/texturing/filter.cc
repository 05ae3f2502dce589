#include "cuseam/fake_driver/ptx/texturing/filter.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "cuseam/fake_driver/ptx/instructions/formats.h"

namespace cuseam::ptx {
namespace {

// Integers are blended exactly, and the result is a fraction of 16 bits.
float BlendFractions(const TexelFormat& format, std::span<const Quad> quads, unsigned channel) {
  const bool is_signed = format.kind == TexelFormat::Kind::kSigned;
  const unsigned bits = WidthOf(format);
  std::int32_t sum = 0;
  for (const Quad& quad : quads) {
    for (std::size_t i = 0; i < quad.texels.size(); ++i) {
      if (quad.texels[i])
        sum += quad.weights[i] * static_cast<std::int32_t>((*quad.texels[i])[channel]);
    }
  }
  if (!is_signed && bits == 8) sum *= 0x101;
  // A signed byte is widened only now, by about 32767 / (127 * 256).
  const std::int32_t wide = is_signed && bits == 8 ? sum + (((sum >> 4) + (sum >> 12) + 4) >> 3)
                                                   : (sum + kWholeWeight / 2) >> 8;
  return FractionOf(wide, 16, is_signed);
}

struct BlendPrecision {
  int kept;            // The bits that a texel keeps, counted from the top of its quad's largest.
  int result;          // The bits of the result.
  int least_exponent;  // Of a normal number.
  bool flushes;
  std::uint32_t nan;
};

constexpr BlendPrecision kOfFloats{28, 24, -126, true, kNanOfF32};
constexpr BlendPrecision kOfSrgb{8, 11, -14, false, 0};
constexpr BlendPrecision kOfHalves{15, 11, -14, false, 0x7fffe000};

double PowerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

// The value of the last of so many bits, where the first is the top one of `magnitude`.
double LastPlace(double magnitude, int bits, int least_exponent) {
  const int exponent = static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> 52) - 1023;
  return PowerOfTwo(std::clamp(exponent, least_exponent, 128) + 1 - bits);
}

// `read` gives a channel's value from its bits, and `scale` a number with its exponent.
template <class Read, class Scale>
std::uint32_t BlendFloats(const BlendPrecision& precision, std::span<const Quad> quads,
                          unsigned channel, Read read, Scale scale) {
  double sum = -0.0;
  for (const Quad& quad : quads) {
    std::array<double, 4> values{};
    double largest = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!quad.texels[i]) continue;
      const std::uint32_t bits = (*quad.texels[i])[channel];
      values[i] = FlushIf(precision.flushes, read(bits));
      if (quad.weights[i] != 0) largest = std::max<double>(largest, std::abs(scale(bits)));
    }
    const double unit = LastPlace(largest, precision.kept, precision.least_exponent);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!quad.texels[i]) continue;
      sum += std::isfinite(values[i]) ? std::trunc(values[i] / unit) * unit * quad.weights[i]
                                      : values[i];
    }
  }
  if (std::isnan(sum)) return precision.nan;
  sum /= kWholeWeight;
  const double unit = LastPlace(std::abs(sum), precision.result, precision.least_exponent);
  return std::bit_cast<std::uint32_t>(
      FlushIf(precision.flushes, static_cast<float>(std::round(sum / unit) * unit)));
}

}  // namespace

std::array<int, 4> WeightsOf(int weight, int x, int y) {
  const int right = ShareOf(weight, x);
  const int left = weight - right;
  const int first = ShareOf(left, kWholeWeight - y);
  const int last = ShareOf(right, y);
  return {first, right - last, left - first, last};
}

Channels Blend(const Texture& texture, std::span<const Quad> quads) {
  const TexelFormat& format = texture.format;
  const auto as_float = [](std::uint32_t bits) { return std::bit_cast<float>(bits); };
  Channels values{};
  for (unsigned i = 0; i < format.channels; ++i) {
    if (IsInSrgb(texture, i)) {
      values[i] = BlendFloats(kOfSrgb, quads, i, DecodeSrgb, ScaleOfSrgb);
    } else if (format.is_normalized) {
      values[i] = std::bit_cast<std::uint32_t>(BlendFractions(format, quads, i));
    } else if (format.bits == 16) {
      values[i] = BlendFloats(kOfHalves, quads, i, WidenF16, WidenF16);
    } else {
      values[i] = BlendFloats(kOfFloats, quads, i, as_float, as_float);
    }
  }
  return values;
}

}  // namespace cuseam::ptx
