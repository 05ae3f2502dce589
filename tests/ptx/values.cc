#include "cuseam/tests/ptx/values.h"

#include <cmath>
#include <cstring>
#include <map>
#include <random>

#include "cuseam/fake_driver/ptx/instructions/formats.h"

namespace cuseam::test {
namespace {

using ptx::Bits;
using ptx::Type;

constexpr unsigned kEdges = 22;

std::array<Bits, kEdges> EdgesOf(Type type) {
  const unsigned width = BitsOf(type);
  const Bits sign = Bits{1} << (width - 1);
  if (!IsFloat(type)) {
    return {0,        1,        2,    7,        8,
            15,       16,       31,   32,       33,
            63,       64,       127,  255,      256,
            0x800000, sign - 1, sign, sign + 1, ptx::LowBits(width / 2),
            ~Bits{1}, ~Bits{0}};
  }
  const auto of = [&](double value) { return ptx::Narrow(value, type); };
  const Bits largest = ptx::Narrow(HUGE_VAL, type, ptx::Rounding::kNearest, true);
  const Bits least_normal = of(2) - of(1);
  return {0,
          sign,
          1,
          sign + 1,
          least_normal - 1,
          least_normal,
          sign + least_normal,
          of(0.5),
          of(1) - 1,
          of(1),
          of(1) + 1,
          of(-1),
          of(1.5),
          of(2.5),
          of(-3.5),
          of(0x1p31),
          largest,
          sign + largest,
          of(HUGE_VAL),
          of(-HUGE_VAL),
          of(NAN),
          ~Bits{0}};
}

// Few bits make ties, and the exponents are near the limits of each narrower format.
Bits RandomValue(Type type, std::mt19937_64& random) {
  const Bits bits = random();
  const Bits choice = random();
  if (choice % 4 == 0) return bits;
  const unsigned kept = 1 + choice / 4 % BitsOf(type);
  if (!IsFloat(type)) return ptx::Extend(bits, kept, choice % 4 == 1);
  constexpr int kExponents[] = {0, 0, 0, 7, 15, 31, 63, 127, -8, -15, -24, -126, -149};
  const int exponent =
      kExponents[choice / 256 % std::size(kExponents)] + static_cast<int>(choice >> 32) % 3;
  const double fraction = 1 + std::ldexp(static_cast<double>(bits >> (64 - std::min(kept, 52U))),
                                         -static_cast<int>(std::min(kept, 52U)));
  return ptx::Narrow(std::ldexp(bits % 2 == 0 ? fraction : -fraction, exponent), type);
}

}  // namespace

const std::vector<Bits>& OperandValues(Type type, unsigned place) {
  static std::map<std::pair<Type, unsigned>, std::vector<Bits>> known;
  std::vector<Bits>& values = known[{type, place}];
  if (!values.empty()) return values;
  const Type element = ElementOf(type);
  const std::array<Bits, kEdges> edges = EdgesOf(element);
  std::mt19937_64 random(100 * BitsOf(type) + place);
  for (unsigned i = 0; i < kOperandCount; ++i) {
    const unsigned edge = place == 0 ? i % kEdges : place == 1 ? i / kEdges : random() % kEdges;
    Bits value = (i < kEdges * kEdges ? edges[edge] : RandomValue(element, random)) &
                 ptx::LowBits(BitsOf(element));
    if (IsPair(type))
      value |= (i % 2 == 0 ? edges[random() % kEdges] : RandomValue(element, random))
               << BitsOf(element);
    values.push_back((type == Type::kPred ? random() : value) & ptx::LowBits(BitsOf(type)));
  }
  return values;
}

std::vector<std::byte> ExactElements(Type type, std::size_t size, unsigned seed) {
  std::mt19937_64 random(seed);
  type = ElementOf(type);
  Bits choices[8] = {};
  for (int i = 0; i < 8 && IsFloat(type); ++i)
    choices[i] = ptx::Narrow(i < 3 ? i - 3 : i - 2, type);
  const std::size_t step = IsFloat(type) ? SizeOf(type) : sizeof(Bits);
  std::vector<std::byte> bytes(size);
  for (std::byte* at = bytes.data(); at < bytes.data() + size; at += step) {
    const Bits value = IsFloat(type) ? choices[random() % 8] : random();
    std::memcpy(at, &value, step);
  }
  return bytes;
}

}  // namespace cuseam::test
