// An instruction as it is written, with its names looked up.
#ifndef CUSEAM_FAKE_DRIVER_PTX_SYNTAX_STATEMENT_H_
#define CUSEAM_FAKE_DRIVER_PTX_SYNTAX_STATEMENT_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "cuseam/fake_driver/ptx/syntax/literals.h"
#include "cuseam/fake_driver/ptx/unit.h"

namespace cuseam::ptx {

// The part of a register that a video instruction takes, as in %r1.b3210 and %r1.h1.
struct Selector {
  std::uint16_t digits = 0;  // Four bits each.
  std::uint8_t count = 0;
  bool is_of_halves = false;
};

struct Term {
  enum class Kind : std::uint8_t {
    kRegister,
    kLiteral,
    kSpecial,
    kVariable,
    kFunction,
    kLabel,      // Or any name that is not known yet.
    kLabels,     // A .branchtargets.
    kPrototype,  // A .callprototype or a .calltargets.
    kSink,
  };

  Kind kind = Kind::kSink;
  Type type = Type::kNone;  // That a register was declared with.
  bool is_negated = false;
  Selector selector;
  std::uint32_t index =
      0;            // Of a register, a special register, a use of a label or a list of them.
  Literal literal;  // For a name, what is added to it.
  const Variable* variable = nullptr;
  const Function* function = nullptr;
  std::string_view text;
};

struct Argument {
  enum class Shape : std::uint8_t { kPlain, kBraced, kAddress, kParenthesized };

  Shape shape = Shape::kPlain;
  bool follows_bar = false;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

struct Statement {
  int line = 0;
  unsigned source_file = 0;
  unsigned source_line = 0;
  std::optional<Term> guard;
  std::string_view spelling;
  std::vector<Argument> arguments;
  std::vector<Term> terms;

  std::span<const Term> TermsOf(const Argument& argument) const {
    return std::span(terms).subspan(argument.first, argument.count);
  }
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_SYNTAX_STATEMENT_H_
