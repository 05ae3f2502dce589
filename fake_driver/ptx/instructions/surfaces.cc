// Reading and writing surface objects.

#include <algorithm>

#include "cuseam/fake_driver/ptx/execution/access.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/reduction.h"
#include "cuseam/fake_driver/ptx/instructions/texel_operands.h"
#include "cuseam/fake_driver/ptx/texturing/texels.h"

namespace cuseam::ptx {
namespace {

class SurfaceAccess {
 public:
  SurfaceAccess(const Spelling& s, Access::Kind kind)
      : object_(s),
        kind_(kind),
        outside_(static_cast<Outside>(s.Which({"trap", "clamp", "zero"}))),
        is_formatted_(s.Has("p")),
        count_(s.vector()),
        word_size_(SizeOf(s.type())) {}

  unsigned count() const { return count_; }
  unsigned word_size() const { return word_size_; }

  const Texture& Find(Warp& warp, const Operand* operands, int lane) const {
    return object_.Find(warp, operands, lane);
  }

  // Null if the access is to be dropped, since the place is outside the surface or not mapped.
  std::byte* Locate(Warp& warp, const Operand* operands, int lane) const {
    const Texture& surface = Find(warp, operands, lane);
    const Texture::Level& level = surface.levels[0];
    const u32 size = is_formatted_ ? surface.format.size() : count_ * word_size_;
    auto place = std::bit_cast<std::array<s32, 3>>(object_.Position(warp, operands, lane));
    if (object_.dimensions() < 3) place[2] = static_cast<s32>(object_.Layer(warp, operands, lane));
    const std::array<s32, 3> given = place;
    const auto describe = [&] {
      return "an access to a surface at (" + std::to_string(given[0]) + "," +
             std::to_string(given[1]) + "," + std::to_string(given[2]) + ")";
    };
    if (!is_formatted_) {
      if (place[0] % static_cast<s32>(size) != 0) {
        Fault(lane, CUDA_ERROR_MISALIGNED_ADDRESS,
              describe() + ", where x counts bytes, is not aligned to " + std::to_string(size));
      }
      place[0] /= static_cast<s32>(size);
    }
    const u64 row_size = u64{level.size[0]} * surface.format.size();
    const u64 room[] = {row_size / size, level.size[1], level.size[2]};
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
      if (static_cast<u32>(place[axis]) < room[axis]) continue;
      if (outside_ == kTraps) {
        Fault(lane, CUDA_ERROR_ILLEGAL_ADDRESS,
              describe() + " is outside its " + std::to_string(row_size) + " bytes by " +
                  std::to_string(room[1]) + " by " + std::to_string(room[2]));
      }
      if (outside_ == kIsDropped || room[axis] == 0) return nullptr;
      const bool is_layer = axis == 2 && object_.dimensions() < 3;  // Which has no sign.
      place[axis] = place[axis] < 0 && !is_layer ? 0 : static_cast<s32>(room[axis] - 1);
    }
    u64 address = level.AddressOf(u64{size} * place[0], place[1], place[2]);
    if (surface.tiles != nullptr) address = surface.tiles->Find(address);
    if (address == 0) return nullptr;
    if (kind_ != Access::Kind::kRead) warp.signs().NoteWrite();
    return ptx::Locate(warp, lane, {Space::kGlobal, kind_, size}, address);
  }

 private:
  enum Outside { kTraps, kIsClamped, kIsDropped };

  TexelOperands object_;
  Access::Kind kind_;
  Outside outside_;
  bool is_formatted_;  // Then x counts texels, and not bytes.
  unsigned count_;
  unsigned word_size_;
};

bool IsTooWideForASurface(const Spelling& s) { return s.vector() * SizeOf(s.type()) > 16; }

Action LoadSurface(const Spelling& s) {
  if (IsTooWideForASurface(s)) return {};
  return OnEachLane([access = SurfaceAccess(s, Access::Kind::kRead)](
                        Warp& warp, const Operand* operands, int lane) {
    const std::byte* at = access.Locate(warp, operands + access.count(), lane);
    const unsigned size = access.word_size();
    for (unsigned i = 0; i < access.count(); ++i)
      warp.Write(operands[i], lane, at != nullptr ? LoadAtomically(at + i * size, size) : 0);
  });
}

Action StoreSurface(const Spelling& s) {
  if (IsTooWideForASurface(s)) return {};
  return OnEachLane([access = SurfaceAccess(s, Access::Kind::kWrite)](
                        Warp& warp, const Operand* operands, int lane) {
    std::byte* at = access.Locate(warp, operands, lane);
    const unsigned size = access.word_size();
    for (unsigned i = 0; at != nullptr && i < access.count(); ++i)
      StoreAtomically(at + i * size, size, warp.Read(operands[TexelOperands::kCount + i], lane));
  });
}

Action StoreFormatted(const Spelling& s) {
  return OnEachLane([access = SurfaceAccess(s, Access::Kind::kWrite)](
                        Warp& warp, const Operand* operands, int lane) {
    const TexelFormat& format = access.Find(warp, operands, lane).format;
    if (format.is_normalized) FaultAsNotModelled(lane, "a formatted store to a normalized format");
    Channels values{};
    for (unsigned i = 0; i < access.count(); ++i)
      values[i] = warp.Read(operands[TexelOperands::kCount + i], lane);
    std::byte* at = access.Locate(warp, operands, lane);
    const unsigned size = format.bits / 8;
    for (unsigned i = 0; at != nullptr && i < format.channels; ++i)
      StoreAtomically(at + i * size, size, Pack(format, values[i]));
  });
}

// A formatted one takes its sign from the surface.
Action ReduceSurface(const Spelling& s) {
  return OnEachLane([access = SurfaceAccess(s, Access::Kind::kAtomic), type = s.type(),
                     is_formatted = s.Has("p"), operation = Reduction::OperationIn(s)](
                        Warp& warp, const Operand* operands, int lane) {
    const TexelFormat& format = access.Find(warp, operands, lane).format;
    if (is_formatted && (format.size() != SizeOf(type) || !format.gives_integers()))
      FaultAsNotModelled(lane, "a formatted reduction of texels that are not integers of its size");
    const Type own = format.kind == TexelFormat::Kind::kSigned ? Type::kS32 : Type::kU32;
    const Type used = is_formatted ? own : type;
    if (std::byte* at = access.Locate(warp, operands, lane)) {
      Reduction(operation, used)
          .ApplyAtomically(at, Extend(warp.Read(operands[TexelOperands::kCount], lane), used));
    }
  });
}

}  // namespace

void AddSurfaceRows(Rows& rows) {
  rows.Add("suld b 1d|2d|3d|a1d|a2d {ca|cg|cs|cv} {v2|v4} b8|$bits trap|clamp|zero", ">0*~ [x]",
           LoadSurface);
  rows.Add("sust b 1d|2d|3d|a1d|a2d {wb|cg|cs|wt} {v2|v4} b8|$bits trap|clamp|zero", "[x] 0*~",
           StoreSurface);
  rows.Add("sust p 1d|2d|3d {v2|v4} b32 trap|clamp|zero", "[x] 0*", StoreFormatted);
  rows.Add("sured b add|min|max 1d|2d|3d u32|s32|u64|s64 trap|clamp|zero", "[x] 0", ReduceSurface);
  rows.Add("sured b and|or 1d|2d|3d b32 trap|clamp|zero", "[x] 0", ReduceSurface);
  rows.Add("sured p add|min|max|and|or 1d|2d|3d b32 trap|clamp|zero", "[x] 0", ReduceSurface);
}

}  // namespace cuseam::ptx
