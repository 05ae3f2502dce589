// `mma` and `wmma.mma`: products of matrices in the registers of one warp.

#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/matrices.h"

namespace cuseam::ptx {
namespace {

struct Product {
  Shape shape;
  Fragment d, a, b, c;
  unsigned a_registers;
  unsigned b_registers;
  bool saturates;
  bool xors;  // Of single bits, which are otherwise multiplied.
};

void MultiplyByXor(const s64* a, const s64* b, s64* d, const Shape& shape) {
  for (unsigned i = 0; i < shape.m * shape.n; ++i) {
    for (unsigned k = 0; k < shape.k; ++k)
      d[i] += a[i / shape.n * shape.k + k] ^ b[k * shape.n + i % shape.n];
  }
}

template <class T>
void RunProduct(const Product& product, Warp& warp, const Operand* operands) {
  constexpr std::size_t kLargestFactor = std::is_integral_v<T> ? 16 * 256 : 32 * 16;
  T a[kLargestFactor];
  T b[kLargestFactor];
  T d[16 * 16];
  const auto& [m, n, k] = product.shape;
  const Operand* const of_a = operands + product.d.Registers();
  Unpack(warp, of_a, product.a, a, k, 1);
  Unpack(warp, of_a + product.a_registers, product.b, b, 1, n);
  Unpack(warp, of_a + product.a_registers + product.b_registers, product.c, d, n, 1);
  if constexpr (std::is_integral_v<T>) {
    product.xors ? MultiplyByXor(a, b, d, product.shape)
                 : MultiplyAccumulate(a, b, d, product.shape);
  } else {
    MultiplyAccumulate(a, b, d, product.shape);
  }
  PackResult(warp, operands, product.d, d, n, product.saturates);
}

Action MultiplyInWarp(const Spelling& s) {
  const Shape shape = ShapeOf(s);
  const bool names_only_accumulators = s.type(2) == Type::kNone;  // Then the factors are f16.
  const Fragment a =
      Fragment::OfFactor(names_only_accumulators ? Type::kF16 : s.type(1), shape.m, shape.k);
  const Fragment b =
      Fragment::OfFactor(names_only_accumulators ? Type::kF16 : s.type(2), shape.n, shape.k);
  const Product product{
      shape,
      Fragment::OfAccumulator(s.type(0), shape.m, shape.n),
      a,
      b,
      Fragment::OfAccumulator(s.type(names_only_accumulators ? 1 : 3), shape.m, shape.n),
      names_only_accumulators ? 8 : a.Registers(),
      names_only_accumulators ? 8 : b.Registers(),
      s.Has("satfinite"),
      s.Has("xor")};
  const auto run = IsInteger(s.type()) ? RunProduct<s64>
                   : IsWide(s.type())  ? RunProduct<double>
                                       : RunProduct<float>;
  Action action =
      WithRounding(s.rounding(),
                   OnWarp([product, run](Warp& warp, const Instruction& instruction, Mask lanes) {
                     RequireWholeWarp(lanes);
                     run(product, warp, instruction.operands);
                   }))
          .Collective();
  action.vector_lengths = {product.d.Registers(), product.a_registers, product.b_registers,
                           product.c.Registers()};
  return action;
}

}  // namespace

void AddMmaRows(Rows& rows) {
  constexpr const char* kWords = ">b32*n b32*n b32*n b32*n";
  constexpr const char* kDoubles = ">f64*n f64*n f64*n f64*n";
  rows.Add("mma sync aligned m16n8k8 row col f16 f16 f16 f16", kWords, MultiplyInWarp, {75, 65});
  rows.Add("mma sync aligned m16n8k8 row col f32 f16 f16 f32", kWords, MultiplyInWarp, {75, 65});
  rows.Add("mma sync aligned m16n8k16 row col f16 f16 f16 f16", kWords, MultiplyInWarp, {80, 70});
  rows.Add("mma sync aligned m16n8k16 row col f32 f16 f16 f32", kWords, MultiplyInWarp, {80, 70});
  rows.Add("mma sync aligned m16n8k8|m16n8k16 row col f32 bf16 bf16 f32", kWords, MultiplyInWarp);
  rows.Add("mma sync aligned m16n8k4|m16n8k8 row col f32 tf32 tf32 f32", kWords, MultiplyInWarp);
  rows.Add("mma sync aligned m16n8k16|m16n8k32 row col f32 e4m3|e5m2 e4m3|e5m2 f32", kWords,
           MultiplyInWarp, {89, 84});
  rows.Add("mma sync aligned m16n8k16|m16n8k32 row col f16 e4m3|e5m2 e4m3|e5m2 f16", kWords,
           MultiplyInWarp, {89, 87});
  rows.Add("mma sync aligned m8n8k4 row col {$round} f64 f64 f64 f64", kDoubles, MultiplyInWarp,
           {80, 70});
  rows.Add("mma sync aligned m16n8k4|m16n8k8|m16n8k16 row col {$round} f64 f64 f64 f64", kDoubles,
           MultiplyInWarp, {90, 78});
  rows.Add("mma sync aligned m8n8k16 row col {satfinite} s32 u8|s8 u8|s8 s32", kWords,
           MultiplyInWarp, {75, 65});
  rows.Add("mma sync aligned m8n8k32 row col {satfinite} s32 u4|s4 u4|s4 s32", kWords,
           MultiplyInWarp, {75, 65});
  rows.Add("mma sync aligned m16n8k16|m16n8k32 row col {satfinite} s32 u8|s8 u8|s8 s32", kWords,
           MultiplyInWarp, {80, 70});
  rows.Add("mma sync aligned m16n8k32|m16n8k64 row col {satfinite} s32 u4|s4 u4|s4 s32", kWords,
           MultiplyInWarp, {80, 70});
  rows.Add("mma sync aligned m8n8k128|m16n8k128|m16n8k256 row col s32 b1 b1 s32 xor|and popc",
           kWords, MultiplyInWarp, {75, 70});

  rows.Add("wmma mma sync aligned $layout $layout $wmma f16|f32 f16|f32", kWords, MultiplyInWarp,
           {70, 63});
  rows.Add("wmma mma sync aligned $layout $layout $wmma f32 bf16 bf16 f32", kWords, MultiplyInWarp);
  rows.Add("wmma mma sync aligned $layout $layout m16n16k8 f32 tf32 tf32 f32", kWords,
           MultiplyInWarp);
  rows.Add("wmma mma sync aligned $layout $layout $wmma s32 s8 s8 s32 {satfinite}", kWords,
           MultiplyInWarp, {72, 63});
  rows.Add("wmma mma sync aligned $layout $layout $wmma s32 u8 u8 s32 {satfinite}", kWords,
           MultiplyInWarp, {72, 63});
  rows.Add("wmma mma sync aligned row col m8n8k32 s32 s4 s4 s32 {satfinite}", kWords,
           MultiplyInWarp, {75, 63});
  rows.Add("wmma mma sync aligned row col m8n8k32 s32 u4 u4 s32 {satfinite}", kWords,
           MultiplyInWarp, {75, 63});
  rows.Add("wmma mma xor|and popc sync aligned row col m8n8k128 s32 b1 b1 s32", kWords,
           MultiplyInWarp, {75, 63});
  rows.Add("wmma mma sync aligned $layout $layout m8n8k4 {$round} f64 f64 f64 f64", kDoubles,
           MultiplyInWarp, {80, 70});
}

}  // namespace cuseam::ptx
