// Texture objects and surface objects.

#include <algorithm>
#include <cstring>

#include "cuseam/fake_driver/runtime/arrays.h"

namespace cuseam::runtime {
namespace {

constexpr auto kInvalidFilterSetting = static_cast<CUresult>(26);
constexpr auto kInvalidNormSetting = static_cast<CUresult>(27);
constexpr unsigned kReadsFractions = 1;  // cudaReadModeNormalizedFloat

// The caller's number may be one that the driver's enumeration lacks, for the driver to refuse.
template <class Enum>
void PassOn(Enum& field, unsigned number) {
  std::memcpy(&field, &number, sizeof field);
}

CUDA_RESOURCE_DESC DriverResource(Call& call, const Resource* given) {
  call.InContext();
  Require(given != nullptr, "the description of the resource is null");
  Require(given->type <= CU_RESOURCE_TYPE_PITCH2D, "the resource's type is unknown");
  CUDA_RESOURCE_DESC it{.resType = static_cast<CUresourcetype>(given->type)};
  if (it.resType == CU_RESOURCE_TYPE_ARRAY) {
    it.res.array = {given->array};
  } else if (it.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
    it.res.mipmap = {given->mipmap};
  } else if (it.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto [number, channels] = ToDriver(call, given->linear.format);
    it.res.linear = {given->linear.address, number, channels, given->linear.size};
  } else {
    const Resource::Pitched& rows = given->pitched;
    const auto [number, channels] = ToDriver(call, rows.format);
    it.res.pitch2D = {rows.address, number, channels, rows.width, rows.height, rows.pitch};
  }
  return it;
}

// Fails if it is an array that does not exist.
ChannelFormat FormatOfResource(Call& call, const CUDA_RESOURCE_DESC& it) {
  if (it.resType == CU_RESOURCE_TYPE_ARRAY) return FormatOf(call, it.res.array.hArray);
  if (it.resType == CU_RESOURCE_TYPE_LINEAR)
    return FromDriver({it.res.linear.format, it.res.linear.numChannels});
  if (it.resType == CU_RESOURCE_TYPE_PITCH2D)
    return FromDriver({it.res.pitch2D.format, it.res.pitch2D.numChannels});
  CUarray first = nullptr;
  Check(call.Driver().MipmappedArrayGetLevel(&first, it.res.mipmap.hMipmappedArray, 0));
  return FormatOf(call, first);
}

// It writes member by member, so that the padding stays 0, as NVIDIA's runtime leaves it.
void GiveResource(Call& call, Resource* result, const CUDA_RESOURCE_DESC& it) {
  RequireOutput(result);
  std::memset(result, 0, sizeof *result);
  result->type = it.resType;
  if (it.resType == CU_RESOURCE_TYPE_ARRAY) {
    result->array = it.res.array.hArray;
  } else if (it.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
    result->mipmap = it.res.mipmap.hMipmappedArray;
  } else if (it.resType == CU_RESOURCE_TYPE_LINEAR) {
    result->linear.address = it.res.linear.devPtr;
    result->linear.format = FormatOfResource(call, it);
    result->linear.size = it.res.linear.sizeInBytes;
  } else {
    const auto& rows = it.res.pitch2D;
    result->pitched.address = rows.devPtr;
    result->pitched.format = FormatOfResource(call, it);
    result->pitched.width = rows.width;
    result->pitched.height = rows.height;
    result->pitched.pitch = rows.pitchInBytes;
  }
}

// What the read mode can be for a format.
enum class Reading { kElements, kFractions, kEither };

Reading ReadingOf(const ChannelFormat& format) {
  if (format.kind > kFloatChannels) return Reading::kFractions;
  return format.kind == kFloatChannels || format.bits[0] == 32 ? Reading::kElements
                                                               : Reading::kEither;
}

// The runtime judges it by the resource's own format, even if there is a view.
CUDA_TEXTURE_DESC DriverSampler(const Sampler& given, const ChannelFormat& format) {
  const Reading reading = ReadingOf(format);
  const bool reads_fractions = given.read_mode == kReadsFractions;
  const bool reads_integers =
      format.kind < kFloatChannels && (reading == Reading::kElements || !reads_fractions);
  Require(!reads_integers || given.filter != CU_TR_FILTER_MODE_LINEAR, kInvalidFilterSetting,
          "a texture that gives integers cannot be filtered");
  Require(reading != (reads_fractions ? Reading::kElements : Reading::kFractions),
          kInvalidNormSetting, "the read mode does not suit the format");

  const auto flag = [](bool is_set, unsigned bit) { return is_set ? bit : 0; };
  CUDA_TEXTURE_DESC it{
      .flags = flag(reading == Reading::kEither && !reads_fractions, CU_TRSF_READ_AS_INTEGER) |
               flag(given.is_normalized != 0, CU_TRSF_NORMALIZED_COORDINATES) |
               flag(given.is_srgb != 0, CU_TRSF_SRGB) |
               flag(given.is_trilinear_unoptimized != 0, CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION) |
               flag(given.is_seamless != 0, CU_TRSF_SEAMLESS_CUBEMAP),
      .maxAnisotropy = given.anisotropy,
      .mipmapLevelBias = given.level_bias,
      .minMipmapLevelClamp = given.least_level,
      .maxMipmapLevelClamp = given.greatest_level};
  std::memcpy(it.addressMode, given.address_modes, sizeof it.addressMode);
  std::memcpy(it.borderColor, given.border, sizeof it.borderColor);
  PassOn(it.filterMode, given.filter);
  PassOn(it.mipmapFilterMode, given.level_filter);
  return it;
}

}  // namespace

void CreateTextureObject(Call& call, CUtexObject* texture, const Resource* resource,
                         const Sampler* sampler, const ResourceView* view) {
  const CUDA_RESOURCE_DESC texels = DriverResource(call, resource);
  Require(sampler != nullptr, CUDA_ERROR_INVALID_HANDLE, "the description of the texture is null");
  const CUDA_TEXTURE_DESC reading = DriverSampler(*sampler, FormatOfResource(call, texels));
  CUDA_RESOURCE_VIEW_DESC part{};
  static_assert(sizeof *view == offsetof(CUDA_RESOURCE_VIEW_DESC, reserved));
  if (view != nullptr) std::memcpy(&part, view, sizeof *view);
  Check(
      call.Driver().TexObjectCreate(texture, &texels, &reading, view != nullptr ? &part : nullptr));
}

void GetTextureResource(Call& call, Resource* resource, CUtexObject texture) {
  CUDA_RESOURCE_DESC it{};
  Check(call.InContext().TexObjectGetResourceDesc(&it, texture));
  GiveResource(call, resource, it);
}

void GetTextureSampler(Call& call, Sampler* sampler, CUtexObject texture) {
  CUDA_RESOURCE_DESC resource{};
  CUDA_TEXTURE_DESC it{};
  Check(call.InContext().TexObjectGetResourceDesc(&resource, texture));
  Check(call.Driver().TexObjectGetTextureDesc(&it, texture));
  Require(sampler != nullptr, CUDA_ERROR_INVALID_HANDLE, "the pointer to the result is null");
  const auto has = [&](unsigned flag) { return (it.flags & flag) != 0; };
  const Reading reading = ReadingOf(FormatOfResource(call, resource));
  *sampler = {.address_modes = {it.addressMode[0], it.addressMode[1], it.addressMode[2]},
              .filter = it.filterMode,
              .read_mode = reading == Reading::kFractions ||
                           (reading == Reading::kEither && !has(CU_TRSF_READ_AS_INTEGER)),
              .is_srgb = has(CU_TRSF_SRGB),
              .is_normalized = has(CU_TRSF_NORMALIZED_COORDINATES),
              .anisotropy = it.maxAnisotropy,
              .level_filter = it.mipmapFilterMode,
              .level_bias = it.mipmapLevelBias,
              .least_level = it.minMipmapLevelClamp,
              .greatest_level = it.maxMipmapLevelClamp,
              .is_trilinear_unoptimized = has(CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
              .is_seamless = has(CU_TRSF_SEAMLESS_CUBEMAP)};
  std::ranges::copy(it.borderColor, sampler->border);
}

void GetTextureView(Call& call, ResourceView* view, CUtexObject texture) {
  CUDA_RESOURCE_VIEW_DESC it{};
  Check(call.InContext().TexObjectGetResourceViewDesc(&it, texture));
  if (view != nullptr) std::memcpy(view, &it, sizeof *view);
}

void CreateSurfaceObject(Call& call, CUsurfObject* surface, const Resource* resource) {
  const CUDA_RESOURCE_DESC texels = DriverResource(call, resource);
  FormatOfResource(call, texels);
  Check(call.Driver().SurfObjectCreate(surface, &texels));
}

void GetSurfaceResource(Call& call, Resource* resource, CUsurfObject surface) {
  CUDA_RESOURCE_DESC it{};
  Check(call.InContext().SurfObjectGetResourceDesc(&it, surface));
  Require(resource != nullptr, CUDA_ERROR_INVALID_DEVICE, "the pointer to the result is null");
  GiveResource(call, resource, it);
}

void GetTexture1DLinearMaxWidth(Call& call, size_t* width, const ChannelFormat* format,
                                int device) {
  model::IAllEntryPoints& driver = call.Driver();
  Require(format != nullptr, "the format is null");
  const auto [number, channels] = ToDriver(call, *format);
  Check(driver.DeviceGetTexture1DLinearMaxWidth(width, number, channels, device));
}

}  // namespace cuseam::runtime
