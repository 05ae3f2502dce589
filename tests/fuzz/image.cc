// PTX, cubins and fatbins: any bytes give an image and its decoded kernels, or a refusal.

#include "cuseam/fake_driver/images/image.h"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const cuseam::images::Image image =
        cuseam::images::ParseImage({reinterpret_cast<const char*>(data), size}, {90, 13000});
    for (const cuseam::images::Kernel& kernel : image.kernels)
      image.source.Read().Decode(kernel.name);
  } catch (const cuseam::model::Failure&) {  // NOLINT(bugprone-empty-catch): a valid answer.
  }
  return 0;
}
