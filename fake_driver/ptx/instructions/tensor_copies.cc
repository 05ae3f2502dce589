// Copies of a box of a tensor, and the editing of tensor maps.

#include <algorithm>
#include <cstring>

#include "cuseam/fake_driver/ptx/execution/access.h"
#include "cuseam/fake_driver/ptx/execution/block.h"
#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/bulk_copy.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/formats.h"
#include "cuseam/fake_driver/ptx/instructions/mbarrier.h"
#include "cuseam/fake_driver/ptx/tensor_map.h"

namespace cuseam::ptx {
namespace {

constexpr u32 kTensorMapSize = 128;

// One copy's box. In shared memory its rows are end to end, and then swizzled.
class Box {
 public:
  // `operands` are the map's address and the coordinates.
  Box(Warp& warp, int lane, const Operand* operands, unsigned rank) : warp_(warp), lane_(lane) {
    std::memcpy(&map_,
                Locate(warp, lane, {Space::kGeneric, Access::Kind::kRead, kTensorMapSize, 64},
                       warp.ReadAddress(operands[0], lane)),
                sizeof map_);
    Require(map_.last_dimension + 1U == rank && map_.element <= TensorMap::Element::kTf32Flushed &&
                map_.swizzle <= 3,
            "is not a valid one of the copy's rank");
    if (map_.interleave != 0)
      Fault(lane, CUDA_ERROR_NOT_SUPPORTED, "an interleaved tensor map is not implemented");
    using enum Type;
    type_ = std::array{kU8,  kU16, kU32, kS32,  kU64,  kS64, kF16,
                       kF32, kF32, kF64, kBf16, kTf32, kTf32}[static_cast<int>(map_.element)];
    for (unsigned i = 0; i < rank; ++i) {
      Require(map_.box[i] > 0 && map_.box[i] <= 256 && map_.steps[i] > 0,
              "has a box of no valid size");
      corner_[i] = static_cast<s64>(warp.Read(operands[1 + i], lane));
      counts_[i] = (map_.box[i] - 1) / StepOf(i) + 1;
      if (i > 0) rows_ *= counts_[i];
    }
    row_size_ = counts_[0] * SizeOf(type_);
    pitch_ = map_.swizzle != 0 ? SwizzleSpan() : row_size_;
    Require(
        row_size_ % 16 == 0 && row_size_ <= pitch_ && rows_ * pitch_ <= warp.block().shared_size(),
        "has a box that does not suit shared memory");
    Require(corner_[0] * SizeOf(type_) % 16 == 0,
            "is used from a column that is not at a multiple of 16 bytes");
  }

  u32 size() const { return rows_ * row_size_; }
  Type type() const { return type_ == Type::kTf32 ? Type::kF32 : type_; }

  void Load(u64 shared) const {
    std::byte* const base = LocateShared(shared, Access::Kind::kWrite);
    std::vector<std::byte> row(row_size_);
    for (u64 i = 0; i < rows_; ++i) {
      Fill(row);
      const auto [address, first, size] = PartInTensor(i);
      ReadGlobal(warp_, lane_, address, std::span(row).subspan(first, size), SizeOf(type_));
      if (type_ == Type::kTf32) RoundToTf32(std::span(row).subspan(first, size));
      for (u64 at = 0; at < row_size_; at += 16)
        std::memcpy(base + Place(shared, i, at), &row[at], 16);
    }
  }

  void Store(u64 shared, const std::optional<Reduction>& reduction) const {
    Require(std::ranges::min(corner_) >= 0, "is stored to at a negative coordinate");
    const std::byte* const base = LocateShared(shared, Access::Kind::kRead);
    std::vector<std::byte> row(row_size_);
    for (u64 i = 0; i < rows_; ++i) {
      for (u64 at = 0; at < row_size_; at += 16)
        std::memcpy(&row[at], base + Place(shared, i, at), 16);
      const auto [address, first, size] = PartInTensor(i);
      WriteBytes(warp_, lane_, Space::kGlobal, address, std::span(row).subspan(first, size),
                 SizeOf(type_), reduction);
    }
  }

 private:
  struct Part {
    u64 address = 0;
    u64 first = 0;  // Byte of the row.
    u64 size = 0;
  };

  void Require(bool holds, const char* what) const {
    if (!holds) Fault(lane_, CUDA_ERROR_ILLEGAL_INSTRUCTION, std::string("the tensor map ") + what);
  }

  unsigned SwizzleSpan() const { return 16U << map_.swizzle; }
  unsigned StepOf(unsigned dimension) const { return dimension == 0 ? 1 : map_.steps[dimension]; }

  std::byte* LocateShared(u64 address, Access::Kind kind) const {
    return Locate(warp_, lane_, {Space::kCluster, kind, static_cast<u32>(rows_ * pitch_), 128},
                  address);
  }

  u64 Place(u64 shared, u64 row, u64 offset) const {
    return Swizzle(shared + row * pitch_ + offset, SwizzleSpan()) - shared;
  }

  // What of a row of the box is inside the tensor.
  Part PartInTensor(u64 row) const {
    u64 address = map_.address;
    for (unsigned i = 1; i <= map_.last_dimension; ++i) {
      const s64 index = corner_[i] + static_cast<s64>(row % counts_[i] * StepOf(i));
      if (index < 0 || index > map_.last_indices[i]) return {};
      address += index * map_.strides[i - 1];
      row /= counts_[i];
    }
    const s64 first = std::max<s64>(corner_[0], 0);
    const s64 end = std::min<s64>(corner_[0] + counts_[0], s64{map_.last_indices[0]} + 1);
    if (first >= end) return {};
    const u64 size = SizeOf(type_);
    return {address + first * size, (first - corner_[0]) * size, (end - first) * size};
  }

  // The NaN is the same in each half of every type.
  void Fill(std::span<std::byte> row) const {
    const u16 filler = map_.fills_with_nan != 0 ? 0x7ff7 : 0;
    for (std::size_t at = 0; at < row.size(); at += sizeof filler)
      std::memcpy(&row[at], &filler, sizeof filler);
  }

  static void RoundToTf32(std::span<std::byte> bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += 4)
      StoreAtomically(&bytes[at], 4,
                      Narrow(Widen(LoadAtomically(&bytes[at], 4), Type::kF32), Type::kTf32));
  }

  Warp& warp_;
  int lane_;
  TensorMap map_{};
  Type type_ = Type::kNone;
  s64 corner_[TensorMap::kMostDimensions] = {};
  u32 counts_[TensorMap::kMostDimensions] = {};
  u64 rows_ = 1;
  u64 row_size_ = 0;
  u64 pitch_ = 0;
};

unsigned RankOf(const Spelling& s) { return 1 + s.Which({"1d", "2d", "3d", "4d", "5d"}); }

// The operands are the destination, the map and its coordinates, the mbarrier and the mask.
Action LoadTensor(const Spelling& s) {
  return OnEachLane([rank = RankOf(s)](Warp& warp, const Operand* operands, int lane) {
    const Box box(warp, lane, operands + 1, rank);
    const u64 to = warp.ReadAddress(operands[0], lane);
    const u64 barrier = warp.ReadAddress(operands[2 + rank], lane);
    for (const int block : LanesOf(RanksOf(warp, lane, operands[3 + rank], to))) {
      box.Load(InBlockOfRank(to, block));
      Mbarrier(warp, lane, Space::kCluster, InBlockOfRank(barrier, block))
          .ExpectBytes(-s64{box.size()});
    }
  });
}

Action StoreTensor(const Spelling& s) {
  return OnEachLane(
      [rank = RankOf(s), reduces = s.Has("reduce"), operation = Reduction::OperationIn(s)](
          Warp& warp, const Operand* operands, int lane) {
        const Box box(warp, lane, operands, rank);
        box.Store(InBlockOfRank(warp.ReadAddress(operands[1 + rank], lane),
                                warp.block().place().RankInCluster()),
                  reduces ? std::optional(Reduction(operation, box.type())) : std::nullopt);
      });
}

// The operands are the map, the dimension if the field has one, and the value.
Action ReplaceField(const Spelling& s) {
  const int field =
      s.Which({"box_dim", "global_dim", "global_stride", "element_stride", "global_address", "rank",
               "elemtype", "interleave_layout", "swizzle_mode", "fill_mode"});
  return OnEachLane([field, space = s.space()](Warp& warp, const Operand* operands, int lane) {
    std::byte* at = Locate(warp, lane, {space, Access::Kind::kWrite, kTensorMapSize},
                           warp.ReadAddress(operands[0], lane));
    const Bits i = field < 4 ? warp.Read(operands[1], lane) : 0;
    const Bits value = warp.Read(operands[field < 4 ? 2 : 1], lane);
    if (i >= TensorMap::kMostDimensions)
      Fault(lane, CUDA_ERROR_ILLEGAL_INSTRUCTION,
            "a tensor map has no dimension " + std::to_string(i));
    TensorMap map{};
    std::memcpy(&map, at, sizeof map);
    switch (field) {
      case 0:
        map.box[i] = value;
        break;
      case 1:
        map.last_indices[i] = value - 1;
        break;
      case 2:
        map.strides[i] = value;
        break;
      case 3:
        map.steps[i] = value;
        break;
      case 4:
        map.address = value;
        break;
      case 5:
        map.last_dimension = value;
        break;
      case 6:
        map.element = static_cast<TensorMap::Element>(value);
        break;
      case 7:
        map.interleave = value;
        break;
      case 8:
        map.swizzle = value;
        break;
      default:
        map.fills_with_nan = value;
    }
    std::memcpy(at, &map, sizeof map);
  });
}

Action PublishTensorMap(const Spelling& /*spelling*/) {
  return OnWarp([](Warp& warp, const Instruction& instruction, Mask lanes) {
           const int lane = FirstLane(lanes);
           const std::byte* from =
               Locate(warp, lane, {Space::kShared, Access::Kind::kRead, kTensorMapSize},
                      warp.ReadAddress(instruction.operands[1], lane));
           WriteBytes(warp, lane, Space::kGlobal, warp.ReadAddress(instruction.operands[0], lane),
                      {from, kTensorMapSize}, kTensorMapSize, std::nullopt);
         })
      .Collective();
}

}  // namespace

void AddTensorCopyRows(Rows& rows) {
  constexpr Dialect kBulk{90, 80};
  constexpr const char* kLoaded = "[] [t] [] b16?multicast::cluster b64?L2::cache_hint";
  rows.Add(
      "cp async bulk tensor $rank shared::cluster global {tile} mbarrier::complete_tx::bytes "
      "{multicast::cluster} {L2::cache_hint}",
      kLoaded, LoadTensor, kBulk);
  rows.Add(
      "cp async bulk tensor $rank shared::cta global {tile} mbarrier::complete_tx::bytes "
      "{L2::cache_hint}",
      kLoaded, LoadTensor, {90, 86});
  rows.Add("cp async bulk tensor $rank global shared::cta {tile} bulk_group {L2::cache_hint}",
           "[t] [] b64?L2::cache_hint", StoreTensor, kBulk);
  rows.Add(
      "cp reduce async bulk tensor $rank global shared::cta $reduce {tile} bulk_group "
      "{L2::cache_hint}",
      "[t] [] b64?L2::cache_hint", StoreTensor, kBulk);
  rows.Add("cp async bulk prefetch tensor $rank L2 global {tile} {L2::cache_hint}",
           "[t] b64?L2::cache_hint", Nothing, kBulk);

  constexpr Dialect kEditing{90, 83, true};
  rows.Add("tensormap replace tile global_address {global|shared::cta} b1024 b64", "[] 0",
           ReplaceField, kEditing);
  rows.Add("tensormap replace tile rank {global|shared::cta} b1024 b32", "[] 0", ReplaceField,
           kEditing);
  rows.Add(
      "tensormap replace tile box_dim|global_dim|element_stride {global|shared::cta} b1024 b32",
      "[] u32# 0", ReplaceField, kEditing);
  rows.Add("tensormap replace tile global_stride {global|shared::cta} b1024 b64", "[] u32# 0",
           ReplaceField, kEditing);
  rows.Add(
      "tensormap replace tile elemtype|interleave_layout|swizzle_mode|fill_mode "
      "{global|shared::cta} b1024 b32",
      "[] 0#", ReplaceField, kEditing);
  rows.Add(
      "tensormap cp_fenceproxy global shared::cta tensormap::generic release $scope sync aligned",
      "[] [] u32#", PublishTensorMap, {90, 83});
}

}  // namespace cuseam::ptx
