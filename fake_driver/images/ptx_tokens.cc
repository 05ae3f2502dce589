#include "cuseam/fake_driver/images/ptx_tokens.h"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "cuseam/fake_driver/images/formats.h"

namespace cuseam::images {
namespace {

bool IsInWord(char letter) {
  return (letter >= '0' && letter <= '9') || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') ||
         std::string_view("_$%.").find(letter) != std::string_view::npos;
}

// Removes everything up to and including `end`, or everything.
void DropThrough(std::string_view& text, std::string_view end, std::size_t from = 0) {
  const std::size_t at = text.find(end, from);
  text.remove_prefix(at == std::string_view::npos ? text.size() : at + end.size());
}

}  // namespace

void ExpectInPtx(bool holds, const char* reason) { Expect(holds, reason, CUDA_ERROR_INVALID_PTX); }

void PtxTokens::Advance() {
  for (;;) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with("//") && !rest_.starts_with("/*")) break;
    DropThrough(rest_, rest_[1] == '/' ? "\n" : "*/", 2);
  }
  const std::string_view start = rest_;
  if (rest_.starts_with('"')) {
    DropThrough(rest_, "\"", 1);
  } else if (!rest_.empty()) {
    // A dot starts a new word, as in ".param.u64", except within a number.
    const bool is_number = rest_[0] >= '0' && rest_[0] <= '9';
    const auto continues = [&](char letter) {
      return IsInWord(letter) && (is_number || letter != '.');
    };
    const auto end = IsInWord(rest_[0])
                         ? std::find_if_not(rest_.begin() + 1, rest_.end(), continues)
                         : rest_.begin() + 1;
    rest_.remove_prefix(end - rest_.begin());
  }
  next_ = start.substr(0, start.size() - rest_.size());
}

std::string_view PtxTokens::Take() {
  const std::string_view token = next_;
  ExpectInPtx(!token.empty(), "the PTX ends too soon");
  Advance();
  return token;
}

void PtxTokens::Take(std::string_view wanted) { ExpectInPtx(Take() == wanted, "syntax error"); }

std::uint64_t PtxTokens::TakeNumber() {
  const std::string token(Take());
  char* end = nullptr;
  const std::uint64_t number = std::strtoull(token.c_str(), &end, 0);
  ExpectInPtx(end != token.c_str() && (*end == '\0' || *end == 'U'), "expected a number");
  return number;
}

bool PtxTokens::TakeIf(std::string_view wanted) {
  if (next_ != wanted) return false;
  Advance();
  return true;
}

void PtxTokens::SkipNested(std::string_view open, std::string_view close) {
  for (int depth = 1; depth > 0;) {
    const std::string_view token = Take();
    depth += static_cast<int>(token == open) - static_cast<int>(token == close);
  }
}

void PtxTokens::SkipLine() {
  DropThrough(rest_, "\n");
  Advance();
}

}  // namespace cuseam::images
