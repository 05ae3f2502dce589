#include "cuseam/fake_driver/ptx/decoding/routine_decoder.h"

#include <algorithm>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/ptx/decoding/operand_rules.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"

namespace cuseam::ptx {
namespace {

const Action& ForObserversAlone() {
  static const Action& action =
      *new Action{Action::Role::kOrdinary, [](Warp&, const Instruction&, Mask) {}};
  return action;
}

}  // namespace

RoutineDecoder::RoutineDecoder(ProgramBuilder& program, const Definition& definition)
    : program_(program),
      unit_(*definition.unit),
      function_(*definition.function),
      body_(unit_, function_),
      carry_(NewRegister(Type::kPred)) {
  Routine& routine = draft_.routine;
  const std::size_t statements = std::ranges::count(function_.body, ';');
  draft_.steps.reserve(statements + statements / 8);
  routine.operands.reserve(3 * statements);
  routine.name = function_.name;
  routine.unit = &unit_;
  routine.stack_base =
      function_.is_kernel ? program_.Constant(0, Type::kU64) : NewRegister(Type::kU64);
  if (function_.is_kernel) return;
  for (const auto& [terms, passed] : {std::pair(&body_.parameters(), &routine.parameters),
                                      {&body_.results(), &routine.results}}) {
    for (const Term& term : *terms) {
      if (term.kind == Term::Kind::kRegister &&
          (term.variable->vector > 1 || term.type == Type::kB128))
        FailAsUnimplemented(function_.line, "a parameter in a vector register");
      passed->push_back(Passed(term, false));
    }
  }
}

Routine RoutineDecoder::Decode() && {
  Statement end;
  while ((statement_ = body_.Next()) != nullptr) {
    first_steps_.push_back(static_cast<std::int32_t>(draft_.steps.size()));
    DecodeStatement();
    end.line = statement_->line;
  }
  statement_ = &end;
  guard_.reset();
  first_steps_.push_back(static_cast<std::int32_t>(draft_.steps.size()));
  Emit("ret", {}).meaning.values = Meaning::Values::kReturns;
  return Finish();
}

void RoutineDecoder::DecodeStatement() {
  using enum Action::Role;
  const Form& form = program_.forms().Match(*statement_, unit_.dialect(), arguments_);
  const bool only_orders = form.action.role == kNothing && program_.shown() != Shown::kNone &&
                           form.meaning.order != Meaning::Order::kNone;
  const Action& action = only_orders ? ForObserversAlone() : form.action;
  if (action.role == kUnimplemented)
    FailAsUnimplemented(statement_->line, Quote(statement_->spelling));
  if (action.role == kNothing) return;
  guard_.reset();
  if (statement_->guard) guard_ = RegisterOf(*statement_->guard, Type::kPred);
  if (action.role == kBranch) return EmitBranch(statement_->terms[0].index, guard_);

  if (guard_ && std::ranges::none_of(form.slots, &Slot::is_result)) ShowDecision(*guard_);

  // Only straight instructions have guards. The others are branched round.
  const bool is_branched_round =
      guard_ && (action.flow != Flow::kStraight || action.role == kIndexedBranch);
  const std::size_t branch = draft_.steps.size();
  if (is_branched_round) {
    guard_->is_negated = !guard_->is_negated;
    Emit(Action(), std::span<const Operand>()).instruction.flow = Flow::kBranch;
    guard_.reset();
  }
  operands_.clear();
  widenings_.clear();
  if (action.role == kCall) {
    DecodeCall(action);
    draft_.steps.back().meaning = form.meaning;
  } else if (action.role == kIndexedBranch) {
    DecodeIndexedBranch();
  } else if (action.role != kParameterLoad || !DecodeKernelArguments(form)) {
    DecodeOperands(form);
    Emit(action, operands_).meaning = form.meaning;
    for (const Action* part = action.then.get(); part != nullptr; part = part->then.get())
      Emit(*part, operands_);
    for (const auto& [to, from] : widenings_)
      Emit(IsSigned(from.type) ? "cvt.s64.s32" : "cvt.u64.u32", {to, from});
  }
  if (is_branched_round)
    draft_.steps[branch].instruction.target = static_cast<std::int32_t>(draft_.steps.size());
}

void RoutineDecoder::DecodeOperands(const Form& form) {
  for (std::size_t i = 0; i < form.slots.size(); ++i) {
    const Slot& slot = form.slots[i];
    if (arguments_[i] == nullptr) {
      operands_.push_back(slot.kind == Slot::Kind::kCarry ? carry_ : Absent(slot));
      operands_.back().is_result = slot.is_result;
      continue;
    }
    const std::span<const Term> terms = statement_->TermsOf(*arguments_[i]);
    if (slot.kind == Slot::Kind::kTexel) {
      DecodeTexel(terms);
      continue;
    }
    if (slot.kind != Slot::Kind::kValue) {
      operands_.push_back(AddressOf(terms[0], slot.space));
      operands_.back().is_address = true;
      for (const Term& coordinate : terms.subspan(1))
        operands_.push_back(SourceOf(coordinate, Type::kS32));
      continue;
    }
    const bool is_two = slot.type == Type::kB128;
    const Type type = is_two ? Type::kB64 : slot.type;
    for (Term term : terms) {
      for (int half = 0; half < (is_two ? 2 : 1); ++half, ++term.index)
        operands_.push_back(slot.is_result ? ResultOf(term, type) : SourceOf(term, type));
    }
  }
}

void RoutineDecoder::DecodeTexel(std::span<const Term> terms) {
  operands_.push_back(SourceOf(terms[0], Type::kB64));
  for (std::size_t i = 1; i <= kTexelCoordinates; ++i) {
    if (i >= terms.size()) {
      operands_.push_back(Absent({.type = Type::kB32}));
      continue;
    }
    const bool is_float = terms[i].kind == Term::Kind::kLiteral && IsFloat(terms[i].literal.type);
    operands_.push_back(SourceOf(terms[i], is_float ? Type::kF32 : Type::kB32));
  }
}

// Reading a kernel's parameter is a copy from the launch's bank.
bool RoutineDecoder::DecodeKernelArguments(const Form& form) {
  const Term& address = statement_->TermsOf(*arguments_[1])[0];
  const Variable* parameter = address.variable;
  const std::span<const Term> results = statement_->TermsOf(*arguments_[0]);
  const Type type = form.slots[0].type;
  const std::size_t size = results.size() * SizeOf(type);
  if (parameter == nullptr || !parameter->is_kernel_parameter || type == Type::kB128 ||
      address.literal.bits > parameter->size || size > parameter->size - address.literal.bits) {
    return false;
  }
  std::size_t offset = parameter->offset + address.literal.bits;
  for (const Term& result : results) {
    const Type held = IsWide(result.type) ? Type::kB64 : Type::kB32;
    Emit(IsWide(held) ? "mov.b64" : "mov.b32",
         {ResultOf(result, held), program_.KernelArgument(offset, type, held)});
    offset += SizeOf(type);
  }
  return true;
}

void RoutineDecoder::DecodeIndexedBranch() {
  const Operand index = SourceOf(statement_->terms[0], Type::kU32);
  Bits place = 0;
  for (const std::uint32_t label : body_.LabelsOf(statement_->terms[1])) {
    const Operand is_chosen = NewRegister(Type::kPred);
    Operand result = is_chosen;
    result.is_result = true;
    Emit("setp.eq.u32", {result, Absent({.type = Type::kPred, .is_result = true}), index,
                         program_.Constant(place++, Type::kU32)});
    EmitBranch(label, is_chosen);
  }
  Emit("trap", {});
}

// Its operands are the target, the results and then the arguments.
void RoutineDecoder::DecodeCall(const Action& action) {
  const auto [results, target, arguments] = PartsOfCall(*statement_);
  const Function* callee = target->function;
  std::optional<Definition> definition;
  std::optional<SystemCall> system_call;
  if (callee == nullptr) {
    program_.ReachAllWhoseAddressIsTaken();
  } else if (definition = program_.symbols().Resolve(unit_, *callee); !definition) {
    system_call = FindSystemCall(callee->name);
    if (!system_call || system_call->results != results.size() ||
        system_call->parameters != arguments.size())
      FailAsUnimplemented(statement_->line, "the function " +
                                                internal::Demangle(std::string(callee->name)) +
                                                ", which has no PTX here");
  }
  operands_.push_back(callee == nullptr ? SourceOf(*target, Type::kU64)
                                        : Absent({.type = Type::kU64}));
  for (const Term& result : results) operands_.push_back(Passed(result, true));
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool is_typed = arguments[i].kind == Term::Kind::kLiteral && callee != nullptr &&
                          callee->parameters[i].type != Type::kB128;
    operands_.push_back(is_typed ? SourceOf(arguments[i], callee->parameters[i].type)
                                 : Passed(arguments[i], false));
  }
  Instruction& call =
      Emit(system_call ? Action{.run = system_call->run} : action, operands_).instruction;
  if (definition) call.target = static_cast<std::int32_t>(program_.Reach(*definition));
}

Draft::Step& RoutineDecoder::Emit(const Action& action, std::span<const Operand> operands) {
  std::vector<Operand>& all = draft_.routine.operands;
  draft_.steps.push_back({{.run = action.run,
                           .closure = action.closure.get(),
                           .guard = guard_.value_or(Operand()),
                           .operand_count = static_cast<std::uint16_t>(operands.size()),
                           .members = action.members,
                           .flow = guard_ ? Flow::kGuarded : action.flow,
                           .line = static_cast<std::uint32_t>(statement_->line),
                           .source_file = statement_->source_file,
                           .source_line = statement_->source_line},
                          static_cast<std::uint32_t>(all.size()),
                          action.role,
                          action.reads_results});
  all.insert(all.end(), operands.begin(), operands.end());
  return draft_.steps.back();
}

Draft::Step& RoutineDecoder::Emit(std::string_view spelling,
                                  std::initializer_list<Operand> operands) {
  return Emit(program_.forms().ActionOf(spelling), std::span(operands));
}

void RoutineDecoder::EmitBranch(std::uint32_t label, const std::optional<Operand>& guard) {
  if (guard) ShowDecision(*guard);
  to_labels_.emplace_back(draft_.steps.size(), label);
  Instruction& branch = Emit(Action(), std::span<const Operand>()).instruction;
  branch.flow = guard ? Flow::kBranch : Flow::kJump;
  branch.guard = guard.value_or(Operand());
}

void RoutineDecoder::ShowDecision(const Operand& guard) {
  if (program_.shown() != Shown::kAll) return;
  Draft::Step& step = Emit(ForObserversAlone(), std::array{guard});
  step.instruction.flow = Flow::kStraight;
  step.meaning.values = Meaning::Values::kDecides;
}

Routine RoutineDecoder::Finish() {
  for (const auto& [step, label] : to_labels_)
    draft_.steps[step].instruction.target = first_steps_[body_.scopes().TargetOf(label)];
  ForwardConstants(draft_);
  FoldAddresses(draft_, program_.constants());
  if (function_.is_kernel) FindEndings(draft_);
  OrderBlocks(draft_);
  if (program_.shown() != Shown::kNone) program_.Show(draft_);
  PlaceRegisters(draft_);

  Routine routine = std::move(draft_.routine);
  routine.stack_bytes = body_.scopes().stack_bytes();
  routine.stack_alignment = body_.scopes().stack_alignment();
  routine.instructions.reserve(draft_.steps.size());
  for (Draft::Step& step : draft_.steps) {
    if (step.is_branch())
      step.instruction.target -= static_cast<std::int32_t>(routine.instructions.size());
    step.instruction.operands = routine.operands.data() + step.first_operand;
    routine.instructions.push_back(step.instruction);
  }
  return routine;
}

}  // namespace cuseam::ptx
