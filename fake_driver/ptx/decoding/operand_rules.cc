#include "cuseam/fake_driver/ptx/decoding/operand_rules.h"

#include <algorithm>
#include <bit>

namespace cuseam::ptx {
namespace {

bool RegisterFits(const Slot& slot, Type held, bool is_in_vector) {
  const Type wanted = slot.type;
  if (wanted == Type::kPred || held == Type::kPred) return wanted == held;
  const bool is_wider = slot.may_be_wider && BitsOf(held) > BitsOf(wanted) && held != Type::kB128;
  if (BitsOf(held) != BitsOf(wanted) && !is_wider) return false;
  if (IsUntyped(held) || IsUntyped(wanted) || (is_in_vector && !is_wider)) return true;
  if (wanted == Type::kTf32) return held == Type::kF32;
  return IsInteger(wanted) ? IsInteger(held) || IsPair(held) : held == wanted;
}

bool LiteralFits(Type wanted, const Literal& literal) {
  if (wanted == Type::kF32 || wanted == Type::kF64) return IsFloat(literal.type);
  if (IsUntyped(wanted) && IsFloat(literal.type)) return BitsOf(wanted) == BitsOf(literal.type);
  return !IsFloat(wanted) && !IsFloat(literal.type) && wanted != Type::kB128;
}

bool ValueFits(const Slot& slot, const Term& term, bool is_in_vector) {
  using enum Term::Kind;
  if (term.is_negated && (slot.is_result || (slot.type != Type::kPred && !slot.may_have_selector)))
    return false;
  if (term.selector.count > 0 && !slot.may_have_selector) return false;
  const bool takes_names = slot.may_be_name && !IsFloat(slot.type) && slot.type != Type::kB128;
  switch (term.kind) {
    case kRegister:
      return !slot.must_be_literal &&
             (term.literal.bits == 0 || (!slot.is_result && IsInteger(slot.type))) &&
             RegisterFits(slot, term.type, is_in_vector);
    case kLiteral:
      return !slot.is_result &&
             (LiteralFits(slot.type, term.literal) || (is_in_vector && slot.type != Type::kB128));
    case kSpecial:
      return takes_names && (slot.type == Type::kPred) == (term.type == Type::kPred);
    case kVariable:
    case kFunction:
      return takes_names && !slot.may_be_wider && BitsOf(slot.type) >= 16;
    default:
      return term.kind == kSink && slot.is_result && (slot.may_be_sink || is_in_vector);
  }
}

bool AddressFits(Space space, const Term& base) {
  if (base.is_negated || base.selector.count > 0) return false;
  if (base.kind == Term::Kind::kLiteral) return !IsFloat(base.literal.type);
  if (base.kind == Term::Kind::kVariable) {
    const Space own = base.variable->space;
    return space == Space::kGeneric || space == own ||
           (space == Space::kCluster && own == Space::kShared);
  }
  const unsigned least_bits = space == Space::kGeneric || space == Space::kGlobal ? 64 : 16;
  return base.kind == Term::Kind::kRegister && !IsFloat(base.type) &&
         BitsOf(base.type) >= least_bits && base.type != Type::kB128;
}

bool HaveOneWidth(std::span<const Term> terms) {
  unsigned widths = 0;
  for (const Term& term : terms)
    widths |= term.kind == Term::Kind::kRegister ? BitsOf(term.type) : 0;
  return std::popcount(widths) <= 1;
}

bool ArgumentFits(const Statement& statement, const Slot& slot, const Argument& argument) {
  using enum Argument::Shape;
  const std::span<const Term> terms = statement.TermsOf(argument);
  switch (slot.kind) {
    case Slot::Kind::kAddress:
    case Slot::Kind::kTensor: {
      const bool is_element = argument.shape == kPlain && terms[0].kind == Term::Kind::kVariable;
      const auto is_coordinate = [](const Term& term) {
        return ValueFits({.type = Type::kS32}, term, true);
      };
      return (argument.shape == kAddress || is_element) && terms.size() == slot.count &&
             AddressFits(slot.space, terms[0]) &&
             std::ranges::all_of(terms.subspan(1), is_coordinate);
    }
    case Slot::Kind::kTexel: {
      const auto is_coordinate = [](const Term& term) {
        return ValueFits({.type = Type::kB32}, term, true);
      };
      const bool is_padded = slot.count > 1 && terms.size() == 1 + kTexelCoordinates;
      return argument.shape == kAddress && (terms.size() == slot.count || is_padded) &&
             terms[0].kind == Term::Kind::kRegister &&
             ValueFits({.type = Type::kB64}, terms[0], false) &&
             std::ranges::all_of(terms.subspan(1), is_coordinate);
    }
    case Slot::Kind::kLabel:
      return argument.shape == kPlain && terms[0].kind == Term::Kind::kLabel;
    case Slot::Kind::kLabels:
      return argument.shape == kPlain && terms[0].kind == Term::Kind::kLabels;
    default:
      return HaveOneWidth(terms) && (argument.shape == kBraced || argument.shape == kPlain) &&
             terms.size() == slot.count && std::ranges::all_of(terms, [&](const Term& term) {
               return ValueFits(slot, term, argument.shape == kBraced);
             });
  }
}

bool CanBePassed(std::span<const Term> terms, const std::vector<Variable>* declared,
                 bool are_results) {
  if (declared != nullptr && declared->size() != terms.size()) return false;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Term& term = terms[i];
    std::size_t size = 0;
    if (term.kind == Term::Kind::kVariable && term.variable->space == Space::kParameter) {
      size = term.variable->size;
    } else if (term.kind == Term::Kind::kRegister && term.type != Type::kB128) {
      size = std::max(SizeOf(term.type), 1U);
    } else if (term.kind != (are_results ? Term::Kind::kSink : Term::Kind::kLiteral)) {
      return false;
    }
    if (declared != nullptr && size != 0 && (*declared)[i].size != 0 && size != (*declared)[i].size)
      return false;
  }
  return true;
}

bool CallFits(const Statement& statement) {
  const auto [results, target, arguments] = PartsOfCall(statement);
  if (target == nullptr) return false;
  const Function* callee = target->function;
  if (callee == nullptr && (target->kind != Term::Kind::kRegister || BitsOf(target->type) != 64))
    return false;
  return (callee == nullptr || !callee->is_kernel) &&
         CanBePassed(results, callee != nullptr ? &callee->results : nullptr, true) &&
         CanBePassed(arguments, callee != nullptr ? &callee->parameters : nullptr, false);
}

}  // namespace

bool AssignArguments(const Statement& statement, std::span<const Slot> slots,
                     std::vector<const Argument*>& arguments) {
  arguments.clear();
  auto next = statement.arguments.begin();
  for (const Slot& slot : slots) {
    if (slot.kind == Slot::Kind::kAnything) return true;
    if (slot.kind == Slot::Kind::kCall) return CallFits(statement);
    const bool is_written = slot.kind != Slot::Kind::kCarry && !slot.is_left_out;
    const bool fits = is_written && next != statement.arguments.end() &&
                      next->follows_bar == slot.follows_bar && ArgumentFits(statement, slot, *next);
    if (is_written && !fits && !slot.is_optional) return false;
    arguments.push_back(fits ? &*next++ : nullptr);
  }
  return next == statement.arguments.end();
}

CallParts PartsOfCall(const Statement& statement) {
  std::span<const Argument> rest = statement.arguments;
  const auto take = [&](Argument::Shape shape) -> std::span<const Term> {
    if (rest.empty() || rest[0].shape != shape || rest[0].follows_bar) return {};
    return statement.TermsOf(std::exchange(rest, rest.subspan(1))[0]);
  };
  const std::span<const Term> results = take(Argument::Shape::kParenthesized);
  const std::span<const Term> target = take(Argument::Shape::kPlain);
  const std::span<const Term> arguments = take(Argument::Shape::kParenthesized);
  const std::span<const Term> prototype = take(Argument::Shape::kPlain);
  if (target.empty() || !rest.empty() || prototype.empty() != (target[0].function != nullptr))
    return {};
  return {results, target.data(), arguments};
}

}  // namespace cuseam::ptx
