// Internal: reading what people type.
#ifndef CUSEAM_FAKE_DRIVER_PROFILES_TEXT_H_
#define CUSEAM_FAKE_DRIVER_PROFILES_TEXT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuseam::internal {

// Lower case, with no white space.
std::string Fold(std::string_view text);

std::vector<std::string> Split(std::string_view text, char separator);
std::string Join(const std::vector<std::string>& items, std::string_view separator = ", ");

// Decimal digits only. A number too large for the type becomes its maximum.
std::optional<std::uint64_t> ParseCount(std::string_view text);

// For messages: in quotes, cut short, and with no control characters.
std::string Quote(std::string_view text);

}  // namespace cuseam::internal

#endif  // CUSEAM_FAKE_DRIVER_PROFILES_TEXT_H_
