// The names that a function's body declares.
#ifndef CUSEAM_FAKE_DRIVER_PTX_SYNTAX_SCOPES_H_
#define CUSEAM_FAKE_DRIVER_PTX_SYNTAX_SCOPES_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "cuseam/fake_driver/ptx/syntax/statement.h"

namespace cuseam::ptx {

// Each method refuses bad PTX, naming `line`.
class Scopes {
 public:
  struct Name {
    Term term;            // A register's is that of its first element.
    unsigned vector = 1;  // Its elements have consecutive numbers.
  };

  void Open(int line);
  void Close();
  bool is_open() const { return !scopes_.empty(); }

  // With a count, it declares the numbered names that start so. Gives the first register's number.
  std::uint32_t DeclareRegisters(int line, const Variable& variable,
                                 std::optional<std::size_t> count);

  // A local variable or a parameter gets its place in the stack frame.
  const Variable& DeclareVariable(int line, Variable variable);
  void DeclareOther(int line, std::string_view name, const Term& term);

  std::optional<Name> Find(std::string_view name) const;

  // A label may be used before it is defined, so each use gets a number.
  void DefineLabel(int line, std::string_view name, std::size_t statement);
  std::uint32_t UseLabel(int line, std::string_view name);
  std::size_t TargetOf(std::uint32_t use) const { return targets_[use]; }  // Once all are closed.

  std::uint32_t register_count() const { return register_count_; }
  std::size_t stack_bytes() const { return stack_bytes_; }
  std::size_t stack_alignment() const { return stack_alignment_; }
  const std::deque<Variable>& variables() const { return variables_; }

 private:
  struct Entry {
    Name name;
    std::size_t depth;
    std::size_t count;  // Of numbered names.
  };

  // Names are short. With std::hash, a small table would also compare a name with every key.
  struct QuickHash {
    std::size_t operator()(std::string_view name) const {
      std::size_t hash = 0;
      for (const char letter : name) hash = hash * 131 + static_cast<unsigned char>(letter);
      return hash;
    }
  };
  using Entries =
      std::unordered_map<std::string_view, std::vector<Entry>, QuickHash>;  // Innermost last.

  struct LabelUse {
    std::string_view name;
    int line;
    std::uint32_t number;
  };

  struct Scope {
    std::vector<std::vector<Entry>*> declared;
    std::unordered_map<std::string_view, std::size_t> labels;
    std::vector<LabelUse> uses;
    std::size_t stack_top = 0;  // As it opened.
    bool keeps_stack = false;
  };

  void Declare(int line, Entries& entries, std::string_view text, const Name& name,
               std::size_t count);

  std::vector<Scope> scopes_;
  Entries plain_;
  Entries numbered_;
  std::deque<Variable> variables_;
  std::vector<std::size_t> targets_;
  std::uint32_t register_count_ = 0;
  std::size_t stack_top_ = 0;
  std::size_t stack_bytes_ = 0;
  std::size_t stack_alignment_ = 16;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_SYNTAX_SCOPES_H_
