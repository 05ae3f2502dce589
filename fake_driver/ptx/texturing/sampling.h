// From coordinates to texels: levels, addressing, and which texels a filter takes.
#ifndef CUSEAM_FAKE_DRIVER_PTX_TEXTURING_SAMPLING_H_
#define CUSEAM_FAKE_DRIVER_PTX_TEXTURING_SAMPLING_H_

#include <array>
#include <cstdint>
#include <optional>

#include "cuseam/fake_driver/ptx/texturing/texels.h"

namespace cuseam::ptx {

class Warp;

// The lane that reads. It faults if a texel's memory is not there.
struct TexelSource {
  Texel Read(const Texture& texture, std::uint64_t address) const;

  Warp& warp;
  int lane;
  bool& is_resident;  // A texel that is not mapped clears it, and reads as zeros.
};

// What an instruction asks for. Coordinates that it lacks are 0.
struct Lookup {
  std::array<float, 3> position{};
  std::array<std::int32_t, 3> offset{};  // In texels.
  std::uint32_t layer = 0;
  std::optional<int> level;  // In 256ths. Without one it is 0, and the bias does not apply.
};

using Gradient = std::array<float, 3>;

int LevelAt(float level);
int LevelFor(const Texture& texture, const Gradient& x, const Gradient& y);

Channels Sample(const Texture& texture, const Lookup& lookup, TexelSource source);

// One channel of each of the four texels that a filter would blend.
Channels Gather(const Texture& texture, const Lookup& lookup, unsigned channel, TexelSource source);

// By column, row and slice, with no filter and no addressing mode. With a level, the place is
// clamped to it. Otherwise what is outside gives 0, as does a level that the texture lacks.
Channels Fetch(const Texture& texture, std::array<std::int32_t, 3> place,
               std::optional<std::uint32_t> level, TexelSource source);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_TEXTURING_SAMPLING_H_
