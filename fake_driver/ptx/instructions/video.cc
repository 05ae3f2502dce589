// The video instructions, which work on the bytes and halves of a word.

#include <algorithm>
#include <bit>

#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/syntax/statement.h"

namespace cuseam::ptx {
namespace {

Selector SelectorOf(const Operand& operand) {
  return std::bit_cast<Selector>(operand.displacement);
}

s64 ClampToField(s64 value, unsigned bits, bool is_signed) {
  const auto most = static_cast<s64>(LowBits(is_signed ? bits - 1 : bits));
  return std::clamp<s64>(value, is_signed ? -most - 1 : 0, most);
}

// What an instruction does to one pair of values.
class VideoOperation {
 public:
  explicit VideoOperation(const Spelling& s)
      : relation_(s.Which({"eq", "ne", "lt", "le", "gt", "ge"})), wraps_(s.Has("wrap")) {
    constexpr std::string_view kNames[] = {"vadd",  "vsub", "vabsdiff", "vmin", "vmax",
                                           "vavrg", "vshl", "vshr",     "vset"};
    kind_ = static_cast<Kind>(
        std::ranges::find_if(kNames,
                             [&](std::string_view name) { return s.opcode().starts_with(name); }) -
        kNames);
  }

  bool is_sum() const { return kind_ == kAdd || kind_ == kSubtract; }
  bool is_shift() const { return kind_ == kShiftLeft || kind_ == kShiftRight; }

  s64 operator()(s64 a, s64 b) const {
    const s64 amount = wraps_ ? b & 31 : std::min<s64>(b, 32);
    switch (kind_) {
      case kAdd:
        return a + b;
      case kSubtract:
        return a - b;
      case kDifference:
        return std::abs(a - b);
      case kMin:
        return std::min(a, b);
      case kMax:
        return std::max(a, b);
      case kAverage:
        return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
      case kShiftLeft:
        return static_cast<s64>(static_cast<Bits>(a) << amount);
      case kShiftRight:
        return a >> amount;
      default:
        return std::array{a == b, a != b, a<b, a <= b, a> b, a >= b}[relation_] ? 1 : 0;
    }
  }

 private:
  enum Kind { kAdd, kSubtract, kDifference, kMin, kMax, kAverage, kShiftLeft, kShiftRight, kSet };

  Kind kind_;
  int relation_;
  bool wraps_;
};

unsigned WidthOf(const Selector& selector) {
  return selector.count == 0 ? 32 : selector.is_of_halves ? 16 : 8;
}

s64 ReadPart(Warp& warp, const Operand& operand, int lane) {
  const Selector selector = SelectorOf(operand);
  const unsigned bits = WidthOf(selector);
  return static_cast<s64>(Extend(warp.Read(operand, lane) >> selector.digits * bits % 32, bits,
                                 IsSigned(operand.type)));
}

Action ScalarVideo(const Spelling& s) {
  // A GPU's results for these follow no rule of the ISA's.
  if (s.Has("sat") && (s.Has("min") || s.Has("max"))) return Unimplemented(s);
  const VideoOperation operation(s);
  return OnEachLane([operation, is_signed = IsSigned(s.type()), saturates = s.Has("sat"),
                     second = s.Which({"add", "min", "max"})](Warp& warp, const Operand* operands,
                                                              int lane) {
    const Selector to = SelectorOf(operands[0]);
    s64 result = operation(ReadPart(warp, operands[1], lane), ReadPart(warp, operands[2], lane));
    // Unless it shifts, a GPU saturates an unsigned word only from below.
    if (saturates && !is_signed && WidthOf(to) == 32 && !operation.is_shift()) {
      result = std::max<s64>(result, 0);
    } else if (saturates) {
      result = ClampToField(static_cast<s64>(Extend(result, 34, true)), WidthOf(to), is_signed);
    }
    const auto c = static_cast<s64>(Extend(warp.Read(operands[3], lane), 32, is_signed));
    // A GPU departs from the ISA here: a sum wraps, and an unsigned comparison is of 64 bits.
    if (operation.is_sum() && !saturates) result = static_cast<s32>(result);
    const bool is_less = is_signed ? result < c : static_cast<Bits>(result) < static_cast<Bits>(c);
    result = std::array{static_cast<s64>(static_cast<Bits>(result) + c), is_less ? result : c,
                        is_less ? c : result, result}[second];
    const unsigned shift = to.digits * WidthOf(to) % 32;
    const Bits field = LowBits(WidthOf(to)) << shift;
    warp.Write(operands[0], lane, (c & ~field) | (static_cast<Bits>(result) << shift & field));
  });
}

// The two sources are one row of elements, and each selector picks from all of it.
Action SimdVideo(const Spelling& s) {
  const VideoOperation operation(s);
  return OnEachLane([operation, count = s.opcode().ends_with('2') ? 2U : 4U,
                     is_signed = IsSigned(s.type()), saturates = s.Has("sat"),
                     accumulates = s.Has("add")](Warp& warp, const Operand* operands, int lane) {
    const unsigned bits = 32 / count;
    const Bits row = (warp.Read(operands[1], lane) & LowBits(32)) | warp.Read(operands[2], lane)
                                                                        << 32;
    const auto element = [&](unsigned source, unsigned i) {
      const Selector selector = SelectorOf(operands[1 + source]);
      const unsigned place =
          selector.count != 0 ? selector.digits >> 4 * i & (2 * count - 1) : source * count + i;
      return static_cast<s64>(
          Extend(row >> place * bits, bits, IsSigned(operands[1 + source].type)));
    };
    const Selector written = SelectorOf(operands[0]);
    Bits result = warp.Read(operands[3], lane);
    for (unsigned n = 0; n < (written.count != 0 ? written.count : count); ++n) {
      const unsigned i = written.count != 0 ? written.digits >> 4 * n & (count - 1) : n;
      s64 value = operation(element(0, i), element(1, i));
      if (saturates) value = ClampToField(value, bits, is_signed);
      const Bits field = LowBits(bits) << i * bits;
      result = accumulates ? result + value
                           : (result & ~field) | (static_cast<Bits>(value) << i * bits & field);
    }
    warp.Write(operands[0], lane, result);
  });
}

}  // namespace

void AddVideoRows(Rows& rows) {
  rows.Add("vadd|vsub|vabsdiff|vmin|vmax u32|s32 u32|s32 u32|s32 {sat} {add|min|max}",
           ">0. 1. 2. 0?", ScalarVideo);
  rows.Add("vshl|vshr u32|s32 u32|s32 u32 {sat} clamp|wrap {add|min|max}", ">0. 1. 2. 0?",
           ScalarVideo);
  rows.Add("vset u32|s32 u32|s32 $order {add|min|max}", ">u32. 0. 1. u32?", ScalarVideo);
  rows.Add(
      "vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2|vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4 u32|s32 "
      "u32|s32 u32|s32 {sat|add}",
      ">0. 1. 2. 0", SimdVideo);
  rows.Add("vset2|vset4 u32|s32 u32|s32 $order {add}", ">u32. 0. 1. u32", SimdVideo);
}

}  // namespace cuseam::ptx
