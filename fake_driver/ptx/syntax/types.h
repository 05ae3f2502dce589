// PTX's types and state spaces.
#ifndef CUSEAM_FAKE_DRIVER_PTX_SYNTAX_TYPES_H_
#define CUSEAM_FAKE_DRIVER_PTX_SYNTAX_TYPES_H_

#include <cstdint>
#include <optional>
#include <string_view>

namespace cuseam::ptx {

// A value of any type, in the low bits.
using Bits = std::uint64_t;

// clang-format off
enum class Type : std::uint8_t {
  kNone, kPred,
  kB1, kB8, kB16, kB32, kB64, kB128,
  kU2, kU4, kU8, kU16, kU32, kU64, kU16x2,
  kS2, kS4, kS8, kS16, kS32, kS64, kS16x2,
  kE4m3, kE5m2, kF16, kBf16, kTf32, kF32, kF64, kE4m3x2, kE5m2x2, kF16x2, kBf16x2,
};
// clang-format on

struct TypeFacts {
  char name[8];
  std::uint8_t bits;
  Type element = Type::kNone;  // Of a pair.
};

// clang-format off
inline constexpr TypeFacts kTypeFacts[] = {
    {"", 0}, {"pred", 1},
    {"b1", 1}, {"b8", 8}, {"b16", 16}, {"b32", 32}, {"b64", 64}, {"b128", 128},
    {"u2", 2}, {"u4", 4}, {"u8", 8}, {"u16", 16}, {"u32", 32}, {"u64", 64}, {"u16x2", 32, Type::kU16},
    {"s2", 2}, {"s4", 4}, {"s8", 8}, {"s16", 16}, {"s32", 32}, {"s64", 64}, {"s16x2", 32, Type::kS16},
    {"e4m3", 8}, {"e5m2", 8}, {"f16", 16}, {"bf16", 16}, {"tf32", 32}, {"f32", 32}, {"f64", 64},
    {"e4m3x2", 16, Type::kE4m3}, {"e5m2x2", 16, Type::kE5m2},
    {"f16x2", 32, Type::kF16}, {"bf16x2", 32, Type::kBf16},
};
// clang-format on

constexpr const TypeFacts& FactsOf(Type type) { return kTypeFacts[static_cast<int>(type)]; }
constexpr std::string_view NameOf(Type type) { return FactsOf(type).name; }
constexpr unsigned BitsOf(Type type) { return FactsOf(type).bits; }
constexpr unsigned SizeOf(Type type) { return BitsOf(type) / 8; }

constexpr bool IsUntyped(Type type) { return type >= Type::kB1 && type <= Type::kB128; }
constexpr bool IsInteger(Type type) { return type >= Type::kU2 && type <= Type::kS16x2; }
constexpr bool IsSigned(Type type) { return type >= Type::kS2 && type <= Type::kS64; }
constexpr bool IsFloat(Type type) { return type >= Type::kE4m3; }
constexpr bool IsPair(Type type) { return FactsOf(type).element != Type::kNone; }
constexpr Type ElementOf(Type type) { return IsPair(type) ? FactsOf(type).element : type; }

// kNone if the word, which has no dot, is not one.
constexpr Type TypeNamed(std::string_view word) {
  for (const TypeFacts& facts : kTypeFacts) {
    if (facts.name == word) return static_cast<Type>(&facts - kTypeFacts);
  }
  return Type::kNone;
}

constexpr Bits LowBits(unsigned count) { return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1; }

// Extends the low `count` bits, from 1 to 64, to all 64.
constexpr Bits Extend(Bits value, unsigned count, bool is_signed) {
  const unsigned spare = 64 - count;
  return is_signed ? static_cast<std::int64_t>(value << spare) >> spare : value << spare >> spare;
}

constexpr Bits Extend(Bits value, Type type) { return Extend(value, BitsOf(type), IsSigned(type)); }

enum class Space : std::uint8_t {
  kGeneric,
  kGlobal,
  kConstant,
  kShared,
  kCluster,  // The shared memory of any block of the cluster.
  kLocal,
  kParameter,
  kRegister,
};

constexpr std::optional<Space> SpaceNamed(std::string_view word) {
  if (word == "global") return Space::kGlobal;
  if (word == "const") return Space::kConstant;
  if (word == "shared" || word == "shared::cta") return Space::kShared;
  if (word == "shared::cluster") return Space::kCluster;
  if (word == "local") return Space::kLocal;
  if (word == "param" || word == "param::entry" || word == "param::func") return Space::kParameter;
  if (word == "reg") return Space::kRegister;
  return std::nullopt;
}

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_SYNTAX_TYPES_H_
