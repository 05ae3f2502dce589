#include "cuseam/fake_driver/ptx/syntax/tokens.h"

#include <algorithm>
#include <array>

#include "cuseam/fake_driver/base/failure.h"

namespace cuseam::ptx {
namespace {

constexpr std::array<bool, 256> kContinuesAName = [] {
  std::array<bool, 256> continues{};
  for (int letter = 'a'; letter <= 'z'; ++letter)
    continues[letter] = continues[letter ^ ' '] = true;
  for (const char other : std::string_view("0123456789_$")) continues[other] = true;
  return continues;
}();

bool ContinuesAName(char letter) { return kContinuesAName[static_cast<unsigned char>(letter)]; }
bool MattersToBraces(char letter) {
  return letter >= '{' || letter == '\n' || letter == '/' || letter == '"';
}
bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

std::size_t LengthOfWord(std::string_view text, bool takes_dots) {
  for (std::size_t length = 1;;) {
    while (length < text.size() && ContinuesAName(text[length])) ++length;
    const std::string_view rest = text.substr(length);
    if (takes_dots && rest.starts_with('.')) {
      ++length;
    } else if (rest.starts_with("::")) {
      length += 2;
    } else {
      return length;
    }
  }
}

std::size_t LengthOfNumber(std::string_view text) {
  const std::size_t length = LengthOfWord(text, true);
  const std::string_view rest = text.substr(length);
  const bool awaits_exponent = (text[length - 1] == 'e' || text[length - 1] == 'E') &&
                               text.find_first_not_of("0123456789.") == length - 1;
  const bool has_sign = rest.starts_with('-') || rest.starts_with('+');
  return awaits_exponent && has_sign ? length + LengthOfWord(rest, false) : length;
}

std::size_t LengthOfToken(std::string_view text) {
  const char first = text[0];
  const char second = text.size() > 1 ? text[1] : '\0';
  if (IsDigit(first) || (first == '.' && IsDigit(second))) return LengthOfNumber(text);
  if (ContinuesAName(first) || (first == '%' && ContinuesAName(second)))
    return LengthOfWord(text, true);
  if (first == '.') return LengthOfWord(text, false);
  if (first == '"') return std::min(text.find_first_of("\"\n", 1), text.size() - 1) + 1;
  if (second != first && second != '=') return 1;
  for (const std::string_view pair : {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"}) {
    if (text.starts_with(pair)) return pair.size();
  }
  return 1;
}

}  // namespace

void Refuse(int line, const std::string& reason) {
  model::Fail(CUDA_ERROR_INVALID_PTX,
              "ptx input, line " + std::to_string(line) + "; error: " + reason);
}

void FailAsUnimplemented(int line, const std::string& what) {
  model::Fail(CUDA_ERROR_NOT_SUPPORTED,
              what + ", at line " + std::to_string(line) + " of its PTX, is not implemented");
}

bool Tokens::NextIsName() const {
  if (next_.empty() || IsDigit(next_[0])) return false;
  return ContinuesAName(next_[0]) || (next_[0] == '%' && next_.size() > 1);
}

bool Tokens::NextIsDirective() const {
  return next_.size() > 1 && next_[0] == '.' && !IsDigit(next_[1]);
}

std::string_view Tokens::Take() {
  const std::string_view token = next_;
  if (token.empty()) RefuseNext();
  Advance();
  return token;
}

void Tokens::Take(std::string_view wanted) {
  if (!TakeIf(wanted)) RefuseNext();
}

std::string_view Tokens::TakeName() {
  if (!NextIsName()) RefuseNext();
  return Take();
}

std::string_view Tokens::TakeBraced() {
  if (next_ != "{") RefuseNext();
  const std::string_view all(next_.begin(), rest_.end());
  for (std::size_t depth = 1; depth > 0;) {
    rest_.remove_prefix(std::ranges::find_if(rest_, MattersToBraces) - rest_.begin());
    if (rest_.empty()) Refuse("the PTX ends before a closing brace");
    const char letter = rest_[0];
    if (letter == '/' && SkipComment()) continue;
    const std::size_t length = letter == '"' ? LengthOfToken(rest_) : 1;
    line_ += static_cast<int>(rest_[length - 1] == '\n');
    depth += static_cast<int>(letter == '{') - static_cast<int>(letter == '}');
    rest_.remove_prefix(length);
  }
  const std::string_view braced = all.substr(0, all.size() - rest_.size());
  Advance();
  return braced;
}

void Tokens::RefuseNext() const {
  Refuse(next_.empty() ? "the PTX ends too soon" : "syntax error near " + Quote(next_));
}

bool Tokens::SkipComment() {
  if (rest_.starts_with("//")) {
    rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    return true;
  }
  if (!rest_.starts_with("/*")) return false;
  const std::size_t end = rest_.find("*/", 2);
  if (end == std::string_view::npos) Refuse("a comment has no end");
  line_ += static_cast<int>(std::ranges::count(rest_.substr(0, end), '\n'));
  rest_.remove_prefix(end + 2);
  return true;
}

void Tokens::Advance() {
  while (!rest_.empty()) {
    const char letter = rest_[0];
    if (letter == ' ' || (letter >= '\t' && letter <= '\r')) {
      line_ += static_cast<int>(letter == '\n');
      rest_.remove_prefix(1);
    } else if (letter != '/' || !SkipComment()) {
      break;
    }
  }
  next_ = rest_.substr(0, rest_.empty() ? 0 : LengthOfToken(rest_));
  rest_.remove_prefix(next_.size());
}

}  // namespace cuseam::ptx
