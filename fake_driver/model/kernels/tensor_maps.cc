#include <algorithm>
#include <cstring>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/ptx/tensor_map.h"

namespace cuseam::model {
namespace {

struct ElementType {
  std::size_t size;
  bool is_float;
  ptx::TensorMap::Element in_map;
};

// In the order of CUtensorMapDataType.
using enum ptx::TensorMap::Element;
constexpr ElementType kElementTypes[] = {
    {1, false, kU8},        {2, false, kU16}, {4, false, kU32},       {4, false, kS32},
    {8, false, kU64},       {8, false, kS64}, {2, true, kF16},        {4, true, kF32},
    {8, true, kF64},        {2, true, kBf16}, {4, true, kF32Flushed}, {4, true, kTf32},
    {4, true, kTf32Flushed}};

}  // namespace

void TensorMapEncodeTiled(Call& call, CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank,
                          void* address, const cuuint64_t* dimensions, const cuuint64_t* strides,
                          const cuuint32_t* box, const cuuint32_t* element_strides,
                          CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                          CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  const GpuModel& gpu = *CurrentContext(call)->device->model;
  Require(gpu.Attribute(CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED) != 0,
          CUDA_ERROR_NOT_SUPPORTED, "the GPU does not have tensor maps");
  const bool is_hoppers = static_cast<unsigned>(type) < std::size(kElementTypes) &&
                          static_cast<unsigned>(swizzle) <= CU_TENSOR_MAP_SWIZZLE_128B;
  if (!is_hoppers && gpu.compute_capability() >= 100)
    call.NotModelled("Blackwell's types and swizzles");
  Require(is_hoppers, "the GPU does not have the element type or the swizzle");
  RequireOutput(map);
  Require(dimensions != nullptr && box != nullptr && element_strides != nullptr &&
              (strides != nullptr || rank == 1),
          "an array of dimensions or strides is null");
  Require(static_cast<unsigned>(interleave) <= CU_TENSOR_MAP_INTERLEAVE_32B,
          "the interleave is unknown");
  Require(static_cast<unsigned>(promotion) <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
          "the L2 promotion is unknown");
  Require(static_cast<unsigned>(fill) <= (kElementTypes[type].is_float ? 1U : 0U),
          "the fill is unknown, or is NaN for a type that is not floating-point");

  const bool interleaved = interleave != CU_TENSOR_MAP_INTERLEAVE_NONE;
  const std::size_t alignment = interleave == CU_TENSOR_MAP_INTERLEAVE_32B ? 32 : 16;
  Require(rank >= (interleaved ? 3 : 1) && rank <= 5,
          "the rank is not from 1 to 5, or from 3 with an interleave");
  Require(AddressOf(address) % alignment == 0,
          "the address is not a multiple of 16, or of 32 with that interleave");
  std::size_t box_size = kElementTypes[type].size;
  for (cuuint32_t i = 0; i < rank; ++i) {
    Require(dimensions[i] > 0 && dimensions[i] <= std::uint64_t{1} << 32,
            "a dimension is not from 1 to 2^32");
    Require(box[i] > 0 && box[i] <= 256, "a dimension of the box is not from 1 to 256");
    Require(element_strides[i] > 0 && element_strides[i] <= 8,
            "an element stride is not from 1 to 8");
    Require(i == 0 || (strides[i - 1] % alignment == 0 && strides[i - 1] < std::uint64_t{1} << 40),
            "a stride is not below 2^40 and a multiple of 16, or of 32 with that interleave");
    box_size *= (box[i] - 1) / element_strides[i] + 1;
  }
  const std::size_t row = box[0] * kElementTypes[type].size;
  Require(interleaved || row % 16 == 0, "a row of the box is not a multiple of 16 bytes");
  Require(interleaved || swizzle == CU_TENSOR_MAP_SWIZZLE_NONE || row <= 16U << swizzle,
          "a row of the box is longer than the swizzle");
  Require(box_size <= static_cast<std::size_t>(
                          gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)),
          "the box is larger than an SM's shared memory");
  std::fill_n(reinterpret_cast<std::byte*>(map), sizeof *map, std::byte{0});
  ptx::TensorMap encoded{.address = AddressOf(address),
                         .last_dimension = static_cast<std::uint8_t>(rank - 1),
                         .element = kElementTypes[type].in_map,
                         .interleave = static_cast<std::uint8_t>(interleave),
                         .swizzle = static_cast<std::uint8_t>(swizzle),
                         .fills_with_nan = static_cast<std::uint8_t>(fill)};
  for (cuuint32_t i = 0; i < rank; ++i) {
    encoded.last_indices[i] = dimensions[i] - 1;
    encoded.strides[i] = i + 1 < rank ? strides[i] : 0;
    encoded.box[i] = box[i];
    encoded.steps[i] = element_strides[i];
  }
  std::memcpy(reinterpret_cast<std::byte*>(map), &encoded, sizeof encoded);
}

void TensorMapReplaceAddress(Call& call, CUtensorMap* map, void* address) {
  CurrentContext(call);
  Require(map != nullptr, "the tensor map is null");
  Require(AddressOf(address) % 16 == 0, "the address is not a multiple of 16");
  std::memcpy(reinterpret_cast<std::byte*>(map) + offsetof(ptx::TensorMap, address),
              static_cast<const void*>(&address), sizeof address);
}

}  // namespace cuseam::model
