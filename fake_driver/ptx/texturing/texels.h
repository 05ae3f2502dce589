// Texels, between the bytes in memory and the words in registers.
#ifndef CUSEAM_FAKE_DRIVER_PTX_TEXTURING_TEXELS_H_
#define CUSEAM_FAKE_DRIVER_PTX_TEXTURING_TEXELS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "cuseam/fake_driver/ptx/texture.h"

namespace cuseam::ptx {

// Each channel's bits as they are stored, with the sign of an integer extended.
using Texel = std::array<std::uint32_t, 4>;

// What an instruction gives or takes: integers, or else the bits of floats.
using Channels = std::array<std::uint32_t, 4>;

Texel Unpack(const TexelFormat& format, const std::byte* bytes);

// The border's colour, with only the precision of the texture's format.
Texel BorderOf(const Texture& texture);

// A texel that is not filtered.
Channels ValueOf(const Texture& texture, const Texel& texel);

// What a formatted store writes to one channel.
std::uint32_t Pack(const TexelFormat& format, std::uint32_t value);

// A channel's width in a Texel. The bits of one that is packed are repeated to fill 16.
inline unsigned WidthOf(const TexelFormat& format) { return format.bits == 10 ? 16 : format.bits; }

// The last channel of several is alpha, which is always linear.
bool IsInSrgb(const Texture& texture, unsigned channel);

// A GPU keeps 8 bits of the value. Each eight codes share a scale, which is that of the top bit.
float DecodeSrgb(std::uint32_t code);
float ScaleOfSrgb(std::uint32_t code);

// An integer of so many bits, as a fraction of the largest. It is never less than -1.
float FractionOf(std::int32_t value, unsigned bits, bool is_signed);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_TEXTURING_TEXELS_H_
