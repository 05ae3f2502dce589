// Integer arithmetic. The low bits of a sum or a product depend on no higher ones, so 16-bit types
// share the code of 32-bit ones there.

#include <algorithm>
#include <climits>

#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"

namespace cuseam::ptx {
namespace {

Bits SaturateToS32(s64 value) { return std::clamp<s64>(value, INT32_MIN, INT32_MAX); }

bool IsLess(Type type, Bits a, Bits b) {
  return IsSigned(type) ? static_cast<s64>(a) < static_cast<s64>(b) : a < b;
}

Bits HighHalf(Type type, Bits a, Bits b) {
  if (!IsWide(type)) return a * b >> BitsOf(type);
  if (IsSigned(type)) return __int128{static_cast<s64>(a)} * static_cast<s64>(b) >> 64;
  return static_cast<unsigned __int128>(a) * b >> 64;
}

Action MultiplyWords(const Spelling& s) {
  if (s.opcode() == "mul" && IsSigned(s.type()))
    return Lanewise([](s32 a, s32 b) { return s64{a} * b; });
  if (s.opcode() == "mul") return Lanewise([](u32 a, u32 b) { return u64{a} * b; });
  if (IsSigned(s.type()))
    return Lanewise([](s32 a, s32 b, u64 c) -> u64 { return s64{a} * b + c; });
  return Lanewise([](u32 a, u32 b, u64 c) { return u64{a} * b + c; });
}

Action MultiplyWide(const Spelling& s) {
  if (BitsOf(s.type()) == 16) return Scalar([](Bits a, Bits b, Bits c) { return a * b + c; });
  return MultiplyWords(s).As(Action::Role::kWideProduct);
}

Action MultiplyHigh(const Spelling& s) {
  if (s.opcode() == "mul" && s.type() == Type::kU32)
    return Lanewise([](u32 a, u32 b) -> u32 { return u64{a} * b >> 32; });
  return Scalar([type = s.type(), saturates = s.Has("sat")](Bits a, Bits b, Bits c) {
    const Bits high = Extend(HighHalf(type, a, b), type);
    return saturates ? SaturateToS32(static_cast<s64>(high + c)) : high + c;
  });
}

Action Multiply24(const Spelling& s) {
  return Scalar([type = s.type(), shift = s.Has("hi") ? 16 : 0, saturates = s.Has("sat")](
                    Bits a, Bits b, Bits c) {
    const Bits part =
        Extend(Extend(a, 24, IsSigned(type)) * Extend(b, 24, IsSigned(type)) >> shift, type);
    return saturates ? SaturateToS32(static_cast<s64>(part + c)) : part + c;
  });
}

// The ISA leaves division by zero open. A GPU gives all ones.
template <class T>
T DivideIntegers(T a, T b, bool wants_remainder) {
  using Unsigned = std::make_unsigned_t<T>;
  if (b == 0) return static_cast<T>(-1);
  if (std::is_signed_v<T> && b == static_cast<T>(-1))
    return wants_remainder ? 0 : static_cast<T>(-static_cast<Unsigned>(a));
  return wants_remainder ? a % b : a / b;
}

Action Divide(const Spelling& s) {
  const bool wants_remainder = s.opcode() == "rem";
  if (s.type() == Type::kS32)
    return Lanewise([=](s32 a, s32 b) { return DivideIntegers(a, b, wants_remainder); });
  if (s.type() == Type::kU32)
    return Lanewise([=](u32 a, u32 b) { return DivideIntegers(a, b, wants_remainder); });
  if (IsSigned(s.type()))
    return Scalar(
        [=](Bits a, Bits b) -> Bits { return DivideIntegers<s64>(a, b, wants_remainder); });
  return Scalar([=](Bits a, Bits b) { return DivideIntegers(a, b, wants_remainder); });
}

Action IntegerExtreme(const Spelling& s) {
  const bool is_min = s.opcode() == "min";
  const Type type = ElementOf(s.type());
  if (BitsOf(type) == 16 || s.Has("relu")) {
    return Elementwise(s.type(), [=, relu = s.Has("relu")](Bits a, Bits b, Bits) -> Bits {
      const Bits chosen =
          Extend(IsLess(type, Extend(a, type), Extend(b, type)) == is_min ? a : b, type);
      return relu && static_cast<s64>(chosen) < 0 ? 0 : chosen;
    });
  }
  return ForInteger(type, [&]<class T>(T) {
    return is_min ? Lanewise([](T a, T b) { return a < b ? a : b; })
                  : Lanewise([](T a, T b) { return a < b ? b : a; });
  });
}

Action DotProduct(const Spelling& s) {
  const unsigned a_bits = s.opcode() == "dp4a" ? 8 : 16;
  return Scalar([=, a_signed = IsSigned(s.type(0)), b_signed = IsSigned(s.type(1)),
                 skipped = s.Has("hi") ? 16U : 0U](Bits a, Bits b, Bits sum) {
    for (unsigned i = 0; i < 32 / a_bits; ++i)
      sum +=
          Extend(a >> i * a_bits, a_bits, a_signed) * Extend(b >> (skipped + 8 * i), 8, b_signed);
    return sum;
  });
}

// The operands are the result, the carry out, the sources, and the carry in.
Action WithCarry(const Spelling& s) {
  const bool subtracts = s.opcode().starts_with("sub");
  return OnEachLane([=, type = s.type(), multiplies = s.opcode().starts_with("mad"),
                     is_high = s.Has("hi"), takes_carry = s.opcode().ends_with('c'),
                     gives_carry = s.Has("cc")](Warp& warp, const Operand* operands, int lane) {
    const Operand* source = operands + 2;
    Bits a = warp.Read(*source++, lane);
    if (multiplies)
      a = is_high ? HighHalf(type, a, warp.Read(*source++, lane)) : a * warp.Read(*source++, lane);
    const Bits b = warp.Read(*source++, lane);
    // A GPU subtracts by adding the complement, so its flag is the opposite of a borrow.
    const Bits carry = takes_carry ? warp.Read(*source, lane) : subtracts;
    const Bits all = LowBits(BitsOf(type));
    const unsigned __int128 sum =
        static_cast<unsigned __int128>(a & all) + ((subtracts ? ~b : b) & all) + carry;
    warp.Write(operands[0], lane, static_cast<Bits>(sum));
    if (gives_carry) warp.Write(operands[1], lane, static_cast<Bits>(sum >> BitsOf(type)));
  });
}

}  // namespace

void AddIntegerRows(Rows& rows) {
  using S = const Spelling&;
  rows.Add("add $int", ">0 0 0", [](S s) {
    return ForWidth(s.type(), []<class T>(T) {
      return Lanewise([](T a, T b) { return a + b; }).As(Action::Role::kSum);
    });
  });
  rows.Add("sub $int", ">0 0 0", [](S s) {
    return ForWidth(s.type(), []<class T>(T) { return Lanewise([](T a, T b) { return a - b; }); });
  });
  rows.Add("add u16x2|s16x2", ">b32 b32 b32",
           [](S s) { return Elementwise(s.type(), [](Bits a, Bits b, Bits) { return a + b; }); });
  rows.Add("add|sub sat s32", ">0 0 0", [](S s) {
    return Scalar([adds = s.opcode() == "add"](Bits a, Bits b) {
      return SaturateToS32(static_cast<s64>(adds ? a + b : a - b));
    });
  });
  rows.Add("mul lo $int", ">0 0 0", [](S s) {
    return ForWidth(s.type(), []<class T>(T) { return Lanewise([](T a, T b) { return a * b; }); });
  });
  rows.Add("mad lo $int", ">0 0 0 0", [](S s) {
    return ForWidth(s.type(),
                    []<class T>(T) { return Lanewise([](T a, T b, T c) { return a * b + c; }); });
  });
  rows.Add("mul hi $int", ">0 0 0", MultiplyHigh);
  rows.Add("mad hi $int", ">0 0 0 0", MultiplyHigh);
  rows.Add("mad hi sat s32", ">0 0 0 0", MultiplyHigh);
  rows.Add("mul wide u16|u32|s16|s32", ">w 0 0", MultiplyWide);
  rows.Add("mad wide u16|u32|s16|s32", ">w 0 0 w", MultiplyWide);
  rows.Add("mul24 hi|lo u32|s32", ">0 0 0", Multiply24);
  rows.Add("mad24 hi|lo u32|s32", ">0 0 0 0", Multiply24);
  rows.Add("mad24 hi sat s32", ">0 0 0 0", Multiply24);
  rows.Add("div|rem $int", ">0 0 0", Divide);
  rows.Add("neg s16|s32|s64", ">0 0", [](S s) {
    return ForWidth(s.type(), []<class T>(T) { return Lanewise([](T a) { return -a; }); });
  });
  rows.Add("abs s16|s32|s64", ">0 0",
           [](S) { return Scalar([](Bits a) { return static_cast<s64>(a) < 0 ? -a : a; }); });
  rows.Add("min|max $int", ">0 0 0", IntegerExtreme);
  rows.Add("min|max u16x2|s16x2", ">b32 b32 b32", IntegerExtreme);
  rows.Add("min|max relu s32|s16x2", ">b32 b32 b32", IntegerExtreme, {90, 80});
  rows.Add("sad $int", ">0 0 0 0", [](S s) {
    return Scalar([type = s.type()](Bits a, Bits b, Bits c) {
      return c + (IsLess(type, a, b) ? b - a : a - b);
    });
  });
  rows.Add("dp4a u32|s32 u32|s32", ">u32 0 1 u32", DotProduct, {61, 50});
  rows.Add("dp2a lo|hi u32|s32 u32|s32", ">u32 0 1 u32", DotProduct, {61, 50});
}

void AddCarryRows(Rows& rows) {
  rows.Add("add|sub cc u32|s32|u64|s64", ">0 >cc 0 0", WithCarry);
  rows.Add("addc|subc {cc} u32|s32|u64|s64", ">0 >cc 0 0 cc", WithCarry);
  rows.Add("mad hi|lo cc u32|s32|u64|s64", ">0 >cc 0 0 0", WithCarry);
  rows.Add("madc hi|lo {cc} u32|s32|u64|s64", ">0 >cc 0 0 0 cc", WithCarry);
}

}  // namespace cuseam::ptx
