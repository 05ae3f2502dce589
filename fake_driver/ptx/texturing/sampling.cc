#include "cuseam/fake_driver/ptx/texturing/sampling.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <utility>

#include "cuseam/fake_driver/ptx/execution/access.h"
#include "cuseam/fake_driver/ptx/instructions/formats.h"
#include "cuseam/fake_driver/ptx/instructions/texel_operands.h"
#include "cuseam/fake_driver/ptx/texturing/cubes.h"
#include "cuseam/fake_driver/ptx/texturing/filter.h"

namespace cuseam::ptx {
namespace {

using Addressing = Sampler::Addressing;
using Geometry = Texture::Geometry;

constexpr std::int64_t kInBorder = -1;

enum class Filter { kPoint, kLinear, kGather };

// The two texels that a coordinate lies between, and how far it is towards the second.
struct Neighbours {
  std::int64_t first = 0;
  int fraction = 0;
};

// One level of one texture, and the place in it that a lookup names.
class Neighbourhood {
 public:
  Neighbourhood(const Texture& texture, const Texture::Level& level, const Lookup& lookup,
                Filter filter, TexelSource source)
      : texture_(texture), level_(level), source_(source), modes_(texture.sampler.addressing) {
    const bool blends = filter != Filter::kPoint;
    const bool is_cube = texture.geometry == Geometry::kCube;
    const unsigned faces = is_cube ? kFaces : 1;
    std::array<double, 3> position{};
    std::ranges::transform(lookup.position, position.begin(),
                           [&](float it) { return std::isnan(it) ? 0 : FlushIf(!is_cube, it); });
    if (texture.is_layered) slice_ = std::min(lookup.layer, level.size[2] / faces - 1) * faces;
    if (is_cube) {
      const OnFace place = Project(position);
      const auto from_edge = [](double it) {
        return (std::floor(FlushIf(true, static_cast<float>(it)) * 0x1p32) + 0x1p32) / 0x1p33;
      };
      slice_ += place.face;
      position = {from_edge(place.s), from_edge(place.t)};
    }
    crosses_faces_ = texture.sampler.is_seamless && blends;
    // A 1D array with no layers is a 2D one that is read along its upper edge.
    const bool is_row = texture.is_layered && texture.geometry == Geometry::k1D;
    for (unsigned axis = 0; axis < (is_volume() ? 3U : is_row ? 1U : 2U); ++axis) {
      Addressing& mode = modes_[axis];
      if (texture.sampler.is_seamless) mode = Addressing::kClamp;
      const double texels = texture.sampler.has_normalized_coordinates
                                ? Denormalize(position[axis], axis)
                                : position[axis];
      // The bound is far outside any texture.
      const double fine = std::clamp(texels, -1e9, 1e9) * kWholeWeight;
      auto fixed =
          static_cast<std::int64_t>(std::floor(blends ? fine - (kWholeWeight - 1) / 2.0 : fine)) +
          lookup.offset[axis] * kWholeWeight;
      if (mode == Addressing::kClamp && !crosses_faces_ && filter == Filter::kLinear)
        fixed = std::clamp<std::int64_t>(fixed, 0, (level.size[axis] - 1) * kWholeWeight);
      at_[axis] = {fixed >> 8, blends ? static_cast<int>(fixed & (kWholeWeight - 1)) : 0};
    }
  }

  bool is_volume() const { return texture_.geometry == Geometry::k3D; }

  // Each argument is 0 or 1.
  Texel TexelAt(int x, int y, int z) const {
    const std::int64_t column = at_[0].first + x;
    const std::int64_t row = at_[1].first + y;
    if (crosses_faces_ && (IsOutside(column) || IsOutside(row))) return BeyondFace(column, row);
    return Read(Wrap(column, 0), Wrap(row, 1), is_volume() ? Wrap(at_[2].first + z, 2) : slice_);
  }

  // Gives the end of the quads that it writes: two for a volume, and otherwise one.
  Quad* Weigh(int weight, Quad* quads) const {
    const int near = ShareOf(weight, kWholeWeight - at_[2].fraction);
    for (int z = 0; z <= int{is_volume()}; ++z, ++quads) {
      quads->weights = WeightsOf(z == 0 ? near : weight - near, at_[0].fraction, at_[1].fraction);
      if (crosses_faces_) ShareCorner(quads->weights);
      for (int i = 0; i < 4; ++i) {
        const auto reaches = [&](int axis, int step) {
          return step == 0 || at_[axis].fraction != 0;
        };
        if (reaches(0, i % 2) && reaches(1, i / 2) && reaches(2, z))
          quads->texels[i] = TexelAt(i % 2, i / 2, z);
      }
    }
    return quads;
  }

 private:
  // A GPU keeps from 21 to 23 bits of the fraction, by the level's longest side.
  double Denormalize(double coordinate, unsigned axis) const {
    const std::uint32_t size = level_.size[axis];
    const bool repeats = modes_[axis] == Addressing::kWrap || modes_[axis] == Addressing::kMirror;
    if (repeats) coordinate = std::isfinite(coordinate) ? std::fmod(coordinate, 2) : 0;
    const std::uint32_t longest =
        std::max({level_.size[0], level_.size[1], is_volume() ? level_.size[2] : 0});
    const double scale = longest <= 1 << 13 ? 0x1p21 : longest <= 1 << 16 ? 0x1p22 : 0x1p23;
    return std::floor(coordinate * scale) / scale * size;
  }

  std::int64_t Wrap(std::int64_t index, unsigned axis) const {
    const std::int64_t size = level_.size[axis];
    if (index >= 0 && index < size) return index;
    if (modes_[axis] == Addressing::kBorder) return kInBorder;
    if (modes_[axis] == Addressing::kClamp) return index < 0 ? 0 : size - 1;
    const std::int64_t period = modes_[axis] == Addressing::kWrap ? size : 2 * size;
    const std::int64_t within = (index % period + period) % period;
    return within < size ? within : period - 1 - within;
  }

  Texel Read(std::int64_t column, std::int64_t row, std::int64_t slice) const {
    if (column == kInBorder || row == kInBorder || slice == kInBorder) return BorderOf(texture_);
    return source_.Read(texture_, level_.AddressOf(column * texture_.format.size(), row, slice));
  }

  bool IsOutside(std::int64_t index) const { return index < 0 || index >= level_.size[0]; }

  // The texel of the next face that touches this one there.
  Texel BeyondFace(std::int64_t column, std::int64_t row) const {
    const double size = level_.size[0];
    const auto centre = [&](std::int64_t index) {
      return (2 * static_cast<double>(index) + 1) / size - 1;
    };
    const auto index = [&](double coordinate) {
      return static_cast<std::int64_t>(std::min((coordinate + 1) / 2 * size, size - 1));
    };
    const OnFace place = Project(DirectionOf({slice_ % kFaces, centre(column), centre(row)}));
    return Read(index(place.s), index(place.t), slice_ - slice_ % kFaces + place.face);
  }

  // Only three texels meet at a corner of a cube, so they share the weight of the fourth.
  void ShareCorner(std::array<int, 4>& weights) const {
    for (int i = 0; i < 4; ++i) {
      if (!IsOutside(at_[0].first + i % 2) || !IsOutside(at_[1].first + i / 2)) continue;
      const int third = (weights[i] + 1) / 3;
      weights[i ^ 1] += third;
      weights[i ^ 2] += third;
      weights[i ^ 3] += std::exchange(weights[i], 0) - 2 * third;
    }
  }

  const Texture& texture_;
  const Texture::Level& level_;
  const TexelSource source_;
  std::array<Addressing, 3> modes_;
  std::array<Neighbours, 3> at_{};
  std::uint32_t slice_ = 0;  // Unless it is a volume.
  bool crosses_faces_ = false;
};

// In 256ths, and within the texture's levels. Where the sampler's bounds cross, the least wins.
int ChooseLevel(const Texture& texture, const Lookup& lookup) {
  if (texture.levels.size() == 1) return 0;
  const Sampler& sampler = texture.sampler;
  const int asked = lookup.level ? *lookup.level + LevelAt(sampler.level_bias) : 0;
  const int bounded =
      std::max(std::min(asked, LevelAt(sampler.greatest_level)), LevelAt(sampler.least_level));
  const int level = sampler.blends_levels ? bounded : (bounded + kWholeWeight / 2) & -kWholeWeight;
  return std::clamp(level, 0, static_cast<int>(texture.levels.size() - 1) * kWholeWeight);
}

// A GPU's estimate, which needs no square root.
double LengthOf(std::array<double, 3> sides) {
  for (double& side : sides) side = std::isnan(side) ? 0 : std::abs(side);
  std::ranges::sort(sides, std::greater());
  return sides[0] + sides[1] * 11 / 32 + sides[2] / 4;
}

}  // namespace

Texel TexelSource::Read(const Texture& texture, std::uint64_t address) const {
  const TexelFormat& format = texture.format;
  if (texture.tiles != nullptr) {
    address = texture.tiles->Find(address);
    is_resident &= address != 0;
    if (address == 0) return {};
  }
  return Unpack(format,
                Locate(warp, lane, {Space::kGlobal, Access::Kind::kRead, format.size()}, address));
}

int LevelAt(float level) {
  return std::isnan(level) ? 0
                           : static_cast<int>(std::clamp(level, -256.0F, 256.0F) * kWholeWeight);
}

// The longest of the two gradients and of their diagonals decides.
int LevelFor(const Texture& texture, const Gradient& x, const Gradient& y) {
  const auto in_texels = [&](const Gradient& gradient, std::size_t axis) {
    constexpr std::uint32_t kTenBits = 0xffffc000;
    const float side = gradient[axis] * static_cast<float>(texture.levels[0].size[axis]);
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(side) & kTenBits);
  };
  const auto length = [&](double of_x, double of_y) {
    std::array<double, 3> sides{};
    for (std::size_t axis = 0; axis < sides.size(); ++axis) {
      sides[axis] = of_x * in_texels(x, axis) + of_y * in_texels(y, axis);
    }
    return LengthOf(sides);
  };
  constexpr double kDiagonal = 11.0 / 16;
  const double longest = std::max(
      {length(1, 0), length(0, 1), length(kDiagonal, kDiagonal), length(kDiagonal, -kDiagonal)});
  // The logarithm is looked up by the first 8 bits of the fraction.
  int exponent = 0;
  const int step =
      static_cast<int>(std::frexp(std::clamp(longest, 1e-30, 1e30), &exponent) * 512) - 256;
  const auto fraction = static_cast<int>(std::log2(1 + (step + 0.5) / 256) * kWholeWeight + 0.4695);
  return (exponent - 1) * kWholeWeight + (step == 0 ? 0 : std::min(fraction, kWholeWeight - 1));
}

Channels Sample(const Texture& texture, const Lookup& lookup, TexelSource source) {
  const Filter filter = texture.sampler.blends_texels ? Filter::kLinear : Filter::kPoint;
  const int level = ChooseLevel(texture, lookup);
  const Texture::Level* first = &texture.levels[level / kWholeWeight];
  const int beyond = level % kWholeWeight;
  const Neighbourhood near(texture, *first, lookup, filter, source);
  if (filter == Filter::kPoint && beyond == 0) return ValueOf(texture, near.TexelAt(0, 0, 0));
  if (texture.format.gives_integers())
    FaultAsNotModelled(source.lane, "filtering a texture that gives integers");

  std::array<Quad, 4> quads;
  Quad* end = near.Weigh(kWholeWeight - beyond, quads.data());
  if (beyond != 0)
    end = Neighbourhood(texture, first[1], lookup, filter, source).Weigh(beyond, end);
  return Blend(texture, {quads.data(), end});
}

Channels Gather(const Texture& texture, const Lookup& lookup, unsigned channel,
                TexelSource source) {
  const Neighbourhood around(texture, texture.levels[0], lookup, Filter::kGather, source);
  const auto at = [&](int x, int y) { return ValueOf(texture, around.TexelAt(x, y, 0))[channel]; };
  return {at(0, 1), at(1, 1), at(1, 0), at(0, 0)};
}

Channels Fetch(const Texture& texture, std::array<std::int32_t, 3> place,
               std::optional<std::uint32_t> level, TexelSource source) {
  if (level.value_or(0) >= texture.levels.size()) return {};
  const Texture::Level& in = texture.levels[level.value_or(0)];
  for (std::size_t axis = 0; axis < place.size(); ++axis) {
    const auto size = static_cast<std::int32_t>(in.size[axis]);
    if (place[axis] >= 0 && place[axis] < size) continue;
    if (!level || size == 0) return {};
    const bool is_layer = axis == 2 && texture.is_layered;  // Which has no sign.
    place[axis] = place[axis] < 0 && !is_layer ? 0 : size - 1;
  }
  const std::uint64_t byte = std::uint64_t{texture.format.size()} * place[0];
  return ValueOf(texture, source.Read(texture, in.AddressOf(byte, place[1], place[2])));
}

}  // namespace cuseam::ptx
