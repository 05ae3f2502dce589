// Internal: reading what people type, and writing it back safely.
#ifndef CUSEAM_DRIVER_TEXT_H_
#define CUSEAM_DRIVER_TEXT_H_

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

// ". The nearest is X", for the name that `text` is a slip for, whatever its case. Empty if none is
// near.
std::string SuggestNearest(std::string_view text, const std::vector<std::string_view>& names);

// "saxpy(float*, int)" for "_Z5saxpyPfi". A name that is not mangled stays as it is.
std::string Demangle(const std::string& name);

// "1 kernel", "2 kernels"
std::string Counted(std::uint64_t count, const std::string& noun);

// "0x7f0000200000"
std::string Hex(std::uint64_t value);

// One word of a shell command.
std::string ShellWord(std::string_view text);

}  // namespace cuseam::internal

#endif  // CUSEAM_DRIVER_TEXT_H_
