#include "cuseam/fake_driver/profiles/text.h"

#include <charconv>
#include <limits>

namespace cuseam::internal {

std::string Fold(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r\n";
  std::string folded;
  for (const char letter : text) {
    if (kSpaces.find(letter) != std::string_view::npos) continue;
    folded += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return folded;
}

std::vector<std::string> Split(std::string_view text, char separator) {
  std::vector<std::string> items;
  for (;;) {
    const std::size_t end = text.find(separator);
    items.emplace_back(text.substr(0, end));
    if (end == std::string_view::npos) return items;
    text.remove_prefix(end + 1);
  }
}

std::string Join(const std::vector<std::string>& items, std::string_view separator) {
  std::string joined;
  for (const std::string& item : items) {
    if (&item != items.data()) joined += separator;
    joined += item;
  }
  return joined;
}

std::optional<std::uint64_t> ParseCount(std::string_view text) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (text.empty() || end != text.data() + text.size()) return std::nullopt;
  return error == std::errc() ? count : std::numeric_limits<std::uint64_t>::max();
}

std::string Quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string quoted = "'";
  for (const char letter : text.substr(0, kLongest)) {
    quoted += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
  }
  return quoted + (text.size() > kLongest ? "...'" : "'");
}

}  // namespace cuseam::internal
