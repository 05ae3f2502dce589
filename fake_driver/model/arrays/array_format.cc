#include "cuseam/fake_driver/model/arrays/array_format.h"

#include <algorithm>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/model/arrays/array.h"

namespace cuseam::model {
namespace {

using ChannelKind = ptx::TexelFormat::Kind;

constexpr unsigned kPackedFormat = 0x50;  // CU_AD_FORMAT_UNORM_INT_101010_2
constexpr unsigned kChannelCounts[] = {1, 2, 4};

// In the order of the formats of views.
constexpr struct {
  unsigned number;
  ChannelKind kind;
  unsigned bits;
} kPlainFormats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, ChannelKind::kUnsigned, 8},
    {CU_AD_FORMAT_SIGNED_INT8, ChannelKind::kSigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, ChannelKind::kUnsigned, 16},
    {CU_AD_FORMAT_SIGNED_INT16, ChannelKind::kSigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, ChannelKind::kUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT32, ChannelKind::kSigned, 32},
    {CU_AD_FORMAT_HALF, ChannelKind::kFloat, 16},
    {CU_AD_FORMAT_FLOAT, ChannelKind::kFloat, 32},
};

constexpr struct {
  unsigned number;
  unsigned view;  // 0 for those in sRGB, which have none.
  unsigned channels;
  unsigned block_size;
} kCompressedFormats[] = {
    {CU_AD_FORMAT_BC1_UNORM, CU_RES_VIEW_FORMAT_UNSIGNED_BC1, 4, 8},
    {CU_AD_FORMAT_BC1_UNORM_SRGB, 0, 4, 8},
    {CU_AD_FORMAT_BC2_UNORM, CU_RES_VIEW_FORMAT_UNSIGNED_BC2, 4, 16},
    {CU_AD_FORMAT_BC2_UNORM_SRGB, 0, 4, 16},
    {CU_AD_FORMAT_BC3_UNORM, CU_RES_VIEW_FORMAT_UNSIGNED_BC3, 4, 16},
    {CU_AD_FORMAT_BC3_UNORM_SRGB, 0, 4, 16},
    {CU_AD_FORMAT_BC4_UNORM, CU_RES_VIEW_FORMAT_UNSIGNED_BC4, 1, 8},
    {CU_AD_FORMAT_BC4_SNORM, CU_RES_VIEW_FORMAT_SIGNED_BC4, 1, 8},
    {CU_AD_FORMAT_BC5_UNORM, CU_RES_VIEW_FORMAT_UNSIGNED_BC5, 2, 16},
    {CU_AD_FORMAT_BC5_SNORM, CU_RES_VIEW_FORMAT_SIGNED_BC5, 2, 16},
    {CU_AD_FORMAT_BC6H_UF16, CU_RES_VIEW_FORMAT_UNSIGNED_BC6H, 3, 16},
    {CU_AD_FORMAT_BC6H_SF16, CU_RES_VIEW_FORMAT_SIGNED_BC6H, 3, 16},
    {CU_AD_FORMAT_BC7_UNORM, CU_RES_VIEW_FORMAT_UNSIGNED_BC7, 4, 16},
    {CU_AD_FORMAT_BC7_UNORM_SRGB, 0, 4, 16},
};

ArrayFormat OfTexels(ArrayFormat::Family family, const ptx::TexelFormat& texel) {
  return {family, texel.size(), texel};
}

}  // namespace

ArrayFormat FindFormat(const CUarray_format& number, unsigned channels) {
  using enum ArrayFormat::Family;
  constexpr char kWrongCount[] = "the format does not have that number of channels";
  const unsigned format = ValueOf(number);
  for (const auto& plain : kPlainFormats) {
    if (plain.number != format) continue;
    Require(std::ranges::count(kChannelCounts, channels) > 0, "the channels are not 1, 2 or 4");
    return OfTexels(kPlain, {plain.kind, plain.bits, channels});
  }
  for (const auto& compressed : kCompressedFormats) {
    if (compressed.number != format) continue;
    Require(channels == compressed.channels, kWrongCount);
    return {kCompressed, compressed.block_size, {}, compressed.view == 0};
  }
  if (format == kPackedFormat) {
    Require(channels == 4, kWrongCount);
    return OfTexels(kPacked, {ChannelKind::kUnsigned, 10, channels, true});
  }
  // These go by sign, then by size, and then by count.
  Require(format >= CU_AD_FORMAT_UNORM_INT8X1 && format <= CU_AD_FORMAT_SNORM_INT16X4,
          "the driver has no such format");
  const unsigned place = format - CU_AD_FORMAT_UNORM_INT8X1;
  Require(channels == kChannelCounts[place % 3], kWrongCount);
  return OfTexels(kNormalized, {place < 6 ? ChannelKind::kUnsigned : ChannelKind::kSigned,
                                place % 6 < 3 ? 8U : 16U, channels, true});
}

std::optional<ArrayFormat> FindViewFormat(const CUresourceViewFormat& number) {
  const unsigned format = ValueOf(number);
  if (format == CU_RES_VIEW_FORMAT_NONE) return std::nullopt;
  if (format <= CU_RES_VIEW_FORMAT_FLOAT_4X32) {
    const auto& plain = kPlainFormats[(format - 1) / 3];
    return OfTexels(ArrayFormat::Family::kPlain,
                    {plain.kind, plain.bits, kChannelCounts[(format - 1) % 3]});
  }
  for (const auto& compressed : kCompressedFormats) {
    if (compressed.view == format)
      return ArrayFormat{ArrayFormat::Family::kCompressed, compressed.block_size};
  }
  return std::nullopt;
}

bool IsVideoFormat(const CUarray_format& number) {
  const unsigned format = ValueOf(number);
  return (format >= 0x51 && format <= 0x5e) || (format >= 0x9f && format <= 0xa9) ||
         (format >= CU_AD_FORMAT_NV12 && format <= 0xb5);
}

}  // namespace cuseam::model
