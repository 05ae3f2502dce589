// The enumerators, flag macros and structure fields of cuda.h that the oldest release lacks, each
// with its first release. declarations/README.md says how the table is made.
#ifndef CUSEAM_FAKE_DRIVER_PROFILES_DECLARATIONS_H_
#define CUSEAM_FAKE_DRIVER_PROFILES_DECLARATIONS_H_

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "cuseam/fake_driver/profiles/behaviours.h"

namespace cuseam::declared {

using enum behaviour::Basis;

struct Declaration : behaviour::Date {
  enum Kind : std::uint8_t { kEnumerator, kMacro, kField };

  Kind kind;
  const char* type;  // Empty for a macro.
  const char* name;  // A field's starts with its type: "CUmemPoolProps::maxSize".
  std::int64_t value;
};

#include "cuseam/fake_driver/profiles/declarations/as_constants.inc"
#include "cuseam/fake_driver/profiles/declarations/cuda.inc"

// By type, and oldest first within one.
inline constexpr Declaration kCuda[] = {
#include "cuseam/fake_driver/profiles/declarations/as_elements.inc"
#include "cuseam/fake_driver/profiles/declarations/cuda.inc"
};

consteval std::span<const Declaration> MembersOf(std::string_view type) {
  const auto type_of = [](const Declaration& it) { return std::string_view(it.type); };
  return std::ranges::equal_range(kCuda, type, {}, type_of);
}

}  // namespace cuseam::declared

#endif  // CUSEAM_FAKE_DRIVER_PROFILES_DECLARATIONS_H_
