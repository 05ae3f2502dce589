// Internal. Apart from its users, since the library's header is slow to compile.
#ifndef CUSEAM_DRIVER_JSON_STRING_H_
#define CUSEAM_DRIVER_JSON_STRING_H_

#include <string>
#include <string_view>

namespace cuseam::internal {

// Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);

}  // namespace cuseam::internal

#endif  // CUSEAM_DRIVER_JSON_STRING_H_
