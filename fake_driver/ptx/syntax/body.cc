#include "cuseam/fake_driver/ptx/syntax/body.h"

#include <climits>

#include "cuseam/fake_driver/ptx/bounds.h"
#include "cuseam/fake_driver/ptx/execution/specials.h"

namespace cuseam::ptx {
namespace {

// Empty unless the suffix is such as "b0", "h10" or "b3210".
std::optional<Selector> ParseSelector(std::string_view suffix) {
  if (suffix.size() < 2 || suffix.size() > 5 || (suffix[0] != 'b' && suffix[0] != 'h'))
    return std::nullopt;
  Selector selector{.is_of_halves = suffix[0] == 'h'};
  for (const char digit : suffix.substr(1)) {
    if (digit < '0' || digit > (selector.is_of_halves ? '3' : '7')) return std::nullopt;
    selector.digits = selector.digits << 4 | (digit - '0');
    ++selector.count;
  }
  return selector;
}

}  // namespace

Body::Body(const Unit& unit, const Function& function)
    : unit_(unit), tokens_(function.body, function.line) {
  tokens_.Take("{");
  scopes_.Open(function.line);
  for (const Variable& result : function.results) results_.push_back(DeclareParameter(result));
  for (const Variable& parameter : function.parameters)
    parameters_.push_back(DeclareParameter(parameter));
}

Term Body::DeclareParameter(const Variable& parameter) {
  if (parameter.space == Space::kParameter)
    return {.kind = Term::Kind::kVariable,
            .variable = &scopes_.DeclareVariable(tokens_.line(), parameter)};
  return {.kind = Term::Kind::kRegister,
          .type = parameter.type,
          .index = scopes_.DeclareRegisters(tokens_.line(), parameter, std::nullopt),
          .variable = &parameter};
}

const Statement* Body::Next() {
  while (scopes_.is_open()) {
    statement_.line = tokens_.line();
    statement_.guard.reset();
    statement_.arguments.clear();
    statement_.terms.clear();
    if (tokens_.TakeIf("{")) {
      scopes_.Open(statement_.line);
    } else if (tokens_.TakeIf("}")) {
      scopes_.Close();
    } else if (tokens_.NextIsDirective()) {
      TakeDirective();
    } else if (tokens_.TakeIf("@")) {
      TakeTerm();
      statement_.guard = statement_.terms.back();
      statement_.terms.clear();
      if (statement_.guard->kind != Term::Kind::kRegister || statement_.guard->type != Type::kPred)
        tokens_.Refuse("the guard " + Quote(statement_.guard->text) +
                       " is not a predicate register");
      TakeInstruction(tokens_.TakeName());
      return &statement_;
    } else if (const std::string_view name = tokens_.TakeName(); tokens_.TakeIf(":")) {
      TakeLabel(name);
    } else {
      TakeInstruction(name);
      return &statement_;
    }
  }
  return nullptr;
}

void Body::TakeDirective() {
  if (tokens_.TakeIf(".loc")) return TakeLocation();
  if (tokens_.TakeIf(".pragma")) {
    while (tokens_.Take() != ";") continue;
    return;
  }
  const std::optional<Space> space = SpaceNamed(tokens_.Peek().substr(1));
  if (!space || space == Space::kCluster) tokens_.RefuseNext();
  tokens_.Take();
  const Variable type = TakeVariableType(tokens_, *space);
  do {
    Variable variable = TakeVariableName(tokens_, type);
    std::optional<std::size_t> count;
    if (space == Space::kRegister && tokens_.TakeIf("<")) {
      count = TakeCount(tokens_, INT_MAX);
      tokens_.Take(">");
    }
    if (tokens_.TakeIf("=")) TakeInitializer(tokens_, variable);
    if (space == Space::kRegister) {
      scopes_.DeclareRegisters(statement_.line, variable, count);
    } else {
      scopes_.DeclareVariable(statement_.line, std::move(variable));
    }
  } while (tokens_.TakeIf(","));
  tokens_.Take(";");
}

// nvcc names its own headers by a path from its folder.
bool Body::IsInToolkit(const Location& location) const {
  return unit_.FileName(location[0]).find("/bin/../") != std::string_view::npos;
}

// What is inlined from the toolkit, as atomicAdd is, takes the line that called for it.
void Body::TakeLocation() {
  const auto take = [&] {
    Location location{};
    for (unsigned& number : location) number = TakeCount(tokens_, INT_MAX);
    return location;
  };
  Location shown = take();
  if (tokens_.TakeIf(",")) {
    while (tokens_.Take() != "inlined_at") continue;
    Location caller = take();
    if (const auto known = users_lines_.find(caller); known != users_lines_.end())
      caller = known->second;
    if (IsInToolkit(shown) && !IsInToolkit(caller)) shown = users_lines_[shown] = caller;
  }
  statement_.source_file = shown[0];
  statement_.source_line = shown[1];
}

void Body::TakeLabel(std::string_view name) {
  if (tokens_.TakeIf(".branchtargets")) {
    scopes_.DeclareOther(
        statement_.line, name,
        {.kind = Term::Kind::kLabels, .index = static_cast<std::uint32_t>(label_lists_.size())});
    std::vector<std::uint32_t>& uses = label_lists_.emplace_back();
    do {
      uses.push_back(scopes_.UseLabel(statement_.line, tokens_.TakeName()));
    } while (tokens_.TakeIf(","));
    tokens_.Take(";");
  } else if (tokens_.TakeIf(".callprototype") || tokens_.TakeIf(".calltargets")) {
    scopes_.DeclareOther(statement_.line, name, {.kind = Term::Kind::kPrototype});
    while (tokens_.Take() != ";") continue;
  } else {
    scopes_.DefineLabel(statement_.line, name, statements_);
  }
}

void Body::TakeInstruction(std::string_view spelling) {
  if (tokens_.NextIsDirective()) {
    joined_spelling_ = spelling;
    while (tokens_.NextIsDirective()) joined_spelling_ += tokens_.Take();
    spelling = joined_spelling_;
  }
  statement_.spelling = spelling;
  ++statements_;
  if (tokens_.TakeIf(";")) return;
  const bool is_call = spelling.starts_with("call");
  do {
    TakeArgument(false, is_call);
    if (tokens_.TakeIf("|")) TakeArgument(true, is_call);
  } while (tokens_.TakeIf(","));
  tokens_.Take(";");
}

void Body::TakeArgument(bool follows_bar, bool is_of_call) {
  using enum Argument::Shape;
  Argument argument{kPlain, follows_bar, static_cast<std::uint32_t>(statement_.terms.size())};
  if (tokens_.TakeIf("{")) {
    argument.shape = kBraced;
    TakeTerms("}");
  } else if (tokens_.TakeIf("[")) {
    argument.shape = kAddress;
    TakeAddress();
  } else if (is_of_call && tokens_.TakeIf("(")) {
    argument.shape = kParenthesized;
    if (!tokens_.TakeIf(")")) TakeTerms(")");
  } else if (TakeTerm()) {
    argument.shape = kBraced;
  }
  argument.count = statement_.terms.size() - argument.first;
  statement_.arguments.push_back(argument);
}

void Body::TakeAddress() {
  do {
    if (tokens_.TakeIf("{")) {
      TakeTerms("}");
    } else {
      TakeTerm();
    }
  } while (tokens_.TakeIf(","));
  tokens_.Take("]");
}

void Body::TakeTerms(std::string_view end) {
  do {
    TakeTerm();
  } while (tokens_.TakeIf(","));
  tokens_.Take(end);
}

bool Body::TakeTerm() {
  if (statement_.terms.size() >= kMostOperands)
    tokens_.Refuse("an instruction has more than " + std::to_string(kMostOperands) + " operands");
  const auto precedes_name = [](Tokens ahead) {
    return ahead.Take(), ahead.NextIsName() && ahead.Peek() != "WARP_SZ";
  };
  const bool is_negated =
      (tokens_.Peek() == "!" || tokens_.Peek() == "-") && precedes_name(tokens_);
  if (is_negated) tokens_.Take();
  if (!tokens_.NextIsName() || tokens_.Peek() == "WARP_SZ") {
    const std::string_view text = tokens_.Peek();
    statement_.terms.push_back(
        {.kind = Term::Kind::kLiteral, .literal = TakeExpression(tokens_), .text = text});
    return false;
  }

  const std::string_view text = tokens_.Take();
  const std::string_view name = text.substr(0, std::ranges::find(text, '.') - text.begin());
  Term term;
  if (std::optional<Scopes::Name> local = scopes_.Find(name)) {
    term = local->term;
    if (term.kind == Term::Kind::kRegister) {
      local->term.text = text;
      local->term.is_negated = is_negated;
      if (tokens_.Peek() == "+") local->term.literal.bits = TakeInteger(tokens_);
      return AddRegister(*local, text.substr(std::min(name.size() + 1, text.size())));
    }
  } else if (const Symbol* symbol = unit_.Find(text)) {
    term = {.kind = symbol->variable != nullptr ? Term::Kind::kVariable : Term::Kind::kFunction,
            .variable = symbol->variable,
            .function = symbol->function};
  } else if (const std::optional<std::uint32_t> special = FindSpecial(text)) {
    term = {.kind = Term::Kind::kSpecial, .type = SpecialAt(*special).type, .index = *special};
  } else if (text != "_") {
    term = {.kind = Term::Kind::kLabel, .index = scopes_.UseLabel(tokens_.line(), text)};
  }
  term.text = text;
  term.is_negated = is_negated;
  if (term.kind == Term::Kind::kVariable && tokens_.TakeIf("[")) {
    term.literal.bits = static_cast<Bits>(TakeInteger(tokens_)) * term.variable->vector *
                        SizeOf(term.variable->type);
    tokens_.Take("]");
  } else if (tokens_.Peek() == "+") {
    term.literal.bits = TakeInteger(tokens_);
  }
  statement_.terms.push_back(term);
  return false;
}

bool Body::AddRegister(Scopes::Name name, std::string_view suffix) {
  if (suffix.empty()) {
    for (unsigned i = 0; i < name.vector; ++i, ++name.term.index)
      statement_.terms.push_back(name.term);
    return name.vector > 1;
  }
  const std::size_t element =
      suffix.size() == 1 ? std::string_view("xyzwrgba").find(suffix) : std::string_view::npos;
  if (element != std::string_view::npos && name.vector > 1 && element % 4 < name.vector) {
    name.term.index += element % 4;
  } else if (const std::optional<Selector> selector = ParseSelector(suffix)) {
    name.term.selector = *selector;
  } else {
    tokens_.Refuse("the register " + Quote(name.term.text) + " has no such part");
  }
  statement_.terms.push_back(name.term);
  return false;
}

}  // namespace cuseam::ptx
