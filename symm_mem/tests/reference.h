// What collectives must give. It shares nothing with the kernels.
#ifndef CUSEAM_SYMM_MEM_TESTS_REFERENCE_H_
#define CUSEAM_SYMM_MEM_TESTS_REFERENCE_H_

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "cuseam/symm_mem/collectives.h"

namespace cuseam::test {

using Bytes = std::vector<unsigned char>;

struct Format {
  DataType type;
  std::size_t size;
  int precision;  // 0 for an integer.

  double Round(double value) const {
    if (precision == 0 || value == 0) return std::trunc(value);
    const int shift = precision - 1 - std::ilogb(value);
    return std::ldexp(std::nearbyint(std::ldexp(static_cast<float>(value), shift)), -shift);
  }

  std::uint64_t BitsOf(double value) const {
    if (precision == 0) return static_cast<std::int64_t>(value);
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    if (type == DataType::kFloat16 && value != 0)
      return (bits >> 16 & 0x8000) | (((bits & 0x7fffffff) >> 13) - (112 << 10));
    return type == DataType::kBFloat16 ? bits >> 16 : bits;
  }

  Bytes Encode(const std::vector<double>& values) const {
    Bytes bytes;
    for (const double value : values) {
      const std::uint64_t bits = BitsOf(Round(value));
      for (std::size_t i = 0; i < size; ++i) bytes.push_back(bits >> 8 * i);
    }
    return bytes;
  }

  // Floats are multiples of 1/64 below 512, so that fp32 sums are exact in any order, and narrow
  // ones are not. Integers are too wide for a float, or for half their own bits.
  std::vector<double> Input(int rank, std::size_t count) const {
    const double unit = precision != 0 ? 1.0 / 64 : size == 4 ? 4099 : 4'294'967'311;
    std::minstd_rand random(1000 * count + rank + 1);
    std::vector<double> values(count);
    for (double& value : values) value = Round((static_cast<int>(random() % 65536) - 32768) * unit);
    return values;
  }

  Bytes Combined(ReduceOp op, int ranks, std::size_t count) const {
    const auto combine = [&](double one, double other) {
      if (op == ReduceOp::kMax) return std::max(one, other);
      return op == ReduceOp::kMin ? std::min(one, other) : one + other;
    };
    std::vector<double> result = Input(0, count);
    for (int rank = 1; rank < ranks; ++rank)
      std::ranges::transform(result, Input(rank, count), result.begin(), combine);
    for (double& value : result) value /= op == ReduceOp::kAverage ? ranks : 1;
    return Encode(result);
  }
};

inline constexpr Format kFormats[] = {{DataType::kFloat32, 4, 24},
                                      {DataType::kBFloat16, 2, 8},
                                      {DataType::kFloat16, 2, 11},
                                      {DataType::kInt32, 4, 0},
                                      {DataType::kInt64, 8, 0}};

}  // namespace cuseam::test

#endif  // CUSEAM_SYMM_MEM_TESTS_REFERENCE_H_
