// Blending texels with a GPU's fixed-point arithmetic. docs/textures.md gives the rules.
#ifndef CUSEAM_FAKE_DRIVER_PTX_TEXTURING_FILTER_H_
#define CUSEAM_FAKE_DRIVER_PTX_TEXTURING_FILTER_H_

#include <array>
#include <optional>
#include <span>

#include "cuseam/fake_driver/ptx/texturing/texels.h"

namespace cuseam::ptx {

// Weights, and the fractions of coordinates and levels, are in 256ths.
inline constexpr int kWholeWeight = 256;

// The part of a weight that a fraction takes.
constexpr int ShareOf(int weight, int fraction) {
  return (weight * fraction + kWholeWeight / 2) / kWholeWeight;
}

// Two rows of two texels. An infinity or a NaN counts even if its weight has rounded to 0.
struct Quad {
  std::array<std::optional<Texel>, 4> texels;
  std::array<int, 4> weights{};
};

// Shares a weight out between a quad's texels. The shares always add up to it.
std::array<int, 4> WeightsOf(int weight, int x, int y);

// The quads' weights add up to a whole, and the texture does not give integers.
Channels Blend(const Texture& texture, std::span<const Quad> quads);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_TEXTURING_FILTER_H_
