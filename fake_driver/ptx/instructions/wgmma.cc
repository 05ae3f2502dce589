// `wgmma`: products by four warps, with B in shared memory. Each warp has 16 rows of A and of D to
// itself, so it works alone, and at once.

#include <cstring>

#include "cuseam/fake_driver/ptx/execution/access.h"
#include "cuseam/fake_driver/ptx/execution/block.h"
#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/bulk_copy.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/formats.h"
#include "cuseam/fake_driver/ptx/instructions/matrices.h"

namespace cuseam::ptx {
namespace {

constexpr unsigned kRowsOfAWarp = 16;
constexpr unsigned kBytesAlongK = 32;
constexpr unsigned kWidestProduct = 256;

// A factor in shared memory, as a descriptor gives it.
class SharedFactor {
 public:
  SharedFactor(Warp& warp, Bits descriptor, Type type, bool is_transposed)
      : warp_(warp),
        type_(type),
        is_transposed_(is_transposed),
        start_(Field(descriptor, 0)),
        leading_(Field(descriptor, 16)),
        stride_(Field(descriptor, 32)),
        phase_((descriptor >> 49 & 7) << 7),
        span_(descriptor >> 62 == 0 ? 16 : 256 >> (descriptor >> 62)) {}

  // Puts the element at (first + row, k) at `row * row_step + k * k_step`.
  template <class T>
  void Read(unsigned first, unsigned rows, T* to, unsigned row_step, unsigned k_step) const {
    const unsigned per_chunk = 128 / BitsOf(type_);
    if (!is_transposed_) {
      for (unsigned row = 0; row < rows; ++row) {
        const u64 address = (first + row) % 8 * span_ + (first + row) / 8 * stride_;
        ReadChunk(address, to + row * row_step, k_step);
        ReadChunk(address + (span_ == 16 ? leading_ : 16), to + row * row_step + per_chunk * k_step,
                  k_step);
      }
      return;
    }
    // Without a swizzle, the two offsets exchange their roles.
    const auto [across, along] =
        span_ == 16 ? std::pair(stride_, leading_) : std::pair(leading_, stride_);
    for (unsigned k = 0; k < 2 * per_chunk; ++k) {
      for (unsigned row = 0; row < rows; row += per_chunk) {
        const unsigned byte = (first + row) * SizeOf(type_);
        ReadChunk(byte % span_ + byte / span_ * across + k % 8 * span_ + k / 8 * along,
                  to + row * row_step + k * k_step, row_step);
      }
    }
  }

 private:
  static u64 Field(Bits descriptor, unsigned shift) { return (descriptor >> shift & 0x3fff) << 4; }

  // Sixteen bytes.
  template <class T>
  void ReadChunk(u64 offset, T* to, unsigned step) const {
    const u64 address = Swizzle(start_ + offset - phase_, span_) + phase_;
    u16 halves[8];
    std::memcpy(halves, Locate(warp_, 0, {Space::kShared, Access::Kind::kRead, 16}, address),
                sizeof halves);
    if (type_ == Type::kF16 || type_ == Type::kBf16) {
      float values[8];
      for (int i = 0; i < 8; ++i)
        values[i] = type_ == Type::kF16 ? WidenF16(halves[i]) : WidenBf16(halves[i]);
      for (int i = 0; i < 8; ++i) to[i * step] = static_cast<T>(values[i]);
      return;
    }
    const auto words = std::bit_cast<std::array<u32, 4>>(halves);
    for (unsigned bit = 0, i = 0; bit < 128; bit += BitsOf(type_), ++i)
      to[i * step] = ElementValue<T>(words[bit / 32] >> bit % 32, type_);
  }

  Warp& warp_;
  Type type_;
  bool is_transposed_;
  u64 start_;
  u64 leading_;
  u64 stride_;
  u64 phase_;  // Of a swizzle that does not start at a multiple of its period.
  unsigned span_;
};

struct GroupProduct {
  Shape shape;  // Of one warp's part.
  Fragment d;
  Fragment a;
  Type b_type;
  bool saturates;
};

// The operands are D, A or its descriptor, B's descriptor, whether D counts, and then those of the
// signs of A and B and of whether they are transposed that the types have.
template <class T>
void RunGroupProduct(const GroupProduct& product, Warp& warp, const Instruction& instruction) {
  const auto& [m, n, k] = product.shape;
  const Operand* const of_a = instruction.operands + product.d.Registers();
  const bool is_a_shared = IsWide(of_a->type);
  const Operand* next = of_a + (is_a_shared ? 1 : product.a.Registers());
  const Operand* const end = instruction.operands + instruction.operand_count;
  const auto take = [&](Bits otherwise) { return next != end ? warp.Read(*next++, 0) : otherwise; };
  const Bits b_descriptor = take(0);
  const bool accumulates = take(0) != 0;
  const Bits a_sign = take(1);
  const bool negates = a_sign != take(1);
  const bool is_a_transposed = is_a_shared && take(0) != 0;
  const bool is_b_transposed = take(0) != 0;

  const auto all = std::make_unique_for_overwrite<T[]>(m * k + k * n + m * n);
  T* const a = all.get();
  T* const b = a + m * k;
  T* const d = b + k * n;
  if (is_a_shared) {
    SharedFactor(warp, warp.Read(*of_a, 0), product.a.type, is_a_transposed)
        .Read(warp.index() % 4 * m, m, a, k, 1);
  } else {
    Unpack(warp, of_a, product.a, a, k, 1);
  }
  SharedFactor(warp, b_descriptor, product.b_type, is_b_transposed).Read(0, n, b, 1, n);
  if (negates) std::transform(a, a + m * k, a, std::negate<>());
  accumulates ? Unpack(warp, instruction.operands, product.d, d, n, 1)
              : void(std::fill_n(d, m * n, T{0}));
  MultiplyAccumulate(a, b, d, product.shape);
  PackResult(warp, instruction.operands, product.d, d, n, product.saturates);
}

Action MultiplyInGroup(const Spelling& s) {
  Shape shape = ShapeOf(s);
  const unsigned granule = IsInteger(s.type()) && shape.n > 32 ? 16 : 8;
  if (shape.n == 0 || shape.n > kWidestProduct || shape.n % granule != 0) return {};
  shape = {kRowsOfAWarp, shape.n, 8 * kBytesAlongK / BitsOf(s.type(1))};
  const GroupProduct product{shape, Fragment::OfAccumulator(s.type(), shape.m, shape.n),
                             Fragment::OfFactor(s.type(1), shape.m, shape.k), s.type(2),
                             s.Has("satfinite")};
  Action action =
      OnWarp([product, run = IsInteger(s.type()) ? RunGroupProduct<s64> : RunGroupProduct<float>](
                 Warp& warp, const Instruction& instruction, Mask lanes) {
        RequireWholeWarp(lanes);
        run(product, warp, instruction);
      }).Collective();
  action.vector_lengths = {product.d.Registers()};
  action.reads_results = true;
  return action;
}

}  // namespace

void AddWgmmaRows(Rows& rows) {
  constexpr Dialect kNeeds{90, 80, true};
  const auto add = [&](const char* pattern, const char* with_shared_a,
                       const char* with_a_in_registers) {
    rows.Add(pattern, with_shared_a, MultiplyInGroup, kNeeds);
    rows.Add(pattern, with_a_in_registers, MultiplyInGroup, kNeeds);
  };
  for (const char* pattern : {"wgmma mma_async sync aligned m64n#k16 f16|f32 f16 f16",
                              "wgmma mma_async sync aligned m64n#k16 f32 bf16 bf16"})
    add(pattern, ">b32*n b64 b64 pred s32# s32# u32# u32#", ">b32*n b32*4 b64 pred s32# s32# u32#");
  for (const char* pattern : {"wgmma mma_async sync aligned m64n#k8 f32 tf32 tf32",
                              "wgmma mma_async sync aligned m64n#k32 f16|f32 e4m3|e5m2 e4m3|e5m2"})
    add(pattern, ">b32*n b64 b64 pred s32# s32#", ">b32*n b32*4 b64 pred s32# s32#");
  for (const char* pattern : {"wgmma mma_async sync aligned m64n#k32 {satfinite} s32 s8|u8 s8|u8",
                              "wgmma mma_async sync aligned m64n#k256 s32 b1 b1 and popc"})
    add(pattern, ">b32*n b64 b64 pred", ">b32*n b32*4 b64 pred");
  rows.Add("wgmma fence|commit_group sync aligned", "", Nothing, kNeeds);
  rows.Add("wgmma wait_group sync aligned", "u32#", Nothing, kNeeds);
}

}  // namespace cuseam::ptx
