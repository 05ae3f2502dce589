#include "cuseam/fake_driver/ptx/syntax/declarations.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "cuseam/fake_driver/ptx/bounds.h"
#include "cuseam/fake_driver/ptx/syntax/literals.h"

namespace cuseam::ptx {
namespace {

constexpr std::size_t kLargestVariable = std::size_t{1} << 40;
constexpr std::size_t kLargestAlignment = std::size_t{1} << 30;

// The other formats exist only in instructions.
bool CanBeDeclared(Type type, Space space) {
  if (type == Type::kPred) return space == Space::kRegister;
  if (IsFloat(type))
    return ElementOf(type) == Type::kF16 || type == Type::kF32 || type == Type::kF64;
  return BitsOf(type) >= 8 && !IsPair(type);
}

class InitializerParser {
 public:
  InitializerParser(Tokens& tokens, Variable& variable)
      : tokens_(tokens), variable_(variable), extents_(variable.extents) {
    if (variable.vector > 1) extents_.push_back(variable.vector);
  }

  // A short list is not padded: its values follow those of the list before it.
  void TakeList(std::size_t depth) {
    if (depth == extents_.size()) return TakeValue();
    tokens_.Take("{");
    std::size_t count = 0;
    if (tokens_.Peek() != "}") {
      do {
        if (++count > extents_[depth] && extents_[depth] != 0)
          tokens_.Refuse(Quote(variable_.name) + " has too many initial values");
        TakeList(depth + 1);
      } while (tokens_.TakeIf(","));
    }
    tokens_.Take("}");
    if (depth == 0 && extents_[0] == 0) {
      variable_.size = count * SizeOf(variable_.type);
      for (std::size_t i = 1; i < extents_.size(); ++i) variable_.size *= extents_[i];
    }
  }

 private:
  bool NextIsSymbol() const { return tokens_.NextIsName() && tokens_.Peek() != "WARP_SZ"; }

  void TakeValue() {
    Bits bits[2] = {};
    if (NextIsSymbol()) {
      TakeAddress(0, SizeOf(variable_.type));
    } else if (const Literal literal = TakeExpression(tokens_); tokens_.TakeIf("(")) {
      bits[0] = TakeMasked(literal.bits);
    } else if (!IsUntyped(variable_.type) && IsFloat(literal.type) != IsFloat(variable_.type)) {
      tokens_.Refuse("an initial value of " + Quote(variable_.name) + " is of another type");
    } else {
      bits[0] = literal.As(variable_.type);
    }
    if (variable_.initial.size() >= kLargestInitializer)
      tokens_.Refuse("an initializer is above 1 GiB");
    variable_.initial.append(reinterpret_cast<const char*>(bits), SizeOf(variable_.type));
  }

  // 0xFF00(x) is the second byte of x.
  Bits TakeMasked(Bits mask) {
    const unsigned shift = std::countr_zero(mask) % 64;
    if (shift % 8 != 0 || mask >> shift != 0xff) tokens_.Refuse("a mask must choose one byte");
    Bits byte = 0;
    if (NextIsSymbol()) {
      TakeAddress(shift / 8, 1);
    } else {
      byte = (TakeInteger(tokens_) & mask) >> shift;
    }
    tokens_.Take(")");
    return byte;
  }

  void TakeAddress(unsigned first_byte, unsigned size) {
    std::string_view symbol = tokens_.TakeName();
    if (symbol == "generic" && tokens_.TakeIf("(")) {
      symbol = tokens_.TakeName();
      tokens_.Take(")");
    }
    const std::int64_t addend = tokens_.Peek() == "+" ? TakeInteger(tokens_) : 0;
    variable_.addresses.push_back(
        {variable_.initial.size(), std::string(symbol), addend, first_byte, std::min(size, 8U)});
  }

  Tokens& tokens_;
  Variable& variable_;
  std::vector<std::size_t> extents_;
};

}  // namespace

Variable TakeVariableType(Tokens& tokens, Space space) {
  Variable variable{.space = space};
  bool is_pointer = false;  // Then the rest describes what it points to.
  while (tokens.NextIsDirective()) {
    const std::string_view word = tokens.Peek().substr(1);
    const Type type = word.ends_with("ref") ? Type::kB64 : TypeNamed(word);
    const bool is_known = word == "align" || word == "attribute" || word == "v2" || word == "v4" ||
                          word == "ptr" || (is_pointer && SpaceNamed(word)) ||
                          (CanBeDeclared(type, space) && variable.type == Type::kNone);
    if (!is_known) tokens.RefuseNext();
    tokens.Take();
    if (word == "align") {
      const std::size_t alignment = TakeCount(tokens, kLargestAlignment);
      if (!std::has_single_bit(alignment)) tokens.Refuse("an alignment must be a power of two");
      if (!is_pointer) variable.alignment = alignment;
    } else if (word == "attribute") {
      tokens.Take("(");
      tokens.Take(".managed");
      tokens.Take(")");
      variable.is_managed = true;
    }
    if (word == "v2" || word == "v4") variable.vector = word[1] - '0';
    if (type != Type::kNone) variable.type = type;
    is_pointer |= word == "ptr";
  }
  if (variable.type == Type::kNone) tokens.Refuse("a declaration has no type");
  variable.size = variable.vector * std::max(SizeOf(variable.type), 1U);
  variable.alignment = std::max(variable.alignment, variable.size);
  return variable;
}

Variable TakeVariableName(Tokens& tokens, Variable of_type) {
  Variable variable = std::move(of_type);
  if (tokens.Peek().find('.') != std::string_view::npos) tokens.RefuseNext();
  variable.name = tokens.TakeName();
  std::size_t size = variable.size;
  while (tokens.TakeIf("[")) {
    const bool is_open = variable.extents.empty() && tokens.Peek() == "]";
    const std::size_t extent = is_open ? 0 : TakeCount(tokens, kLargestVariable);
    tokens.Take("]");
    if (__builtin_mul_overflow(size, std::max<std::size_t>(extent, 1), &size) ||
        size >= kLargestVariable || variable.extents.size() == kDeepestNesting) {
      tokens.Refuse("the array " + Quote(variable.name) + " is too large");
    }
    variable.extents.push_back(extent);
    variable.size *= extent;
  }
  if (variable.space == Space::kRegister && !variable.extents.empty())
    tokens.Refuse("a register cannot be an array");
  return variable;
}

void TakeInitializer(Tokens& tokens, Variable& variable) {
  if ((variable.space != Space::kGlobal && variable.space != Space::kConstant) ||
      variable.linkage == Linkage::kExternal) {
    tokens.Refuse(Quote(variable.name) + " cannot have an initial value");
  }
  InitializerParser(tokens, variable).TakeList(0);
  if (variable.initial.size() > variable.size || variable.size >= kLargestVariable)
    tokens.Refuse(Quote(variable.name) + " has too many initial values");
}

std::vector<Variable> TakeParameters(Tokens& tokens) {
  std::vector<Variable> parameters;
  tokens.Take("(");
  if (tokens.TakeIf(")")) return parameters;
  do {
    const Space space = tokens.TakeIf(".reg") ? Space::kRegister : Space::kParameter;
    if (space == Space::kParameter) tokens.Take(".param");
    parameters.push_back(TakeVariableName(tokens, TakeVariableType(tokens, space)));
  } while (tokens.TakeIf(","));
  tokens.Take(")");
  return parameters;
}

}  // namespace cuseam::ptx
