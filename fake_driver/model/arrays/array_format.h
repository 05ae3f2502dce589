// What the elements of an array or a texture are.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_ARRAYS_ARRAY_FORMAT_H_
#define CUSEAM_FAKE_DRIVER_MODEL_ARRAYS_ARRAY_FORMAT_H_

#include <cstddef>
#include <optional>

#include "cuseam/driver/cuda_compat.h"
#include "cuseam/fake_driver/ptx/texture.h"

namespace cuseam::model {

struct ArrayFormat {
  enum class Family {
    kPlain,       // A texture may read its integers as fractions.
    kPacked,      // Three channels of 10 bits and one of 2.
    kNormalized,  // Always read as fractions.
    kCompressed,  // An element is a block of 4 x 4 texels.
  };

  Family family = Family::kPlain;
  std::size_t element_size = 0;
  ptx::TexelFormat texel;  // Empty if it is compressed.
  bool is_srgb = false;

  bool is_compressed() const { return family == Family::kCompressed; }
};

// Fails unless the driver has such a format, with so many channels.
ArrayFormat FindFormat(const CUarray_format& number, unsigned channels);

// Empty unless the number is a format of a resource view.
std::optional<ArrayFormat> FindViewFormat(const CUresourceViewFormat& number);

// Whether it is one of the formats for video, which have planes.
bool IsVideoFormat(const CUarray_format& number);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_ARRAYS_ARRAY_FORMAT_H_
