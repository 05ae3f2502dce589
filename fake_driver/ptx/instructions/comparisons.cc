// Comparing, and choosing by the answer.

#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/formats.h"

namespace cuseam::ptx {
namespace {

// A relation is the set of orders in which it holds.
enum Order : unsigned { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

unsigned RelationOf(const Spelling& s) {
  constexpr unsigned kOrdered[] = {kEqual,         kLess | kGreater, kLess,
                                   kLess | kEqual, kGreater,         kGreater | kEqual};
  if (const int i = s.Which({"eq", "ne", "lt", "le", "gt", "ge"}); i < 6) return kOrdered[i];
  if (const int i = s.Which({"equ", "neu", "ltu", "leu", "gtu", "geu"}); i < 6)
    return kOrdered[i] | kUnordered;
  if (const int i = s.Which({"lo", "ls", "hi", "hs"}); i < 4) return kOrdered[2 + i];
  return s.Has("nan") ? kUnordered : kLess | kEqual | kGreater;
}

// All of `set` and `setp` but where the answers go.
struct Comparison {
  Comparison(const Spelling& s, Type of)
      : type(ElementOf(of)),
        relation(RelationOf(s)),
        logic(s.Which({"and", "or", "xor"})),
        flushes(s.Has("ftz") && IsFloat(of)) {}

  bool Holds(Bits a, Bits b) const {
    const auto widen = [&](Bits bits) {
      return Widen(flushes ? FlushBits(bits & LowBits(BitsOf(type)), type) : bits, type);
    };
    const std::partial_ordering order =
        IsFloat(type)    ? widen(a) <=> widen(b)
        : IsSigned(type) ? std::partial_ordering(static_cast<s64>(a) <=> static_cast<s64>(b))
                         : std::partial_ordering(a <=> b);
    return (relation & (std::is_lt(order)   ? kLess
                        : std::is_gt(order) ? kGreater
                        : std::is_eq(order) ? kEqual
                                            : kUnordered)) != 0;
  }

  Mask Combine(Mask holds, Mask other) const {
    return std::array{holds & other, holds | other, holds ^ other, holds}[logic];
  }

  Type type;
  unsigned relation;
  int logic;
  bool flushes;
};

// The operands are p, q, a, b and, with logic, c. For a pair, q is the upper half's answer.
Action SetPredicateOfAnyKind(const Spelling& s) {
  return OnEachLane([comparison = Comparison(s, s.type()), is_pair = IsPair(s.type())](
                        Warp& warp, const Operand* operands, int lane) {
    const Bits a = warp.Read(operands[2], lane);
    const Bits b = warp.Read(operands[3], lane);
    const Mask other = comparison.logic < 3 ? warp.Read(operands[4], lane) : 0;
    const bool holds = comparison.Holds(a, b);
    warp.Write(operands[1], lane,
               comparison.Combine(is_pair ? comparison.Holds(a >> 16, b >> 16) : !holds, other));
    warp.Write(operands[0], lane, comparison.Combine(holds, other));
  });
}

// For all but halves, with any relation and logic.
template <class T>
Action SetPredicateByOrder(const Spelling& s) {
  return Vectorized([comparison = Comparison(s, s.type())](
                        Warp& warp, const Instruction& instruction, Mask lanes) {
    const Operand* operands = instruction.operands;
    [[maybe_unused]] const bool flushes = comparison.flushes;
    const auto read = [&](int place, int lane) {
      const T value = FromBits<T>(warp.Storage<Stored<T>>(operands[place])[lane]);
      if constexpr (std::is_same_v<T, float>) {
        return FlushIf(flushes, value);
      } else {
        return value;
      }
    };
    Mask less = 0;
    Mask equal = 0;
    Mask greater = 0;
    CUSEAM_FOR_ALL_LANES(lane) {
      const T a = read(2, lane);
      const T b = read(3, lane);
      less |= kLaneBits<Mask>[lane] & -Mask{a < b};
      equal |= kLaneBits<Mask>[lane] & -Mask{a == b};
      greater |= kLaneBits<Mask>[lane] & -Mask{a > b};
    }
    const auto when = [&](Order order, Mask those) {
      return (comparison.relation & order) != 0 ? those : 0;
    };
    const Mask holds = when(kLess, less) | when(kEqual, equal) | when(kGreater, greater) |
                       when(kUnordered, ~(less | equal | greater));
    const Mask other = comparison.logic < 3 ? warp.ReadMask(operands[4]) : 0;
    warp.WriteMask(operands[1], lanes, comparison.Combine(~holds, other));
    warp.WriteMask(operands[0], lanes, comparison.Combine(holds, other));
  });
}

// Every plain relation is one of a few, with its sources swapped or its answer inverted.
template <class T, class Test>
Action SetPredicateBy(Test test, bool swaps, bool inverts) {
  return Vectorized([test, first = swaps ? 3 : 2, flip = inverts ? kAllLanes : 0](
                        Warp& warp, const Instruction& instruction, Mask lanes) {
    const Operand* operands = instruction.operands;
    const Stored<T>* a = warp.Storage<Stored<T>>(operands[first]);
    const Stored<T>* b = warp.Storage<Stored<T>>(operands[first ^ 1]);
    Stored<T> holds = 0;
    CUSEAM_FOR_ALL_LANES(lane)
    holds |=
        kLaneBits<Stored<T>>[lane] & -Stored<T>{test(FromBits<T>(a[lane]), FromBits<T>(b[lane]))};
    if (!operands[1].is_absent) warp.WriteMask(operands[1], lanes, ~holds ^ flip);
    warp.WriteMask(operands[0], lanes, holds ^ flip);
  });
}

template <class T>
Action SetPredicateOf(const Spelling& s) {
  constexpr unsigned kAll =
      kLess | kEqual | kGreater | (std::is_floating_point_v<T> ? unsigned{kUnordered} : 0);
  if (s.Which({"ftz", "and", "or", "xor"}) < 4) return SetPredicateByOrder<T>(s);
  for (const bool inverts : {false, true}) {
    const unsigned relation = inverts ? kAll & ~RelationOf(s) : RelationOf(s);
    if (relation == kEqual) return SetPredicateBy<T>(std::equal_to<>(), false, inverts);
    if (relation == kLess || relation == kGreater)
      return SetPredicateBy<T>(std::less<>(), relation == kGreater, inverts);
    if constexpr (std::is_floating_point_v<T>) {
      if (relation == (kLess | kEqual) || relation == (kGreater | kEqual))
        return SetPredicateBy<T>(std::less_equal<>(), (relation & kGreater) != 0, inverts);
    }
  }
  return SetPredicateByOrder<T>(s);
}

Action SetPredicate(const Spelling& s) {
  const auto make = [&]<class T>(T) { return SetPredicateOf<T>(s); };
  if (IsFloat(s.type())) return ForFloat(s.type(), make);
  if (BitsOf(s.type()) == 16) return IsSigned(s.type()) ? make(s16{}) : make(u16{});
  return ForInteger(s.type(), make);
}

Action Set(const Spelling& s) {
  const Type to = ElementOf(s.type(0));
  const bool is_pair = IsPair(s.type(1));
  const Bits truth = IsFloat(to) ? Narrow(1, to) : LowBits(is_pair ? 16 : 32);
  return Scalar([=, comparison = Comparison(s, s.type(1))](Bits a, Bits b, Bits other) {
    const auto answer = [&](int shift) {
      return comparison.Combine(comparison.Holds(a >> shift, b >> shift), other) * truth << shift;
    };
    return is_pair ? answer(0) | answer(16) : answer(0);
  });
}

Action Select(const Spelling& s) {
  return ForWidth(s.type(), []<class T>(T) {
    return Vectorized([](Warp& warp, const Instruction& instruction, Mask lanes) {
      const Operand* operands = instruction.operands;
      WriteLanes<T>(warp, operands[0], lanes,
                    [a = warp.Storage<T>(operands[1]), b = warp.Storage<T>(operands[2]),
                     takes_a = T{warp.ReadMask(operands[3])}](int lane) {
                      return b[lane] ^
                             ((a[lane] ^ b[lane]) & -T{(takes_a & kLaneBits<T>[lane]) != 0});
                    });
    });
  });
}

Action SelectBySign(const Spelling& s) {
  return Scalar([is_float = IsFloat(s.type(1)), flushes = s.Has("ftz")](Bits a, Bits b, Bits c) {
    return (is_float ? FlushIf(flushes, FromBits<float>(c)) >= 0 : static_cast<s64>(c) >= 0) ? a
                                                                                             : b;
  });
}

}  // namespace

void AddComparisonRows(Rows& rows) {
  rows.Add("setp eq|ne $bits", ">pred_ >|pred 0 0", SetPredicate);
  rows.Add("setp $unsigned u16|u32|u64", ">pred_ >|pred 0 0", SetPredicate);
  rows.Add("setp $order s16|s32|s64", ">pred_ >|pred 0 0", SetPredicate);
  rows.Add("setp $unordered {ftz} f32", ">pred_ >|pred 0 0", SetPredicate);
  rows.Add("setp $unordered f64", ">pred_ >|pred 0 0", SetPredicate);
  rows.Add("setp $unordered {ftz} $half", ">pred_ >|pred 0 0", SetPredicateOfAnyKind, {53, 42});
  rows.Add("setp $unordered $brain", ">pred_ >|pred 0 0", SetPredicateOfAnyKind, {90, 78});
  rows.Add("setp eq|ne $logic $bits", ">pred_ >|pred 0 0 pred", SetPredicate);
  rows.Add("setp $unsigned $logic u16|u32|u64", ">pred_ >|pred 0 0 pred", SetPredicate);
  rows.Add("setp $order $logic s16|s32|s64", ">pred_ >|pred 0 0 pred", SetPredicate);
  rows.Add("setp $unordered $logic {ftz} f32|$half", ">pred_ >|pred 0 0 pred",
           SetPredicateOfAnyKind);
  rows.Add("setp $unordered $logic f64|$brain", ">pred_ >|pred 0 0 pred", SetPredicateOfAnyKind);

  constexpr const char* kSetOperands = ">0 1 1 pred?$logic";
  rows.Add("set eq|ne {$logic} u32|s32|f32|f16|bf16 $bits", kSetOperands, Set);
  rows.Add("set $unsigned {$logic} u32|s32|f32 u16|u32|u64", kSetOperands, Set);
  rows.Add("set $order {$logic} u32|s32|f32 s16|s32|s64", kSetOperands, Set);
  rows.Add("set $order {$logic} f16|bf16 $int", kSetOperands, Set);
  rows.Add("set $unordered {$logic} {ftz} u32|s32|f32|f16 f32", kSetOperands, Set);
  rows.Add("set $unordered {$logic} u32|s32|f32|f16|bf16 f64", kSetOperands, Set);
  rows.Add("set $unordered {$logic} {ftz} f16|u16|s16|u32|s32 f16", kSetOperands, Set, {53, 42});
  rows.Add("set $unordered {$logic} {ftz} f16x2|u32|s32 f16x2", kSetOperands, Set, {53, 42});
  rows.Add("set $unordered {$logic} bf16 f16|f32", kSetOperands, Set, {90, 78});
  rows.Add("set $unordered {$logic} bf16|u16|s16|u32|s32 bf16", kSetOperands, Set, {90, 78});
  rows.Add("set $unordered {$logic} bf16x2|u32|s32 bf16x2", kSetOperands, Set, {90, 78});

  rows.Add("selp $bits|$int|f32|f64", ">0 0 0 pred", Select);
  rows.Add("slct $bits|$int|f32|f64 s32", ">0 0 0 1", SelectBySign);
  rows.Add("slct {ftz} $bits|$int|f32|f64 f32", ">0 0 0 1", SelectBySign);
}

}  // namespace cuseam::ptx
