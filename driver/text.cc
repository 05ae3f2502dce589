#include "cuseam/driver/text.h"

#include <cxxabi.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <memory>
#include <numeric>

namespace cuseam::internal {
namespace {

std::size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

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

std::string SuggestNearest(std::string_view text, const std::vector<std::string_view>& names) {
  constexpr std::size_t kLongerThanAnyName = 100;
  const std::string typed = Fold(text.substr(0, kLongerThanAnyName));
  const auto distance = [&](std::string_view name) { return EditDistance(typed, Fold(name)); };
  std::vector<std::string_view> near;
  std::ranges::copy_if(names, std::back_inserter(near), [&](std::string_view name) {
    const bool is_most_of_it = 2 * typed.size() >= name.size() && Fold(name).starts_with(typed);
    return is_most_of_it || distance(name) <= std::min<std::size_t>((typed.size() + 1) / 4, 3);
  });
  return near.empty() ? ""
                      : ". The nearest is " + std::string(std::ranges::min(near, {}, distance));
}

std::string Demangle(const std::string& name) {
  if (!name.starts_with("_Z")) return name;  // Or "f" would be read as the type float.
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain != nullptr ? plain.get() : name;
}

std::string Counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string Hex(std::uint64_t value) {
  char digits[16];
  return "0x" + std::string(digits, std::to_chars(digits, std::end(digits), value, 16).ptr);
}

std::string ShellWord(std::string_view text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@,./:";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(text);
  }
  return "'" + Join(Split(text, '\''), "'\\''") + "'";
}

}  // namespace cuseam::internal
