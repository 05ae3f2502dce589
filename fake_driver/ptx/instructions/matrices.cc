#include "cuseam/fake_driver/ptx/instructions/matrices.h"

#include <algorithm>
#include <cstdio>
#include <string>

#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/formats.h"

namespace cuseam::ptx {
namespace {

template <class T, class Convert>
void UnpackWith(Warp& warp, const Operand* registers, const Fragment& fragment, T* to,
                unsigned row_step, unsigned column_step, Convert convert) {
  using Word = std::conditional_t<std::is_same_v<T, double>, u64, u32>;
  if (fragment.is_transposed) std::swap(row_step, column_step);
  const std::size_t across = std::size_t{fragment.run} * column_step;
  fragment.ForEachOfFirstLane([&](unsigned place, unsigned shift, unsigned top, unsigned left) {
    const Word* words = warp.Storage<Word>(registers[place]);
    T values[kLanes];
    CUSEAM_FOR_ALL_LANES(lane) values[lane] = convert(words[lane] >> shift);
    T* row = to + top * row_step + left * column_step;
    for (int first = 0; first < kLanes; first += 4, row += row_step) {
      for (int i = 0; i < 4; ++i) row[i * across] = values[first + i];
    }
  });
}

void PackF32(Warp& warp, const Operand* registers, const Fragment& fragment, const float* from,
             std::size_t row_step) {
  fragment.ForEachOfFirstLane([&](unsigned place, unsigned, unsigned top, unsigned left) {
    float values[kLanes];
    const float* row = from + top * row_step + left;
    for (int first = 0; first < kLanes; first += 4, row += row_step) {
      for (int i = 0; i < 4; ++i) values[first + i] = row[i * fragment.run];
    }
    u32* words = warp.Storage<u32>(registers[place]);
    CUSEAM_FOR_ALL_LANES(lane) words[lane] = ToBits(Canonical(values[lane]));
  });
}

}  // namespace

Shape ShapeOf(const Spelling& spelling) {
  Shape shape;
  for (const std::string_view word : spelling.words()) {
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the widths bound them.
    if (std::sscanf(std::string(word).c_str(), "m%3un%3uk%3u", &shape.m, &shape.n, &shape.k) == 3)
      return shape;
  }
  return {};
}

Fragment Fragment::OfFactor(Type type, unsigned rows, unsigned k) {
  return {type, rows, k, BitsOf(type) >= 32 ? 1 : 32 / BitsOf(type)};
}

// A wide, flat one is the transpose of a tall one.
Fragment Fragment::OfAccumulator(Type type, unsigned m, unsigned n) {
  return m == 8 && n == 32 ? Fragment{type, n, m, 2, true} : Fragment{type, m, n, 2};
}

// Each n is a multiple of 8. The ISA leaves the order and the rounding of the sums open, except in
// double precision, where they are fused and in order.
template <class T>
void MultiplyAccumulate(const T* a, const T* b, T* d, Shape shape) {
  constexpr unsigned kWidth = 8;
  for (unsigned row = 0; row < shape.m; row += 4) {
    for (unsigned left = 0; left < shape.n; left += kWidth) {
      T sums[4][kWidth];
      for (unsigned i = 0; i < 4; ++i) std::copy_n(d + (row + i) * shape.n + left, kWidth, sums[i]);
      for (unsigned k = 0; k < shape.k; ++k) {
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; ++i) {
          const T factor = a[(row + i) * shape.k + k];
          const T* across = b + k * shape.n + left;
          for (unsigned j = 0; j < kWidth; ++j) {
            if constexpr (std::is_same_v<T, double>) {
              sums[i][j] = std::fma(factor, across[j], sums[i][j]);
            } else {
              sums[i][j] += factor * across[j];
            }
          }
        }
      }
      for (unsigned i = 0; i < 4; ++i) std::copy_n(sums[i], kWidth, d + (row + i) * shape.n + left);
    }
  }
}

template <class T>
T ElementValue(Bits bits, Type type) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(Extend(bits, type));
  } else {
    return static_cast<T>(Widen(bits & LowBits(BitsOf(type)), type));
  }
}

template <class T>
void Unpack(Warp& warp, const Operand* registers, const Fragment& fragment, T* to,
            unsigned row_step, unsigned column_step) {
  const auto with = [&](auto convert) {
    UnpackWith(warp, registers, fragment, to, row_step, column_step, convert);
  };
  if constexpr (std::is_same_v<T, float>) {
    if (fragment.type == Type::kF32) return with([](u32 bits) { return FromBits<float>(bits); });
    if (fragment.type == Type::kTf32)
      return with([](u32 bits) { return FromBits<float>(bits & ~u32{0x1fff}); });
    if (fragment.type == Type::kF16) return with([](u32 bits) { return WidenF16(bits); });
    if (fragment.type == Type::kBf16) return with([](u32 bits) { return WidenBf16(bits); });
  }
  with([&](Bits bits) { return ElementValue<T>(bits, fragment.type); });
}

template <class T>
void PackResult(Warp& warp, const Operand* registers, const Fragment& fragment, const T* from,
                unsigned row_step, bool saturates) {
  if constexpr (std::is_same_v<T, float>) {
    if (fragment.type == Type::kF32 && !fragment.is_transposed)
      return PackF32(warp, registers, fragment, from, row_step);
  }
  fragment.ForEach(
      [&](unsigned place, unsigned lane, unsigned shift, unsigned row, unsigned column) {
        const T value = from[row * row_step + column];
        if constexpr (std::is_same_v<T, double>) {
          warp.Storage<u64>(registers[place])[lane] = ToBits(value);
        } else if constexpr (std::is_integral_v<T>) {
          warp.Storage<u32>(registers[place])[lane] =
              saturates ? std::clamp<T>(value, INT32_MIN, INT32_MAX) : value;
        } else {
          u32& word = warp.Storage<u32>(registers[place])[lane];
          word = fragment.type == Type::kF32 ? ToBits(Canonical(value))
                 : shift == 0                ? NearestF16(value)
                                             : word | NearestF16(value) << shift;
        }
      });
}

void RequireWholeWarp(Mask lanes) {
  if (lanes != kAllLanes)
    Fault(FirstLane(lanes), CUDA_ERROR_ILLEGAL_INSTRUCTION,
          "a matrix instruction ran with fewer than 32 threads");
}

#define CUSEAM_INSTANTIATE(T)                                                           \
  template void MultiplyAccumulate(const T*, const T*, T*, Shape);                      \
  template T ElementValue(Bits, Type);                                                  \
  template void Unpack(Warp&, const Operand*, const Fragment&, T*, unsigned, unsigned); \
  template void PackResult(Warp&, const Operand*, const Fragment&, const T*, unsigned, bool);
CUSEAM_INSTANTIATE(float)
CUSEAM_INSTANTIATE(double)
CUSEAM_INSTANTIATE(std::int64_t)
#undef CUSEAM_INSTANTIATE

}  // namespace cuseam::ptx
