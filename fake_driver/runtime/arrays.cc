#include "cuseam/fake_driver/runtime/arrays.h"

#include <algorithm>
#include <numeric>

namespace cuseam::runtime {
namespace {

constexpr auto kInvalidChannelFormat = static_cast<CUresult>(20);

struct FormatTwins {
  unsigned kind;  // cudaChannelFormatKind
  int bits;       // Of each channel. Where it is 10, the fourth has 2.
  unsigned number;
  unsigned channels = 0;  // 0 if it may have 1, 2 or 4.
  int first_release = 0;

  ChannelFormat With(unsigned count) const {
    ChannelFormat format{.kind = kind};
    std::fill_n(format.bits, std::min(count, 4U), bits);
    if (bits == 10) format.bits[3] = 2;
    return format;
  }
};

constexpr FormatTwins kFormatTwins[] = {
    {kSignedChannels, 8, CU_AD_FORMAT_SIGNED_INT8},
    {kSignedChannels, 16, CU_AD_FORMAT_SIGNED_INT16},
    {kSignedChannels, 32, CU_AD_FORMAT_SIGNED_INT32},
    {kUnsignedChannels, 8, CU_AD_FORMAT_UNSIGNED_INT8},
    {kUnsignedChannels, 16, CU_AD_FORMAT_UNSIGNED_INT16},
    {kUnsignedChannels, 32, CU_AD_FORMAT_UNSIGNED_INT32},
    {kFloatChannels, 16, CU_AD_FORMAT_HALF},
    {kFloatChannels, 32, CU_AD_FORMAT_FLOAT},
    {4, 8, CU_AD_FORMAT_NV12, 3},
    {5, 8, CU_AD_FORMAT_UNORM_INT8X1, 1},
    {6, 8, CU_AD_FORMAT_UNORM_INT8X2, 2},
    {7, 8, CU_AD_FORMAT_UNORM_INT8X4, 4},
    {8, 16, CU_AD_FORMAT_UNORM_INT16X1, 1},
    {9, 16, CU_AD_FORMAT_UNORM_INT16X2, 2},
    {10, 16, CU_AD_FORMAT_UNORM_INT16X4, 4},
    {11, 8, CU_AD_FORMAT_SNORM_INT8X1, 1},
    {12, 8, CU_AD_FORMAT_SNORM_INT8X2, 2},
    {13, 8, CU_AD_FORMAT_SNORM_INT8X4, 4},
    {14, 16, CU_AD_FORMAT_SNORM_INT16X1, 1},
    {15, 16, CU_AD_FORMAT_SNORM_INT16X2, 2},
    {16, 16, CU_AD_FORMAT_SNORM_INT16X4, 4},
    {17, 8, CU_AD_FORMAT_BC1_UNORM, 4},
    {18, 8, CU_AD_FORMAT_BC1_UNORM_SRGB, 4},
    {19, 8, CU_AD_FORMAT_BC2_UNORM, 4},
    {20, 8, CU_AD_FORMAT_BC2_UNORM_SRGB, 4},
    {21, 8, CU_AD_FORMAT_BC3_UNORM, 4},
    {22, 8, CU_AD_FORMAT_BC3_UNORM_SRGB, 4},
    {23, 8, CU_AD_FORMAT_BC4_UNORM, 1},
    {24, 8, CU_AD_FORMAT_BC4_SNORM, 1},
    {25, 8, CU_AD_FORMAT_BC5_UNORM, 2},
    {26, 8, CU_AD_FORMAT_BC5_SNORM, 2},
    {27, 16, CU_AD_FORMAT_BC6H_UF16, 3},
    {28, 16, CU_AD_FORMAT_BC6H_SF16, 3},
    {29, 8, CU_AD_FORMAT_BC7_UNORM, 4},
    {30, 8, CU_AD_FORMAT_BC7_UNORM_SRGB, 4},
    {31, 10, 0x50, 4, 12080},  // CU_AD_FORMAT_UNORM_INT_101010_2
};

// Clears the result too.
template <class Handle>
CUDA_ARRAY3D_DESCRIPTOR DescribeNewArray(Call& call, Handle* result, const ChannelFormat* format,
                                         Volume size, unsigned flags) {
  call.InContext();
  RequireOutput(result);
  *result = nullptr;
  Require(format != nullptr, "the format is null");
  const auto [number, channels] = ToDriver(call, *format);
  return {size.width, size.height, size.depth, number, channels, flags};
}

}  // namespace

DriverFormat ToDriver(Call& call, const ChannelFormat& format) {
  for (const FormatTwins& twins : kFormatTwins) {
    for (const unsigned channels : {1, 2, 3, 4}) {
      const bool is_allowed = twins.channels == 0 ? channels != 3 : channels == twins.channels;
      if (is_allowed && twins.With(channels) == format &&
          twins.first_release <= call.runtime().release)
        return {static_cast<CUarray_format>(twins.number), channels};
    }
  }
  Fail(kInvalidChannelFormat, "no format has such channels");
}

ChannelFormat FromDriver(DriverFormat format) {
  const auto* twins = std::ranges::find(kFormatTwins, format.number, &FormatTwins::number);
  Require(twins != std::end(kFormatTwins), kInvalidChannelFormat, "the runtime has no such format");
  return twins->With(format.channels);
}

CUDA_ARRAY3D_DESCRIPTOR DescriptorOf(Call& call, CUarray array) {
  CUDA_ARRAY3D_DESCRIPTOR described{};
  Check(call.InContext().Array3DGetDescriptor(&described, array));
  return described;
}

ChannelFormat FormatOf(Call& call, CUarray array) {
  const CUDA_ARRAY3D_DESCRIPTOR described = DescriptorOf(call, array);
  return FromDriver({described.Format, described.NumChannels});
}

std::size_t ElementSizeOf(const ChannelFormat& format) {
  return std::reduce(std::begin(format.bits), std::end(format.bits)) / 8;
}

void MallocArray(Call& call, CUarray* array, const ChannelFormat* format, size_t width,
                 size_t height, unsigned flags) {
  Malloc3DArray(call, array, format, {width, height, 0}, flags);
}

void Malloc3DArray(Call& call, CUarray* array, const ChannelFormat* format, Volume size,
                   unsigned flags) {
  const CUDA_ARRAY3D_DESCRIPTOR described = DescribeNewArray(call, array, format, size, flags);
  Check(call.Driver().Array3DCreate(array, &described));
}

void MallocMipmappedArray(Call& call, CUmipmappedArray* mipmap, const ChannelFormat* format,
                          Volume size, unsigned levels, unsigned flags) {
  const CUDA_ARRAY3D_DESCRIPTOR described = DescribeNewArray(call, mipmap, format, size, flags);
  Check(call.Driver().MipmappedArrayCreate(mipmap, &described, levels));
}

void FreeArray(Call& call, CUarray array) {
  model::IAllEntryPoints& driver = call.InContext();
  if (array != nullptr) Check(driver.ArrayDestroy(array));
}

void FreeMipmappedArray(Call& call, CUmipmappedArray mipmap) {
  model::IAllEntryPoints& driver = call.InContext();
  if (mipmap != nullptr) Check(driver.MipmappedArrayDestroy(mipmap));
}

void ArrayGetInfo(Call& call, ChannelFormat* format, Volume* size, unsigned* flags, CUarray array) {
  const CUDA_ARRAY3D_DESCRIPTOR described = DescriptorOf(call, array);
  model::SetIfWanted(format, FromDriver({described.Format, described.NumChannels}));
  model::SetIfWanted(size, Volume{described.Width, described.Height, described.Depth});
  model::SetIfWanted(flags, described.Flags);
}

void GetChannelDesc(Call& call, ChannelFormat* format, CUarray array) {
  call.InContext();
  RequireOutput(format);
  *format = FormatOf(call, array);
}

}  // namespace cuseam::runtime
