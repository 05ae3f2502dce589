// Reading texture objects.

#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/formats.h"
#include "cuseam/fake_driver/ptx/instructions/texel_operands.h"
#include "cuseam/fake_driver/ptx/texturing/cubes.h"
#include "cuseam/fake_driver/ptx/texturing/sampling.h"

namespace cuseam::ptx {
namespace {

// The operands are the results, a predicate, [x], a level or two gradients if any, and offsets.
class TextureRead {
 public:
  explicit TextureRead(const Spelling& s)
      : object_(s),
        results_(s.vector()),
        result_type_(s.type(0)),
        has_integer_coordinates_(s.type(1) == Type::kS32),
        has_level_(s.Has("level")),
        has_gradients_(s.Has("grad")),
        gathered_(s.Which({"r", "g", "b", "a"})) {}

  // Of the gradients and of the offsets.
  unsigned vector_length() const { return object_.dimensions() == 3 ? 4 : object_.dimensions(); }

  void operator()(Warp& warp, const Operand* operands, int lane) const {
    bool is_resident = true;
    const Channels values = Read({warp, lane, is_resident}, operands + results_ + 1);
    const auto half = [&](unsigned i) { return NearestF16(std::bit_cast<float>(values[i])); };
    for (unsigned i = 0; i < results_; ++i) {
      warp.Write(operands[i], lane,
                 result_type_ == Type::kF16x2 ? half(2 * i) | half(2 * i + 1) << 16
                 : result_type_ == Type::kF16 ? half(i)
                                              : values[i]);
    }
    warp.Write(operands[results_], lane, is_resident);
  }

 private:
  static constexpr int kNoChannel = 4;

  template <class T>
  std::array<T, 3> ReadVector(const Warp& warp, const Operand* operands, int lane) const {
    std::array<T, 3> values{};
    for (unsigned i = 0; i < object_.dimensions() && !operands->is_absent; ++i)
      values[i] = FromBits<T>(warp.Read(operands[i], lane));
    return values;
  }

  Channels Read(TexelSource source, const Operand* operands) const {
    Warp& warp = source.warp;
    const int lane = source.lane;
    const Texture& texture = object_.Find(warp, operands, lane);
    const std::array<u32, 3> position = object_.Position(warp, operands, lane);
    const Operand* const more = operands + TexelOperands::kCount;
    const Operand* const offsets =
        more + (has_gradients_ ? 2 * vector_length() : gathered_ == kNoChannel);
    const u32 level = has_level_ ? warp.Read(*more, lane) : 0;
    Lookup lookup{.position = std::bit_cast<std::array<float, 3>>(position),
                  .offset = ReadVector<s32>(warp, offsets, lane),
                  .layer = object_.Layer(warp, operands, lane)};
    // The compiler packs the offsets into a word, and takes a single one for that word as it is.
    if (object_.dimensions() == 1) lookup.offset[1] = lookup.offset[0] >> 4;
    for (s32& offset : lookup.offset)
      offset = static_cast<s32>(Extend(offset, gathered_ != kNoChannel ? 6 : 4, true));

    // A 1D fetch is another instruction to a GPU, which is for linear memory alone.
    const bool is_for_buffers =
        has_integer_coordinates_ && object_.dimensions() == 1 && !texture.is_layered;
    if (is_for_buffers != (texture.geometry == Texture::Geometry::kBuffer)) return {};
    if (has_integer_coordinates_) {
      std::array<s32, 3> place{};
      for (unsigned i = 0; i < place.size(); ++i)
        place[i] = static_cast<s32>(position[i] + lookup.offset[i]);
      if (texture.is_layered) place[2] = static_cast<s32>(lookup.layer);
      return Fetch(texture, place, has_level_ ? std::optional(level) : std::nullopt, source);
    }
    if (gathered_ != kNoChannel) return Gather(texture, lookup, gathered_, source);
    if (texture.sampler.is_anisotropic && (has_gradients_ || texture.levels.size() > 1))
      FaultAsNotModelled(lane, "anisotropic filtering");
    if (has_level_) lookup.level = LevelAt(std::bit_cast<float>(level));
    if (has_gradients_) {
      lookup.level = LevelFor(texture, ReadVector<float>(warp, more, lane),
                              ReadVector<float>(warp, more + vector_length(), lane));
    }
    return Sample(texture, lookup, source);
  }

  TexelOperands object_;
  unsigned results_;
  Type result_type_;
  bool has_integer_coordinates_;
  bool has_level_;
  bool has_gradients_;
  int gathered_;
};

Action ReadTexture(const Spelling& s) {
  if ((s.vector() == 2) != s.Has("f16x2")) return {};
  const TextureRead read(s);
  Action action = OnEachLane(read);
  action.vector_lengths.assign(3, read.vector_length());
  return action;
}

// The count of layers follows the last dimension.
std::array<u32, 3> SizesOf(const Texture& texture, const Texture::Level& level) {
  using enum Texture::Geometry;
  const auto [width, height, slices] = level.size;
  if (texture.geometry == kBuffer) return {width};
  if (texture.geometry == k1D)
    return {width, texture.is_layered || !texture.is_surface ? slices : 0};
  if (texture.geometry == kCube && !texture.is_surface)
    return {width, height, texture.is_layered ? slices / kFaces : 0};
  return {width, height, texture.geometry != k2D || texture.is_layered ? slices : 0};
}

// The operands are the result, [x], and the level if there is one.
Action QuerySize(const Spelling& s) {
  return OnEachLane([object = TexelOperands(s), axis = s.Which({"width", "height", "depth"})](
                        Warp& warp, const Operand* operands, int lane) {
    const Texture& texture = object.Find(warp, operands + 1, lane);
    const u64 level = warp.Read(operands[1 + TexelOperands::kCount], lane);
    warp.Write(operands[0], lane,
               level < texture.levels.size() ? SizesOf(texture, texture.levels[level])[axis] : 0);
  });
}

}  // namespace

void AddTextureRows(Rows& rows) {
  rows.Add("tex {base|level} 1d|2d|3d|a1d|a2d v2|v4 u32|s32|f16|f16x2|f32 s32|f32",
           ">0* >|pred [x] 1?level s32*n?", ReadTexture);
  rows.Add("tex {base|level} cube|acube v2|v4 u32|s32|f16|f16x2|f32 f32",
           ">0* >|pred [x] 1?level s32?none", ReadTexture);
  rows.Add("tex grad 1d|2d|3d|a1d|a2d v2|v4 u32|s32|f16|f16x2|f32 f32",
           ">0* >|pred [x] f32*n f32*n s32*n?", ReadTexture);
  rows.Add("tld4 r|g|b|a 2d|a2d v4 u32|s32|f32 f32", ">0* >|pred [x] s32*n?", ReadTexture);
  rows.Add("tld4 r|g|b|a cube|acube v4 u32|s32|f32 f32", ">0* >|pred [x] s32?none", ReadTexture);
  rows.Add("txq {level} width|height|depth b32", ">0 [x] s32?level", QuerySize);
  rows.Add("suq width|height|depth b32", ">0 [x] s32?none", QuerySize);
}

}  // namespace cuseam::ptx
