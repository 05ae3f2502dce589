// PTX, cubins and fatbins: any bytes give an image or a refusal.

#include "cuseam/fake_driver/images/image.h"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    cuseam::images::ParseImage({reinterpret_cast<const char*>(data), size}, {90, 13000});
  } catch (const cuseam::images::Refusal&) {  // NOLINT(bugprone-empty-catch): a valid answer.
  }
  return 0;
}
