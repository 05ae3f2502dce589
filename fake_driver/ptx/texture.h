// A texture or a surface, as a kernel sees it. Its texels are rows in device memory.
#ifndef CUSEAM_FAKE_DRIVER_PTX_TEXTURE_H_
#define CUSEAM_FAKE_DRIVER_PTX_TEXTURE_H_

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace cuseam::ptx {

struct TexelFormat {
  enum class Kind : std::uint8_t { kUnsigned, kSigned, kFloat };

  Kind kind = Kind::kUnsigned;
  unsigned bits = 0;  // Of a channel. Where it is 10, the fourth has 2.
  unsigned channels = 0;
  bool is_normalized = false;  // Then an integer stands for a fraction of its largest value.

  unsigned size() const { return bits == 10 ? 4 : bits / 8 * channels; }
  bool gives_integers() const { return kind != Kind::kFloat && !is_normalized; }
};

struct Sampler {
  enum class Addressing : std::uint8_t { kWrap, kClamp, kMirror, kBorder };

  std::array<Addressing, 3> addressing{};
  std::array<std::uint32_t, 4> border{};
  bool has_normalized_coordinates = false;
  bool blends_texels = false;
  bool blends_levels = false;
  bool is_srgb = false;
  bool is_seamless = false;
  bool is_anisotropic = false;
  float level_bias = 0;
  float least_level = 0;
  float greatest_level = 0;
};

inline constexpr std::uint64_t kTileSize = 64 << 10;

// Where the parts of an array are, if they are mapped one by one. Any thread may ask.
class TileMap {
 public:
  virtual ~TileMap() = default;

  // The device address of a byte of the array, or 0 if it is not mapped.
  virtual std::uint64_t Find(std::uint64_t offset) const = 0;
};

struct Texture {
  enum class Geometry : std::uint8_t { kBuffer, k1D, k2D, k3D, kCube };

  // A slice is a plane of a volume, a layer, or a face of a cube.
  struct Level {
    std::uint64_t address;
    std::array<std::uint32_t, 3> size;  // In texels, rows and slices.
    std::uint64_t row_pitch;
    std::uint64_t slice_pitch;

    // In bytes, rows and slices. Unless it is 0, the pitches are between tiles.
    std::array<std::uint32_t, 3> tile{};

    std::uint64_t AddressOf(std::uint64_t byte, std::uint64_t row, std::uint64_t slice) const {
      if (tile[0] == 0) return address + byte + row * row_pitch + slice * slice_pitch;
      return address + byte / tile[0] * kTileSize + row / tile[1] * row_pitch +
             slice / tile[2] * slice_pitch + (slice % tile[2] * tile[1] + row % tile[1]) * tile[0] +
             byte % tile[0];
    }
  };

  // Of a layer or a face.
  unsigned dimensions() const {
    return geometry == Geometry::k3D ? 3 : geometry <= Geometry::k1D ? 1 : 2;
  }

  Geometry geometry = Geometry::kBuffer;
  bool is_layered = false;
  bool is_surface = false;
  TexelFormat format;
  std::vector<Level> levels;
  std::shared_ptr<const TileMap> tiles;  // With it, a level's addresses are offsets for it.
  Sampler sampler;                       // A surface has no use for it.
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_TEXTURE_H_
