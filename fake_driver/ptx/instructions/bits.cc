// Logic, shifts and fields of bits.

#include <algorithm>
#include <bit>

#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"

namespace cuseam::ptx {
namespace {

template <class Operation>
Action Logic(const Spelling& s) {
  if (s.type() == Type::kPred) {
    return OnWarp([](Warp& warp, const Instruction& instruction, Mask lanes) {
      const Operand* operands = instruction.operands;
      warp.WriteMask(operands[0], lanes,
                     Operation()(warp.ReadMask(operands[1]), warp.ReadMask(operands[2])));
    });
  }
  return ForWidth(s.type(), []<class T>(T) {
    return Lanewise([](T a, T b) -> T { return Operation()(a, b); });
  });
}

Action Invert(const Spelling& s) {
  if (s.type() != Type::kPred)
    return ForWidth(s.type(), []<class T>(T) { return Lanewise([](T a) { return ~a; }); });
  return OnWarp([](Warp& warp, const Instruction& instruction, Mask lanes) {
    warp.WriteMask(instruction.operands[0], lanes, ~warp.ReadMask(instruction.operands[1]));
  });
}

Bits LookUpLogic(Bits a, Bits b, Bits c, Bits table) {
  Bits result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    if ((table >> row & 1) != 0)
      result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
  }
  return result;
}

// An amount of the type's width or more shifts everything out.
Action ShiftLeft(const Spelling& s) {
  return ForWidth(s.type(), []<class T>(T) {
    return Lanewise([](T a, u32 amount) -> T {
      return a << amount % (8 * sizeof a) & -T{amount < 8 * sizeof a};
    });
  });
}

Action ShiftRight(const Spelling& s) {
  const auto make = []<class T>(T) {
    return Lanewise([](T a, u32 amount) -> T {
      constexpr u32 kLast = 8 * sizeof(Stored<T>) - 1;
      if constexpr (std::is_signed_v<T>) return a >> (amount < kLast ? amount : kLast);
      return a >> (amount & kLast) & -Stored<T>{amount <= kLast};
    });
  };
  if (BitsOf(s.type()) == 16) return IsSigned(s.type()) ? make(s16{}) : make(u16{});
  return ForInteger(s.type(), make);
}

Action FunnelShift(const Spelling& s) {
  return Lanewise([is_left = s.Has("l"), mask = s.Has("wrap") ? 31U : ~0U](u32 low, u32 high,
                                                                           u32 given) -> u32 {
    const u32 amount = (given & mask) < 32 ? given & mask : 32;
    return (u64{high} << 32 | low) >> (is_left ? 32 - amount : amount);
  });
}

Action Permute(const Spelling& s) {
  // For each mode, the selectors that the low two bits of the third source choose among.
  constexpr u64 kSelectors[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  const std::size_t mode = s.Which({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  return Lanewise(
      [choices = mode < std::size(kSelectors) ? kSelectors[mode] : 0](u32 a, u32 b, u32 c) {
        const u32 selector = choices != 0 ? choices >> 16 * (c & 3) : c;
        u32 result = 0;
        for (int i = 0; i < 4; ++i) {
          const u32 byte = (u64{b} << 32 | a) >> 8 * (selector >> 4 * i & 7) & 0xff;
          result |= ((selector >> 4 * i & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * i;
        }
        return result;
      });
}

Action ExtractField(const Spelling& s) {
  return Scalar([type = s.type()](Bits a, Bits given_start, Bits given_length) -> Bits {
    const Bits all = IsWide(type) ? LowBits(32) : 0xff;
    const unsigned start = std::min<Bits>(given_start & all, 64);
    const unsigned length = std::min<Bits>(given_length & all, 64);
    if (length == 0) return 0;
    const Bits shifted = IsSigned(type) ? static_cast<s64>(a) >> std::min(start, 63U)
                         : start < 64   ? a >> start
                                        : 0;
    return Extend(shifted, length, IsSigned(type));
  });
}

Action InsertField(const Spelling& s) {
  return Scalar([all = IsWide(s.type()) ? LowBits(32) : 0xff](Bits field, Bits into, Bits start,
                                                              Bits length) {
    if ((start & all) >= 64) return into;
    const Bits mask = LowBits(length & all) << (start & all);
    return (into & ~mask) | (field << (start & all) & mask);
  });
}

Action FindHighest(const Spelling& s) {
  return Scalar([type = s.type(), gives_shift = s.Has("shiftamt")](Bits a) -> Bits {
    const int place = std::bit_width(IsSigned(type) && static_cast<s64>(a) < 0 ? ~a : a) - 1;
    return gives_shift && place >= 0 ? static_cast<int>(BitsOf(type)) - 1 - place : place;
  });
}

Bits FindNthSet(Bits mask, Bits base, Bits given_offset) {
  const auto offset = static_cast<s64>(given_offset);
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~Bits{0};
  s64 left = std::abs(offset);
  for (Bits place = base; place < 32; place += offset > 0 ? 1 : -1) {
    if ((mask >> place & 1) != 0 && --left == 0) return place;
  }
  return ~Bits{0};
}

Bits ReverseBits(Bits value, unsigned count) {
  Bits reversed = 0;
  for (unsigned i = 0; i < count; ++i) reversed = reversed << 1 | (value >> i & 1);
  return reversed;
}

}  // namespace

void AddBitRows(Rows& rows) {
  using S = const Spelling&;
  rows.Add("and pred|$bits", ">0 0 0", Logic<std::bit_and<>>);
  rows.Add("or pred|$bits", ">0 0 0", Logic<std::bit_or<>>);
  rows.Add("xor pred|$bits", ">0 0 0", Logic<std::bit_xor<>>);
  rows.Add("not pred|$bits", ">0 0", Invert);
  rows.Add("cnot $bits", ">0 0", [](S) { return Scalar([](Bits a) -> Bits { return a == 0; }); });
  rows.Add("lop3 b32", ">0 0 0 0 u32#",
           [](S) {
             return Scalar(
                 [](Bits a, Bits b, Bits c, Bits table) { return LookUpLogic(a, b, c, table); });
           },
           {50, 43});
  rows.Add(
      "lop3 and|or b32", ">0_ >|pred 0 0 0 u32# pred",
      [](S s) {
        return OnEachLane([is_and = s.Has("and")](Warp& warp, const Operand* operands, int lane) {
          const auto source = [&](int place) { return warp.Read(operands[place], lane); };
          const u32 result = LookUpLogic(source(2), source(3), source(4), source(5));
          warp.Write(operands[1], lane,
                     is_and ? result != 0 && source(6) != 0 : result != 0 || source(6) != 0);
          warp.Write(operands[0], lane, result);
        });
      },
      {70, 82});
  rows.Add("shl $bits", ">0 0 u32", ShiftLeft);
  rows.Add("shr $bits|$int", ">0 0 u32", ShiftRight);
  rows.Add("shf l|r clamp|wrap b32", ">0 0 0 u32", FunnelShift);
  rows.Add("prmt b32 {f4e|b4e|rc8|ecl|ecr|rc16}", ">0 0 0 0", Permute);
  rows.Add("bfe u32|u64|s32|s64", ">0 0 u32 u32", ExtractField);
  rows.Add("bfi b32|b64", ">0 0 0 u32 u32", InsertField);
  rows.Add("bfind {shiftamt} u32|u64|s32|s64", ">u32 0", FindHighest);
  rows.Add("fns b32", ">0 0 u32 s32", [](S) {
    return Scalar([](Bits mask, Bits base, Bits offset) { return FindNthSet(mask, base, offset); });
  });
  rows.Add("popc b32|b64", ">u32 0", [](S s) {
    return ForWidth(s.type(),
                    []<class T>(T) { return Lanewise([](T a) { return std::popcount(a); }); });
  });
  rows.Add("clz b32|b64", ">u32 0", [](S s) {
    return Scalar([bits = BitsOf(s.type())](Bits a) -> Bits { return bits - std::bit_width(a); });
  });
  rows.Add("brev b32|b64", ">0 0", [](S s) {
    return Scalar([bits = BitsOf(s.type())](Bits a) { return ReverseBits(a, bits); });
  });
  rows.Add("szext clamp|wrap u32|s32", ">0 0 u32",
           [](S s) {
             return Scalar([is_signed = IsSigned(s.type()), wraps = s.Has("wrap")](
                               Bits a, Bits given) -> Bits {
               const unsigned length = wraps ? given % 32 : std::min<Bits>(given, 32);
               return length == 0 ? 0 : Extend(a, length, is_signed);
             });
           },
           {70, 76});
  rows.Add("bmsk clamp|wrap b32", ">0 u32 u32",
           [](S s) {
             return Scalar([wraps = s.Has("wrap")](Bits start, Bits length) {
               const auto limit = [&](Bits given) {
                 return wraps ? given % 32 : std::min<Bits>(given, 32);
               };
               return LowBits(limit(length)) << limit(start);
             });
           },
           {70, 76});
}

}  // namespace cuseam::ptx
