#include <algorithm>
#include <cstring>
#include <utility>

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

// What every kind of map has.
struct Tensor {
  CUtensorMapDataType type;
  cuuint32_t rank;
  void* address;
  const cuuint64_t* dimensions;
  const cuuint64_t* strides;
  const cuuint32_t* element_strides;
  CUtensorMapInterleave interleave;
  CUtensorMapSwizzle swizzle;
  CUtensorMapL2promotion promotion;
  CUtensorMapFloatOOBfill fill;
};

// The result has no box, so a tiled copy refuses it.
ptx::TensorMap CheckTensor(Call& call, const Tensor& tensor) {
  const auto& [type, rank, address, dimensions, strides, element_strides, interleave, swizzle,
               promotion, fill] = tensor;
  const GpuModel& gpu = *CurrentContext(call)->device->model;
  Require(gpu.Attribute(CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED) != 0,
          CUDA_ERROR_NOT_SUPPORTED, "the GPU does not have tensor maps");
  const bool is_hoppers = static_cast<unsigned>(type) < std::size(kElementTypes) &&
                          static_cast<unsigned>(swizzle) <= CU_TENSOR_MAP_SWIZZLE_128B;
  if (!is_hoppers && gpu.compute_capability() >= 100)
    call.NotModelled("Blackwell's types and swizzles");
  Require(is_hoppers, "the GPU does not have the element type or the swizzle");
  Require(dimensions != nullptr && element_strides != nullptr && (strides != nullptr || rank == 1),
          "an array of dimensions or strides is null");
  Require(static_cast<unsigned>(interleave) <= CU_TENSOR_MAP_INTERLEAVE_32B,
          "the interleave is unknown");
  Require(static_cast<unsigned>(promotion) <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
          "the L2 promotion is unknown");
  Require(static_cast<unsigned>(fill) <= (kElementTypes[type].is_float ? 1U : 0U),
          "the fill is unknown, or is NaN for a type that is not floating-point");

  const std::size_t alignment = interleave == CU_TENSOR_MAP_INTERLEAVE_32B ? 32 : 16;
  Require(rank >= (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE ? 3 : 1) && rank <= 5,
          "the rank is not from 1 to 5, or from 3 with an interleave");
  Require(AddressOf(address) % alignment == 0,
          "the address is not a multiple of 16, or of 32 with that interleave");
  ptx::TensorMap encoded{.address = AddressOf(address),
                         .last_dimension = static_cast<std::uint8_t>(rank - 1),
                         .element = kElementTypes[type].in_map,
                         .interleave = static_cast<std::uint8_t>(interleave),
                         .swizzle = static_cast<std::uint8_t>(swizzle),
                         .fills_with_nan = static_cast<std::uint8_t>(fill)};
  for (cuuint32_t i = 0; i < rank; ++i) {
    Require(dimensions[i] > 0 && dimensions[i] <= std::uint64_t{1} << 32,
            "a dimension is not from 1 to 2^32");
    Require(element_strides[i] > 0 && element_strides[i] <= 8,
            "an element stride is not from 1 to 8");
    Require(i == 0 || (strides[i - 1] % alignment == 0 && strides[i - 1] < std::uint64_t{1} << 40),
            "a stride is not below 2^40 and a multiple of 16, or of 32 with that interleave");
    encoded.last_indices[i] = dimensions[i] - 1;
    encoded.strides[i] = i + 1 < rank ? strides[i] : 0;
    encoded.steps[i] = element_strides[i];
  }
  return encoded;
}

// Both sizes count elements.
void CheckBox(Call& call, const Tensor& tensor, std::size_t row, std::size_t whole) {
  const std::size_t element = kElementTypes[tensor.type].size;
  const bool interleaved = tensor.interleave != CU_TENSOR_MAP_INTERLEAVE_NONE;
  Require(interleaved || row * element % 16 == 0, "a row of the box is not a multiple of 16 bytes");
  Require(interleaved || tensor.swizzle == CU_TENSOR_MAP_SWIZZLE_NONE ||
              row * element <= 16U << tensor.swizzle,
          "a row of the box is longer than the swizzle");
  Require(std::cmp_less_equal(whole * element,
                              CurrentContext(call)->device->model->Attribute(
                                  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)),
          "the box is larger than an SM's shared memory");
}

void WriteMap(CUtensorMap* map, const ptx::TensorMap& encoded) {
  RequireOutput(map);
  std::fill_n(reinterpret_cast<std::byte*>(map), sizeof *map, std::byte{0});
  std::memcpy(reinterpret_cast<std::byte*>(map), &encoded, sizeof encoded);
}

// The corners are those of the first `corners` dimensions after the channels.
void EncodeIm2col(Call& call, CUtensorMap* map, const Tensor& tensor, const int* lower,
                  const int* upper, unsigned corners, unsigned channels, unsigned pixels) {
  const ptx::TensorMap encoded = CheckTensor(call, tensor);
  Require(tensor.rank >= 3, "the rank is not from 3 to 5");
  Require(lower != nullptr && upper != nullptr, "an array of corners is null");
  const int reach = 1 << (16 / (tensor.rank - 2) - 1);
  for (unsigned i = 0; i < corners; ++i) {
    Require(std::min(lower[i], upper[i]) >= -reach && std::max(lower[i], upper[i]) < reach,
            "a corner is beyond what the rank allows");
    Require(static_cast<int>(tensor.dimensions[i + 1] - lower[i] + upper[i]) > 0,
            "the corners leave the box empty");
  }
  Require(channels > 0 && channels <= 256, "the channels of a pixel are not from 1 to 256");
  Require(pixels > 0 && pixels <= 1024, "the pixels of a column are not from 1 to 1024");
  CheckBox(call, tensor, channels, std::size_t{channels} * pixels);
  WriteMap(map, encoded);
}

}  // namespace

void TensorMapEncodeTiled(Call& call, CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank,
                          void* address, const cuuint64_t* dimensions, const cuuint64_t* strides,
                          const cuuint32_t* box, const cuuint32_t* element_strides,
                          CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                          CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  const Tensor tensor = {type,       rank,    address,   dimensions, strides, element_strides,
                         interleave, swizzle, promotion, fill};
  ptx::TensorMap encoded = CheckTensor(call, tensor);
  Require(box != nullptr, "the array of the box's dimensions is null");
  std::size_t elements = 1;
  for (cuuint32_t i = 0; i < rank; ++i) {
    Require(box[i] > 0 && box[i] <= 256, "a dimension of the box is not from 1 to 256");
    elements *= (box[i] - 1) / element_strides[i] + 1;
    encoded.box[i] = box[i];
  }
  CheckBox(call, tensor, box[0], elements);
  WriteMap(map, encoded);
}

void TensorMapEncodeIm2col(Call& call, CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank,
                           void* address, const cuuint64_t* dimensions, const cuuint64_t* strides,
                           const int* lower, const int* upper, cuuint32_t channels,
                           cuuint32_t pixels, const cuuint32_t* element_strides,
                           CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                           CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  EncodeIm2col(call, map,
               {type, rank, address, dimensions, strides, element_strides, interleave, swizzle,
                promotion, fill},
               lower, upper, rank - 2, channels, pixels);
}

// The driver encodes it for Hopper too, although only later GPUs can use it.
void TensorMapEncodeIm2colWide(Call& call, CUtensorMap* map, CUtensorMapDataType type,
                               cuuint32_t rank, void* address, const cuuint64_t* dimensions,
                               const cuuint64_t* strides, int lower, int upper, cuuint32_t channels,
                               cuuint32_t pixels, const cuuint32_t* element_strides,
                               CUtensorMapInterleave interleave, CUtensorMapIm2ColWideMode mode,
                               CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                               CUtensorMapFloatOOBfill fill) {
  constexpr unsigned kFixedWidthMode = 1;
  call.process();
  Require(static_cast<unsigned>(mode) <= kFixedWidthMode, "the mode is unknown");
  EncodeIm2col(call, map,
               {type, rank, address, dimensions, strides, element_strides, interleave, swizzle,
                promotion, fill},
               &lower, &upper, 1, channels, pixels);
}

void TensorMapReplaceAddress(Call& call, CUtensorMap* map, void* address) {
  CurrentContext(call);
  Require(map != nullptr, "the tensor map is null");
  Require(address != nullptr, "the address is null");
  Require(AddressOf(address) % 16 == 0, "the address is not a multiple of 16");
  std::memcpy(reinterpret_cast<std::byte*>(map) + offsetof(ptx::TensorMap, address),
              static_cast<const void*>(&address), sizeof address);
}

}  // namespace cuseam::model
