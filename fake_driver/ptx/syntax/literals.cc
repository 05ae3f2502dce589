#include "cuseam/fake_driver/ptx/syntax/literals.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <compare>

#include "cuseam/fake_driver/ptx/bounds.h"

namespace cuseam::ptx {
namespace {

double RealOf(const Literal& literal) {
  return literal.type == Type::kF32 ? std::bit_cast<float>(static_cast<std::uint32_t>(literal.bits))
                                    : std::bit_cast<double>(literal.bits);
}

Literal FromReal(double value) { return {Type::kF64, std::bit_cast<Bits>(value)}; }
Literal FromTruth(bool value) { return {Type::kS64, value}; }

// Whether all of the text is a number.
template <class Number, class... Options>
bool ReadNumber(std::string_view text, Number& number, Options... options) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, options...);
  return error == std::errc() && end == text.end();
}

Literal TakeNumber(Tokens& tokens) {
  std::string_view text = tokens.Peek();
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : '\0';
  Literal literal;
  bool is_valid = false;
  if (prefix == 'f' || prefix == 'd') {
    literal.type = prefix == 'f' ? Type::kF32 : Type::kF64;
    is_valid =
        text.size() == 2 + 2 * SizeOf(literal.type) && ReadNumber(text.substr(2), literal.bits, 16);
  } else if (prefix != 'x' && std::ranges::any_of(text, [](char it) {
               return it == '.' || it == 'e' || it == 'E';
             })) {
    double real = 0;
    is_valid = ReadNumber(text, real);
    literal = FromReal(real);
  } else {
    const bool is_unsigned = text.ends_with('U');
    text.remove_suffix(is_unsigned ? 1 : 0);
    const int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : text.starts_with('0') ? 8 : 10;
    is_valid = ReadNumber(text.substr(base == 16 || base == 2 ? 2 : 0), literal.bits, base);
    if (is_unsigned || literal.bits >> 63 != 0) literal.type = Type::kU64;
  }
  if (!is_valid) tokens.RefuseNext();
  tokens.Take();
  return literal;
}

// 0 for a token that is no binary operator.
int PrecedenceOf(std::string_view mark) {
  if (mark.empty() || mark == "," || mark == ";" || mark == "]") return 0;
  constexpr struct {
    char mark[3];
    int precedence;
  } kOperators[] = {{"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
                    {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
                    {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  for (const auto& known : kOperators) {
    if (mark == known.mark) return known.precedence;
  }
  return 0;
}

std::optional<Literal> Relate(std::string_view mark, std::partial_ordering order) {
  if (mark == "==" || mark == "!=") return FromTruth(std::is_eq(order) == (mark == "=="));
  if (mark == "<") return FromTruth(std::is_lt(order));
  if (mark == ">") return FromTruth(std::is_gt(order));
  if (mark == "<=") return FromTruth(std::is_lteq(order));
  if (mark == ">=") return FromTruth(std::is_gteq(order));
  return std::nullopt;
}

std::optional<Literal> OperateOnReals(std::string_view mark, double a, double b) {
  if (mark == "+") return FromReal(a + b);
  if (mark == "-") return FromReal(a - b);
  if (mark == "*") return FromReal(a * b);
  if (mark == "/") return FromReal(a / b);
  return Relate(mark, a <=> b);
}

// Empty if the operator does not take these operands.
std::optional<Literal> Operate(std::string_view mark, const Literal& left, const Literal& right) {
  if (IsFloat(left.type) != IsFloat(right.type)) return std::nullopt;
  if (IsFloat(left.type)) return OperateOnReals(mark, RealOf(left), RealOf(right));
  const bool is_signed = IsSigned(left.type) && IsSigned(right.type);
  const Type type = is_signed ? Type::kS64 : Type::kU64;
  const Bits a = left.bits;
  const Bits b = right.bits;
  const auto whole = [](Bits bits, bool has_sign) -> __int128 {
    return has_sign ? __int128{static_cast<std::int64_t>(bits)} : __int128{bits};
  };
  if (mark == "+") return Literal{type, a + b};
  if (mark == "-") return Literal{type, a - b};
  if (mark == "*") return Literal{type, a * b};
  if (mark == "&") return Literal{type, a & b};
  if (mark == "|") return Literal{type, a | b};
  if (mark == "^") return Literal{type, a ^ b};
  if (mark == "&&") return FromTruth(a != 0 && b != 0);
  if (mark == "||") return FromTruth(a != 0 || b != 0);
  if (mark == "<<") return Literal{left.type, a << b % 64};
  if (mark == ">>")
    return Literal{left.type, static_cast<Bits>(whole(a, IsSigned(left.type)) >> b % 64)};
  if (mark == "%" && b != 0) return Literal{Type::kS64, a % b};
  if (mark == "/" && b != 0)
    return Literal{type, static_cast<Bits>(whole(a, is_signed) / whole(b, is_signed))};
  return Relate(mark, whole(a, is_signed) <=> whole(b, is_signed));
}

class ExpressionParser {
 public:
  explicit ExpressionParser(Tokens& tokens) : tokens_(tokens) {}

  Literal Conditional(std::size_t depth) {
    const Literal condition = Binary(1, depth);
    if (!tokens_.TakeIf("?")) return condition;
    const Literal if_true = Conditional(depth + 1);
    tokens_.Take(":");
    const Literal if_false = Conditional(depth + 1);
    return condition.bits != 0 ? if_true : if_false;
  }

 private:
  Literal Binary(int least_precedence, std::size_t depth) {
    Literal left = Unary(depth);
    for (int precedence; (precedence = PrecedenceOf(tokens_.Peek())) >= least_precedence;) {
      const std::string_view mark = tokens_.Take();
      const std::optional<Literal> result = Operate(mark, left, Binary(precedence + 1, depth + 1));
      if (!result) tokens_.Refuse("the operator " + Quote(mark) + " cannot take these constants");
      left = *result;
    }
    return left;
  }

  Literal Unary(std::size_t depth) {
    if (depth > kDeepestNesting)
      tokens_.Refuse("an expression is nested more than " + std::to_string(kDeepestNesting) +
                     " deep");
    if (tokens_.TakeIf("+")) return Unary(depth + 1);
    if (tokens_.TakeIf("!")) return FromTruth(Unary(depth + 1).bits == 0);
    if (tokens_.TakeIf("~")) return {Type::kU64, ~Unary(depth + 1).bits};
    if (tokens_.TakeIf("-")) {
      const auto [type, bits] = Unary(depth + 1);
      return {type, IsFloat(type) ? bits ^ Bits{1} << (BitsOf(type) - 1) : -bits};
    }
    if (tokens_.TakeIf("WARP_SZ")) return {Type::kS64, 32};
    if (!tokens_.TakeIf("(")) return TakeNumber(tokens_);
    if (tokens_.Peek() == ".s64" || tokens_.Peek() == ".u64") {
      const Type cast = TypeNamed(tokens_.Take().substr(1));
      tokens_.Take(")");
      return {cast, Unary(depth + 1).bits};
    }
    const Literal inner = Conditional(depth + 1);
    tokens_.Take(")");
    return inner;
  }

  Tokens& tokens_;
};

}  // namespace

Bits Literal::As(Type wanted) const {
  if (wanted == Type::kPred) return bits != 0 ? 1 : 0;
  if (!IsFloat(type) || BitsOf(type) == BitsOf(wanted)) return bits;
  if (BitsOf(wanted) == 64) return std::bit_cast<Bits>(RealOf(*this));
  return std::bit_cast<std::uint32_t>(static_cast<float>(RealOf(*this)));
}

Literal TakeExpression(Tokens& tokens) { return ExpressionParser(tokens).Conditional(0); }

std::int64_t TakeInteger(Tokens& tokens) {
  const Literal literal = TakeExpression(tokens);
  if (IsFloat(literal.type)) tokens.Refuse("a whole number is needed");
  return static_cast<std::int64_t>(literal.bits);
}

std::uint64_t TakeCount(Tokens& tokens, std::uint64_t most) {
  const Literal literal = TakeNumber(tokens);
  if (IsFloat(literal.type) || literal.bits > most)
    tokens.Refuse("a whole number of at most " + std::to_string(most) + " is needed");
  return literal.bits;
}

}  // namespace cuseam::ptx
