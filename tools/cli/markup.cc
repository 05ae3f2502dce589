#include "cuseam/tools/cli/markup.h"

#include <cctype>
#include <cstdio>
#include <string_view>

#include <nlohmann/json.hpp>

namespace cuseam::cli {
namespace {

bool IsAlphanumericAt(const std::string& text, std::size_t at) {
  return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

bool IsMarkdownAt(const std::string& text, std::size_t at) {
  const std::string_view rest = std::string_view(text).substr(at);
  if (rest.starts_with('_'))
    return !IsAlphanumericAt(text, at - 1) || !IsAlphanumericAt(text, at + 1);
  return rest.starts_with(":/") || rest.starts_with("www.") ||
         std::string_view("\\`*[]<>&|~#@$!\n\t").find(text[at]) != std::string_view::npos;
}

}  // namespace

std::string ValidUtf8(const std::string& bytes) {
  using nlohmann::json;
  return json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::replace));
}

std::string Printable(const std::string& bytes) {
  std::string valid = ValidUtf8(bytes);
  for (const char* not_a_character : {"\uFFFE", "\uFFFF"}) {
    for (auto at = valid.find(not_a_character); at != std::string::npos;
         at = valid.find(not_a_character, at)) {
      valid.replace(at, 3, "\uFFFD");
    }
  }
  std::string text;
  for (const char letter : valid) {
    if (static_cast<unsigned char>(letter) >= ' ' || letter == '\t' || letter == '\n') {
      text += letter;
    } else {
      char escape[8];
      std::snprintf(escape, sizeof escape, "\\x%02x", letter);
      text += escape;
    }
  }
  return text;
}

std::string Xml(const std::string& bytes) {
  std::string text;
  for (const char letter : Printable(bytes)) {
    switch (letter) {
      case '&':
        text += "&amp;";
        break;
      case '<':
        text += "&lt;";
        break;
      case '>':
        text += "&gt;";
        break;
      case '"':
        text += "&quot;";
        break;
      default:
        text += letter;
    }
  }
  return text;
}

// By character references, which no dialect reads as markup.
std::string Markdown(const std::string& bytes) {
  const std::string plain = Printable(bytes);
  std::string text;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    text += IsMarkdownAt(plain, i) ? "&#" + std::to_string(plain[i]) + ";" : plain.substr(i, 1);
  }
  return text;
}

std::string Abridged(const std::string& text, std::size_t longest) {
  if (text.size() <= longest) return text;
  while (longest > 0 && (text[longest] & 0xc0) == 0x80) --longest;
  return text.substr(0, longest) + "...";
}

}  // namespace cuseam::cli
