// What the fake keeps in a CUtensorMap. The real one's bytes are opaque, and differ.
#ifndef CUSEAM_FAKE_DRIVER_PTX_TENSOR_MAP_H_
#define CUSEAM_FAKE_DRIVER_PTX_TENSOR_MAP_H_

#include <cstdint>

namespace cuseam::ptx {

// A kernel may build one from zeros, a field at a time. Index 0 is the innermost dimension.
struct TensorMap {
  static constexpr unsigned kMostDimensions = 5;

  // As `tensormap.replace` numbers them.
  enum class Element : std::uint8_t {
    kU8,
    kU16,
    kU32,
    kS32,
    kU64,
    kS64,
    kF16,
    kF32,
    kF32Flushed,
    kF64,
    kBf16,
    kTf32,
    kTf32Flushed
  };

  std::uint64_t address;
  std::uint64_t strides[kMostDimensions];  // In bytes, from each dimension to the next.
  std::uint32_t last_indices[kMostDimensions];
  std::uint16_t box[kMostDimensions];
  std::uint8_t steps[kMostDimensions];
  std::uint8_t last_dimension;
  Element element;
  std::uint8_t interleave;
  std::uint8_t swizzle;  // Its span is 16 << swizzle bytes.
  std::uint8_t fills_with_nan;
};

static_assert(sizeof(TensorMap) <= 128);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_TENSOR_MAP_H_
