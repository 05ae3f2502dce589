#ifndef CUSEAM_FAKE_DRIVER_PTX_SYNTAX_TOKENS_H_
#define CUSEAM_FAKE_DRIVER_PTX_SYNTAX_TOKENS_H_

#include <string>
#include <string_view>

#include "cuseam/driver/text.h"

namespace cuseam::ptx {

// Fails with CUDA_ERROR_INVALID_PTX, and a reason that suits a JIT log.
[[noreturn]] void Refuse(int line, const std::string& reason);

// Fails with CUDA_ERROR_NOT_SUPPORTED, for PTX that the driver takes.
[[noreturn]] void FailAsUnimplemented(int line, const std::string& what);

using internal::Quote;

// Splits PTX into names, directives, numbers, strings and marks, leaving out comments. A name keeps
// its suffixes, as in "ld.global.u32" and "%tid.x", while ".param.u64" is two directives.
class Tokens {
 public:
  explicit Tokens(std::string_view text, int first_line = 1) : rest_(text), line_(first_line) {
    Advance();
  }

  // Empty at the end.
  std::string_view Peek() const { return next_; }
  int line() const { return line_; }

  bool NextIsName() const;
  bool NextIsDirective() const;

  // These refuse the end, and another token than they want.
  std::string_view Take();
  void Take(std::string_view wanted);
  std::string_view TakeName();

  bool TakeIf(std::string_view wanted) {
    if (next_.size() != wanted.size() || next_[0] != wanted[0] ||
        (next_.size() > 1 && next_ != wanted))
      return false;
    Advance();
    return true;
  }

  // Takes from a "{" to its "}", much faster than token by token.
  std::string_view TakeBraced();

  [[noreturn]] void Refuse(const std::string& reason) const { ptx::Refuse(line_, reason); }
  [[noreturn]] void RefuseNext() const;

 private:
  void Advance();
  bool SkipComment();

  std::string_view rest_;
  std::string_view next_;
  int line_;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_SYNTAX_TOKENS_H_
