// The part of RoutineDecoder that turns terms into operands.

#include <bit>
#include <utility>

#include "cuseam/fake_driver/ptx/decoding/routine_decoder.h"
#include "cuseam/fake_driver/ptx/execution/specials.h"
#include "cuseam/fake_driver/ptx/execution/windows.h"

namespace cuseam::ptx {
namespace {

Operand AsResult(Operand operand) {
  operand.is_result = true;
  return operand;
}

}  // namespace

Operand RoutineDecoder::NewRegister(Type type) {
  return {.offset = draft_.register_count++, .type = type};
}

// Registers are numbered as they are met, since most that are declared may never be used.
Operand RoutineDecoder::RegisterOf(const Term& term, Type type) {
  if (numbers_.size() <= term.index) numbers_.resize(body_.scopes().register_count());
  std::uint32_t& number = numbers_[term.index];
  if (number == 0) number = ++draft_.register_count;
  return {.offset = number - 1,
          .displacement = std::bit_cast<std::int32_t>(term.selector),
          .type = type,
          .is_negated = term.is_negated};
}

Operand RoutineDecoder::ResultOf(const Term& term, Type type) {
  if (term.kind == Term::Kind::kSink) return Absent({.type = type, .is_result = true});
  if (!IsWide(term.type) || IsWide(type)) return AsResult(RegisterOf(term, type));
  widenings_.push_back({AsResult(RegisterOf(term, Type::kB64)), NewRegister(type)});
  return AsResult(widenings_.back().from);
}

Operand RoutineDecoder::SourceOf(const Term& term, Type type) {
  if (term.kind == Term::Kind::kLiteral) return program_.Constant(term.literal.As(type), type);
  if (term.kind != Term::Kind::kRegister) return ValueOfName(term, type, false);
  Operand source = RegisterOf(term, type);
  if (IsWide(term.type) && !IsWide(type)) {
    source = NewRegister(type);
    Emit("cvt.u32.u64", {AsResult(source), RegisterOf(term, Type::kB64)});
  }
  if (term.literal.bits == 0) return source;
  const Operand sum = NewRegister(type);
  Emit(IsWide(type) ? "add.u64" : "add.u32",
       {AsResult(sum), source, program_.Constant(term.literal.bits, type)});
  return sum;
}

Operand RoutineDecoder::AddressOf(const Term& term, Space space) {
  if (term.kind == Term::Kind::kLiteral) return program_.Constant(term.literal.bits, Type::kU64);
  const auto displacement = static_cast<std::int64_t>(term.literal.bits);
  if (!std::in_range<std::int32_t>(displacement))
    return term.kind == Term::Kind::kRegister
               ? SourceOf(term, IsWide(term.type) ? Type::kU64 : Type::kU32)
               : ValueOfName(term, Type::kU64, space == Space::kGeneric);
  Operand address;
  if (term.kind == Term::Kind::kRegister) {
    address = RegisterOf(term, IsWide(term.type)         ? Type::kU64
                               : BitsOf(term.type) == 32 ? Type::kU32
                                                         : Type::kU16);
  } else if (const Variable& variable = *term.variable;
             space != Space::kGeneric && variable.space == space &&
             (space == Space::kLocal ||
              (space == Space::kParameter && !variable.is_kernel_parameter)) &&
             std::in_range<std::int32_t>(displacement +
                                         static_cast<std::int64_t>(variable.offset))) {
    address = draft_.routine.stack_base;
    address.displacement =
        static_cast<std::int32_t>(displacement + static_cast<std::int64_t>(variable.offset));
    return address;
  } else {
    Term name = term;
    name.literal.bits = 0;
    const bool is_shared = space == Space::kShared || space == Space::kCluster;
    address = ValueOfName(name, is_shared ? Type::kU32 : Type::kU64, space == Space::kGeneric);
  }
  address.displacement = static_cast<std::int32_t>(displacement);
  return address;
}

Operand RoutineDecoder::ValueOfName(const Term& term, Type type, bool is_generic) {
  const Bits addend = term.literal.bits;
  if (term.kind == Term::Kind::kFunction)
    return program_.Constant(AddressOfFunction(term.function->name), type);
  if (term.kind == Term::Kind::kSpecial) {
    if (SpecialAt(term.index).bank != Bank::kFrame)
      return program_.SpecialRegister(term.index, type);
    const Operand reading = NewRegister(type);
    Emit(Action{.run = ReadClock}, std::array{AsResult(reading)}).instruction.target =
        static_cast<std::int32_t>(term.index);
    return reading;
  }

  const Variable& variable = *term.variable;
  if (variable.space == Space::kShared)
    return program_.AddressOfShared(variable, addend + (is_generic ? kSharedWindow : 0), type);
  if (variable.space == Space::kGlobal || variable.space == Space::kConstant) {
    const std::optional<std::uint32_t> place =
        program_.symbols().PlaceAmongGlobals(unit_, variable);
    if (!place)
      FailAsUnimplemented(statement_->line, "the variable " + Quote(variable.name) +
                                                ", which no PTX here defines at module scope");
    if (!IsWide(type))
      FailAsUnimplemented(statement_->line, "a 32-bit address of " + Quote(variable.name));
    return program_.AddressOfGlobal(*place, addend, type);
  }
  const Bits offset = variable.offset + addend + (is_generic ? kLocalWindow : 0);
  if (function_.is_kernel)
    return program_.Constant(offset + (variable.is_kernel_parameter ? kKernelParameters : 0), type);
  const Operand address = NewRegister(Type::kU64);
  Emit("add.u64",
       {AsResult(address), draft_.routine.stack_base, program_.Constant(offset, Type::kU64)});
  if (IsWide(type)) return address;
  const Operand narrow = NewRegister(type);
  Emit("cvt.u32.u64", {AsResult(narrow), address});
  return narrow;
}

Operand RoutineDecoder::Absent(const Slot& slot) {
  Operand operand =
      slot.is_result ? AsResult(NewRegister(slot.type)) : program_.Constant(0, slot.type);
  operand.is_absent = true;
  return operand;
}

Operand RoutineDecoder::Passed(const Term& term, bool is_result) {
  if (term.kind != Term::Kind::kVariable) {
    const Type type = term.kind == Term::Kind::kRegister ? term.type : term.literal.type;
    return is_result ? ResultOf(term, type) : SourceOf(term, type);
  }
  const Variable& variable = *term.variable;
  if (variable.is_kernel_parameter || variable.offset + variable.size > INT32_MAX)
    FailAsUnimplemented(function_.line, "passing " + Quote(variable.name) + " to a function");
  return {.offset = static_cast<std::uint32_t>(variable.size),
          .displacement = static_cast<std::int32_t>(variable.offset),
          .bank = Bank::kStack,
          .is_result = is_result};
}

}  // namespace cuseam::ptx
