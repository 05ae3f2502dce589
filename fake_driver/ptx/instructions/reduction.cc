#include "cuseam/fake_driver/ptx/instructions/reduction.h"

#include "cuseam/fake_driver/ptx/execution/access.h"
#include "cuseam/fake_driver/ptx/instructions/extremes.h"
#include "cuseam/fake_driver/ptx/instructions/formats.h"

namespace cuseam::ptx {

Reduction::Reduction(const Spelling& spelling, Type type)
    : Reduction(OperationIn(spelling), type) {}

int Reduction::OperationIn(const Spelling& spelling) {
  return spelling.Which({"and", "or", "xor", "add", "inc", "dec", "min", "max"});
}

Bits Reduction::operator()(Bits old, Bits value, bool flushes) const {
  if (!IsPair(type_)) return OfElement(old, value, flushes) & LowBits(BitsOf(type_));
  return OfElement(old, value, flushes) | OfElement(old >> 16, value >> 16, flushes) << 16;
}

Bits Reduction::OfElement(Bits old, Bits value, bool flushes) const {
  const Type type = ElementOf(type_);
  old = Extend(old, type);
  value = Extend(value, type);
  if (IsFloat(type) && operation_ != kExchange) {
    if (operation_ != kAdd)
      return Narrow(Extreme(operation_ == kMin, Widen(old, type), Widen(value, type)), type);
    if (type != Type::kF32) return Narrow(Widen(old, type) + Widen(value, type), type);
    return ToBits(Canonical(FlushIf(flushes, FlushIf(flushes, FromBits<float>(old)) +
                                                 FlushIf(flushes, FromBits<float>(value)))));
  }
  const bool is_less =
      IsSigned(type) ? static_cast<s64>(old) < static_cast<s64>(value) : old < value;
  switch (operation_) {
    case kAnd:
      return old & value;
    case kOr:
      return old | value;
    case kXor:
      return old ^ value;
    case kAdd:
      return old + value;
    case kIncrement:
      return old >= value ? 0 : old + 1;
    case kDecrement:
      return old == 0 || old > value ? value : old - 1;
    case kMin:
      return is_less ? old : value;
    case kMax:
      return is_less ? value : old;
    default:
      return value;
  }
}

Bits Reduction::ApplyAtomically(std::byte* at, Bits value, bool flushes) const {
  Bits old = LoadAtomically(at, SizeOf(type_));
  while (!CompareAndSwap(at, SizeOf(type_), old, (*this)(old, value, flushes))) continue;
  return old;
}

}  // namespace cuseam::ptx
