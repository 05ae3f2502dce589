// Which arrays a GPU can have, and how much memory they take.

#include <array>
#include <bit>
#include <utility>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

constexpr unsigned kForVideo = 0x100;  // CUDA_ARRAY3D_VIDEO_ENCODE_DECODE
constexpr unsigned kFacesOfACube = 6;
using ptx::kTileSize;

constexpr std::pair<unsigned, int> kFeaturesOfFlags[] = {
    {CUDA_ARRAY3D_TEXTURE_GATHER, CU_DEVICE_ATTRIBUTE_CAN_TEX2D_GATHER},
    {CUDA_ARRAY3D_SPARSE, CU_DEVICE_ATTRIBUTE_SPARSE_CUDA_ARRAY_SUPPORTED},
    {CUDA_ARRAY3D_DEFERRED_MAPPING, CU_DEVICE_ATTRIBUTE_DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED}};

// Attributes of the device, for the width, the height and the depth.
using ArrayLimits = std::array<int, 3>;

#define CUSEAM_MOST(name) CU_DEVICE_ATTRIBUTE_MAXIMUM_##name

// An array has to be within each of these. A 0 sets no limit.
std::vector<ArrayLimits> LimitsOf(const ArrayShape& shape, bool is_mipmapped) {
  const bool is_layered = shape.Has(CUDA_ARRAY3D_LAYERED);
  const bool is_row = shape.described.Height == 0;
  std::vector<ArrayLimits> limits;
  const auto add = [&](const ArrayLimits& of_textures, const ArrayLimits& of_surfaces) {
    limits.push_back(of_textures);
    if (shape.Has(CUDA_ARRAY3D_SURFACE_LDST)) limits.push_back(of_surfaces);
  };
  if (shape.Has(CUDA_ARRAY3D_CUBEMAP) && is_layered) {
    add({CUSEAM_MOST(TEXTURECUBEMAP_LAYERED_WIDTH), 0, CUSEAM_MOST(TEXTURECUBEMAP_LAYERED_LAYERS)},
        {CUSEAM_MOST(SURFACECUBEMAP_LAYERED_WIDTH), 0, CUSEAM_MOST(SURFACECUBEMAP_LAYERED_LAYERS)});
  } else if (shape.Has(CUDA_ARRAY3D_CUBEMAP)) {
    add({CUSEAM_MOST(TEXTURECUBEMAP_WIDTH)}, {CUSEAM_MOST(SURFACECUBEMAP_WIDTH)});
  } else if (is_layered && is_row) {
    add({CUSEAM_MOST(TEXTURE1D_LAYERED_WIDTH), 0, CUSEAM_MOST(TEXTURE1D_LAYERED_LAYERS)},
        {CUSEAM_MOST(SURFACE1D_LAYERED_WIDTH), 0, CUSEAM_MOST(SURFACE1D_LAYERED_LAYERS)});
  } else if (is_layered) {
    add({CUSEAM_MOST(TEXTURE2D_LAYERED_WIDTH), CUSEAM_MOST(TEXTURE2D_LAYERED_HEIGHT),
         CUSEAM_MOST(TEXTURE2D_LAYERED_LAYERS)},
        {CUSEAM_MOST(SURFACE2D_LAYERED_WIDTH), CUSEAM_MOST(SURFACE2D_LAYERED_HEIGHT),
         CUSEAM_MOST(SURFACE2D_LAYERED_LAYERS)});
  } else if (shape.is_volume()) {
    add({CUSEAM_MOST(TEXTURE3D_WIDTH), CUSEAM_MOST(TEXTURE3D_HEIGHT), CUSEAM_MOST(TEXTURE3D_DEPTH)},
        {CUSEAM_MOST(SURFACE3D_WIDTH), CUSEAM_MOST(SURFACE3D_HEIGHT),
         CUSEAM_MOST(SURFACE3D_DEPTH)});
  } else if (is_row) {
    add({is_mipmapped ? CUSEAM_MOST(TEXTURE1D_MIPMAPPED_WIDTH) : CUSEAM_MOST(TEXTURE1D_WIDTH)},
        {CUSEAM_MOST(SURFACE1D_WIDTH)});
  } else {
    add({CUSEAM_MOST(TEXTURE2D_WIDTH), CUSEAM_MOST(TEXTURE2D_HEIGHT)},
        {CUSEAM_MOST(SURFACE2D_WIDTH), CUSEAM_MOST(SURFACE2D_HEIGHT)});
    if (is_mipmapped) {
      limits.push_back(
          {CUSEAM_MOST(TEXTURE2D_MIPMAPPED_WIDTH), CUSEAM_MOST(TEXTURE2D_MIPMAPPED_HEIGHT)});
    }
    if (shape.Has(CUDA_ARRAY3D_TEXTURE_GATHER))
      limits.push_back({CUSEAM_MOST(TEXTURE2D_GATHER_WIDTH), CUSEAM_MOST(TEXTURE2D_GATHER_HEIGHT)});
  }
  return limits;
}

void RequireWithinLimits(const GpuModel& gpu, const ArrayShape& shape, bool is_mipmapped) {
  const auto is_within = [&](const ArrayLimits& limits) {
    const std::size_t sizes[] = {shape.described.Width, shape.described.Height,
                                 shape.described.Depth};
    return std::ranges::equal(sizes, limits, [&](std::size_t size, int limit) {
      return limit == 0 || size <= static_cast<std::size_t>(gpu.Attribute(limit));
    });
  };
  std::vector<ArrayLimits> limits = LimitsOf(shape, is_mipmapped);
  if (shape.is_volume() && !is_within(limits[0])) {
    limits[0] = {CUSEAM_MOST(TEXTURE3D_WIDTH_ALTERNATE), CUSEAM_MOST(TEXTURE3D_HEIGHT_ALTERNATE),
                 CUSEAM_MOST(TEXTURE3D_DEPTH_ALTERNATE)};
  }
  Require(std::ranges::all_of(limits, is_within),
          "the size is more than the device allows for that kind of array");
}

#undef CUSEAM_MOST

void RequireValidArrayFlags(const ArrayShape& shape) {
  const unsigned known = CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_SURFACE_LDST | CUDA_ARRAY3D_CUBEMAP |
                         CUDA_ARRAY3D_TEXTURE_GATHER | CUDA_ARRAY3D_SPARSE |
                         CUDA_ARRAY3D_DEFERRED_MAPPING | kForVideo;
  const CUDA_ARRAY3D_DESCRIPTOR& it = shape.described;
  const bool is_layered = shape.Has(CUDA_ARRAY3D_LAYERED);
  Require(!shape.Has(~known), "a flag is unknown, or is only for the arrays of a graphics API");
  Require(it.Width > 0, "the width is 0");
  Require(is_layered ? it.Depth > 0 : it.Depth == 0 || it.Height > 0,
          is_layered ? "a layered array has no layers" : "the array has a depth and no height");
  if (shape.Has(CUDA_ARRAY3D_CUBEMAP)) {
    Require(it.Width == it.Height, "a cubemap's faces are not square");
    Require(is_layered ? it.Depth % kFacesOfACube == 0 : it.Depth == kFacesOfACube,
            "a cubemap's depth is not 6, or with layers, a multiple of 6");
  }
  Require(!shape.Has(CUDA_ARRAY3D_TEXTURE_GATHER) || (it.Height > 0 && it.Depth == 0),
          "only a 2D array can be for gathering");
  Require(!shape.Has(CUDA_ARRAY3D_SPARSE) || !shape.Has(CUDA_ARRAY3D_SURFACE_LDST),
          "a sparse array cannot be for surfaces");
  Require(!shape.Has(CUDA_ARRAY3D_SPARSE) ||
              (it.Height > 0 && !shape.Has(CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_DEFERRED_MAPPING)),
          "a sparse array cannot be 1D, a cubemap, or for deferred mapping");
}

// A GPU lays a level out in blocks that are 64 bytes wide. They are from 8 to 128 rows high, but
// those of a volume are lower, and up to 16 slices deep.
struct LevelLayout {
  std::size_t block_size;
  std::size_t size;  // Of one layer.
};

LevelLayout LayoutOf(const ArrayShape& level) {
  constexpr std::size_t kWidth = 64;
  const bool is_volume = level.is_volume();
  const std::size_t tallest = !is_volume ? 128 : level.Has(CUDA_ARRAY3D_SPARSE) ? 32 : 8;
  const std::size_t height = std::clamp<std::size_t>(std::bit_ceil(level.rows()), 8, tallest);
  const std::size_t slices = is_volume ? level.slices() : 1;
  const std::size_t depth = std::min<std::size_t>(std::bit_ceil(slices), 16);
  return {kWidth * height * depth, RoundUp(level.row_size(), kWidth) *
                                       RoundUp(level.rows(), height) * RoundUp(slices, depth)};
}

std::size_t SizeOfLevels(const ArrayShape& shape, unsigned first, unsigned end) {
  std::size_t size = 0;
  for (unsigned level = first; level < end; ++level) size += LayoutOf(shape.Level(level)).size;
  return size;
}

}  // namespace

ArrayShape ArrayShape::Level(unsigned level) const {
  ArrayShape smaller = *this;
  const auto halve = [&](std::size_t& size) {
    if (size != 0) size = std::max<std::size_t>(size >> level, 1);
  };
  halve(smaller.described.Width);
  halve(smaller.described.Height);
  if (is_volume()) halve(smaller.described.Depth);
  return smaller;
}

ArrayShape CheckShape(Call& call, const CUDA_ARRAY3D_DESCRIPTOR& described, bool is_mipmapped) {
  if (IsVideoFormat(described.Format) && (described.Flags & kForVideo) != 0)
    call.NotModelled("a video format");
  const ArrayShape shape{described, FindFormat(described.Format, described.NumChannels)};
  RequireValidArrayFlags(shape);
  if (shape.format.is_compressed()) {
    Require(described.Height > 0, "a block-compressed array cannot be 1D");
    Require(!shape.Has(CUDA_ARRAY3D_SURFACE_LDST), CUDA_ERROR_NOT_SUPPORTED,
            "a block-compressed array cannot be a surface");
  }
  const GpuModel& gpu = *CurrentContext(call)->device->model;
  for (const auto& [flag, feature] : kFeaturesOfFlags) {
    if (shape.Has(flag)) RequireFeature(gpu, feature);
  }
  RequireWithinLimits(gpu, shape, is_mipmapped);
  return shape;
}

std::size_t FootprintOf(const ArrayShape& shape, unsigned levels) {
  const std::size_t layer = RoundUp(SizeOfLevels(shape, 0, levels), LayoutOf(shape).block_size);
  return layer * (shape.is_volume() ? 1 : shape.slices());
}

CUDA_ARRAY_SPARSE_PROPERTIES SparsePropertiesOf(const ArrayShape& shape, unsigned levels) {
  // A tile's elements are shared out between the dimensions by doubling each in turn.
  const unsigned dimensions = shape.is_volume() ? 3 : 2;
  const unsigned doublings = std::countr_zero(kTileSize / shape.format.element_size);
  const unsigned texels = shape.format.is_compressed() ? 4 : 1;
  const auto side = [&](unsigned i) { return 1U << (doublings + dimensions - 1 - i) / dimensions; };
  CUDA_ARRAY_SPARSE_PROPERTIES properties{};
  auto& tile = properties.tileExtent;
  tile = {side(0) * texels, side(1) * texels, shape.is_volume() ? side(2) : 1};

  for (unsigned level = 0; level < levels; ++level) {
    const ArrayShape at = shape.Level(level);
    if (at.described.Width >= tile.width && at.described.Height >= tile.height &&
        at.slices() >= tile.depth)
      continue;
    ArrayShape dense = shape;  // One that is all tail is laid out as any other array is.
    dense.described.Flags &= ~unsigned{CUDA_ARRAY3D_SPARSE};
    properties.miptailFirstLevel = level;
    properties.miptailSize = RoundUp(
        level == 0 ? FootprintOf(dense, levels) : SizeOfLevels(shape, level, levels), kTileSize);
    properties.flags = level == 0 ? CU_ARRAY_SPARSE_PROPERTIES_SINGLE_MIPTAIL : 0;
    break;
  }
  return properties;
}

// A sparse array has its levels of whole tiles first, and then its tail, or one for each layer.
std::vector<ptx::Texture::Level> PlacesOf(const ArrayShape& shape, unsigned levels) {
  const CUDA_ARRAY_SPARSE_PROPERTIES sparse = shape.Has(CUDA_ARRAY3D_SPARSE)
                                                  ? SparsePropertiesOf(shape, levels)
                                                  : CUDA_ARRAY_SPARSE_PROPERTIES{};
  const unsigned tiled = sparse.tileExtent.width == 0 ? 0
                         : sparse.miptailSize == 0    ? levels
                                                      : sparse.miptailFirstLevel;
  const bool has_a_tail_for_each_layer = tiled > 0 && !shape.is_volume();
  const unsigned texels = shape.format.is_compressed() ? 4 : 1;
  const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  std::vector<ptx::Texture::Level> places;
  std::uint64_t next = 0;
  for (unsigned level = 0; level < levels; ++level) {
    const ArrayShape at = shape.Level(level);
    ptx::Texture::Level& place = places.emplace_back(
        ptx::Texture::Level{next,
                            {narrow(at.described.Width), narrow(at.rows()), narrow(at.slices())},
                            at.row_pitch(),
                            at.slice_pitch()});
    if (level < tiled) {
      const auto& [width, height, depth] =
          place.tile = {narrow(sparse.tileExtent.width / texels * shape.format.element_size),
                        sparse.tileExtent.height / texels, sparse.tileExtent.depth};
      place.row_pitch = RoundUp(at.row_size(), width) / width * kTileSize;
      place.slice_pitch = RoundUp(at.rows(), height) / height * place.row_pitch;
      next += RoundUp(at.slices(), depth) / depth * place.slice_pitch;
    } else if (has_a_tail_for_each_layer) {
      next += std::exchange(place.slice_pitch, sparse.miptailSize);
    } else {
      next += place.slice_pitch * at.slices();
    }
  }
  return places;
}

}  // namespace cuseam::model
