// How a trace shows the runtime's own types.

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/runtime/types.h"

namespace cuseam::runtime {

std::string ToJson(const Extent& extent) {
  return "[" + std::to_string(extent.x) + "," + std::to_string(extent.y) + "," +
         std::to_string(extent.z) + "]";
}

std::string ToJson(const Volume& size) {
  return "[" + std::to_string(size.width) + "," + std::to_string(size.height) + "," +
         std::to_string(size.depth) + "]";
}

std::string ToJson(const PitchedMemory& memory) {
  return R"({"address":")" + internal::Hex(memory.address) + R"(","pitch":)" +
         std::to_string(memory.pitch) + R"(,"height":)" + std::to_string(memory.height) + "}";
}

}  // namespace cuseam::runtime
