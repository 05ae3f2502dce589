// Moving matrices between memory and the registers of a warp.

#include <array>
#include <cstring>

#include "cuseam/fake_driver/ptx/execution/access.h"
#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/matrices.h"

namespace cuseam::ptx {
namespace {

// An 8 x 8 matrix of halves. By rows, it is one register of each lane.
using Tile = std::array<u16, 64>;

Tile Transposed(const Tile& tile) {
  Tile transposed;
  for (unsigned i = 0; i < tile.size(); ++i) transposed[i] = tile[i % 8 * 8 + i / 8];
  return transposed;
}

Tile ReadTile(Warp& warp, const Operand& operand) {
  Tile tile;
  std::memcpy(tile.data(), warp.Storage<u32>(operand), sizeof tile);
  return tile;
}

void WriteTile(Warp& warp, const Operand& operand, const Tile& tile) {
  std::memcpy(warp.Storage<u32>(operand), tile.data(), sizeof tile);
}

// Each of eight lanes gives the address of a row.
Action MoveTiles(const Spelling& s) {
  const bool loads = s.opcode() == "ldmatrix";
  return OnWarp([loads,
                 access = Access{s.space(), loads ? Access::Kind::kRead : Access::Kind::kWrite, 16},
                 count = 1 << s.Which({"x1", "x2", "x4"}), transposes = s.Has("trans")](
                    Warp& warp, const Instruction& instruction, Mask lanes) {
           RequireWholeWarp(lanes);
           const Operand* registers = instruction.operands + (loads ? 0 : 1);
           std::byte* rows[kLanes];
           for (int lane = 0; lane < 8 * count; ++lane)
             rows[lane] = Locate(warp, lane, access,
                                 warp.ReadAddress(instruction.operands[loads ? count : 0], lane));
           for (int i = 0; i < count; ++i) {
             Tile tile = loads        ? Tile()
                         : transposes ? Transposed(ReadTile(warp, registers[i]))
                                      : ReadTile(warp, registers[i]);
             for (int row = 0; row < 8; ++row)
               loads ? std::memcpy(&tile[8 * row], rows[8 * i + row], 16)
                     : std::memcpy(rows[8 * i + row], &tile[8 * row], 16);
             if (loads) WriteTile(warp, registers[i], transposes ? Transposed(tile) : tile);
           }
         })
      .Collective();
}

// The operands are the registers and the address, in the order of the move, and then the stride.
Action MoveFragment(const Spelling& s) {
  const Shape shape = ShapeOf(s);
  const Type type = s.type();
  const Fragment fragment = s.Has("a")   ? Fragment::OfFactor(type, shape.m, shape.k)
                            : s.Has("b") ? Fragment::OfFactor(type, shape.n, shape.k)
                                         : Fragment::OfAccumulator(type, shape.m, shape.n);
  const bool is_by_rows = s.Has("row") != s.Has("b");
  const bool loads = s.Has("load");
  // Factors of f16 always take eight registers, and repeat.
  const unsigned count =
      type == Type::kF16 && (s.Has("a") || s.Has("b")) ? 8 : fragment.Registers();
  const unsigned dense_stride =
      is_by_rows != fragment.is_transposed ? fragment.columns : fragment.rows;
  Action action =
      OnWarp([=, space = s.space()](Warp& warp, const Instruction& instruction, Mask lanes) {
        RequireWholeWarp(lanes);
        const Operand* registers = instruction.operands + (loads ? 0 : 1);
        const Operand& given_stride = instruction.operands[count + 1];
        const u64 base = warp.ReadAddress(instruction.operands[loads ? count : 0], 0);
        const u64 stride = given_stride.is_absent ? dense_stride : warp.Read(given_stride, 0);
        const unsigned bits = BitsOf(type);
        const Access access{space, loads ? Access::Kind::kRead : Access::Kind::kWrite,
                            std::max(bits / 8, 1U)};
        // A GPU moves a lane's elements as whole words.
        Locate(warp, 0, {space, access.kind, access.size, std::max(access.size, 4U)}, base);
        fragment.ForEach(
            [&](unsigned place, unsigned lane, unsigned shift, unsigned row, unsigned column) {
              const u64 bit = (is_by_rows ? row * stride + column : column * stride + row) * bits;
              std::byte* at = Locate(warp, static_cast<int>(lane), access, base + bit / 8);
              const Bits held = warp.Read(registers[place], static_cast<int>(lane));
              if (!loads) return StoreAtomically(at, access.size, held >> shift);
              const Bits element = LoadAtomically(at, access.size) >> bit % 8 & LowBits(bits);
              warp.Write(registers[place], static_cast<int>(lane),
                         (held & LowBits(shift)) | element << shift);
            });
        for (unsigned i = fragment.Registers(); i < count; ++i)
          WriteTile(warp, registers[i], ReadTile(warp, registers[i - fragment.Registers()]));
        if (!loads) warp.signs().NoteWrite();
      }).Collective();
  action.vector_lengths = {count};
  return action;
}

}  // namespace

void AddMatrixMoveRows(Rows& rows) {
  rows.Add("ldmatrix sync aligned m8n8 x1 {trans} {$cta} b16", ">b32 []", MoveTiles, {75, 65});
  rows.Add("ldmatrix sync aligned m8n8 x2 {trans} {$cta} b16", ">b32*2 []", MoveTiles, {75, 65});
  rows.Add("ldmatrix sync aligned m8n8 x4 {trans} {$cta} b16", ">b32*4 []", MoveTiles, {75, 65});
  rows.Add("stmatrix sync aligned m8n8 x1 {trans} {$cta} b16", "[] b32", MoveTiles, {90, 78});
  rows.Add("stmatrix sync aligned m8n8 x2 {trans} {$cta} b16", "[] b32*2", MoveTiles, {90, 78});
  rows.Add("stmatrix sync aligned m8n8 x4 {trans} {$cta} b16", "[] b32*4", MoveTiles, {90, 78});
  rows.Add("movmatrix sync aligned m8n8 trans b16", ">b32 b32",
           [](const Spelling&) {
             return OnWarp([](Warp& warp, const Instruction& instruction, Mask lanes) {
                      RequireWholeWarp(lanes);
                      WriteTile(warp, instruction.operands[0],
                                Transposed(ReadTile(warp, instruction.operands[1])));
                    })
                 .Collective();
           },
           {75, 78});

  for (const char* pattern :
       {"wmma load a|b sync aligned $layout $wmma {global|$cta} f16|bf16|s8|u8",
        "wmma load c sync aligned $layout $wmma {global|$cta} f16|f32|s32",
        "wmma load a|b sync aligned $layout m16n16k8 {global|$cta} tf32",
        "wmma load c sync aligned $layout m16n16k8 {global|$cta} f32",
        "wmma load a sync aligned row m8n8k32 {global|$cta} s4|u4",
        "wmma load b sync aligned col m8n8k32 {global|$cta} s4|u4",
        "wmma load a sync aligned row m8n8k128 {global|$cta} b1",
        "wmma load b sync aligned col m8n8k128 {global|$cta} b1",
        "wmma load c sync aligned $layout m8n8k32|m8n8k128 {global|$cta} s32"}) {
    rows.Add(pattern, ">b32*n [] u32?", MoveFragment, {70, 63});
  }
  rows.Add("wmma load a|b|c sync aligned $layout m8n8k4 {global|$cta} f64", ">b64*n [] u32?",
           MoveFragment, {80, 70});
  for (const char* pattern :
       {"wmma store d sync aligned $layout $wmma {global|$cta} f16|f32|s32",
        "wmma store d sync aligned $layout m16n16k8 {global|$cta} f32",
        "wmma store d sync aligned $layout m8n8k32|m8n8k128 {global|$cta} s32"}) {
    rows.Add(pattern, "[] b32*n u32?", MoveFragment, {70, 63});
  }
  rows.Add("wmma store d sync aligned $layout m8n8k4 {global|$cta} f64", "[] b64*n u32?",
           MoveFragment, {80, 70});
}

}  // namespace cuseam::ptx
