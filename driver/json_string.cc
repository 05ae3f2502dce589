#include "cuseam/driver/json_string.h"

#include <nlohmann/json.hpp>

namespace cuseam::internal {

std::string JsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace cuseam::internal
