// Arrays, and the objects through which kernels use them.
//
// An array's elements are plain rows, in an allocation whose address no caller learns. So
// copies and kernels reach them as they do any device memory, with the same checks. One that awaits
// mapping has Tiles in place of the allocation.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_ARRAYS_ARRAY_H_
#define CUSEAM_FAKE_DRIVER_MODEL_ARRAYS_ARRAY_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/model/arrays/array_format.h"
#include "cuseam/fake_driver/model/arrays/tiles.h"
#include "cuseam/fake_driver/model/contexts/context.h"

namespace cuseam::model {

// A field of a caller's structure, which may hold a number that its enumeration lacks.
template <class Enum>
unsigned ValueOf(const Enum& field) {
  static_assert(sizeof field == sizeof(unsigned));
  unsigned value = 0;
  std::memcpy(&value, &field, sizeof value);
  return value;
}

// A descriptor that has been checked.
struct ArrayShape {
  CUDA_ARRAY3D_DESCRIPTOR described;
  ArrayFormat format;

  bool Has(unsigned flags) const { return (described.Flags & flags) != 0; }
  bool is_volume() const {
    return described.Depth != 0 && !Has(CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP);
  }
  bool awaits_mapping() const { return Has(CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING); }

  // These count elements. A slice is a plane of a volume, a layer, or a face of a cube.
  std::size_t row_size() const { return Elements(described.Width) * format.element_size; }
  std::size_t rows() const { return Elements(std::max<std::size_t>(described.Height, 1)); }
  std::size_t slices() const { return std::max<std::size_t>(described.Depth, 1); }

  // Rows are aligned for a kernel's widest access.
  std::size_t row_pitch() const { return RoundUp(row_size(), 16); }
  std::size_t slice_pitch() const { return row_pitch() * rows(); }

  ArrayShape Level(unsigned level) const;

 private:
  std::size_t Elements(std::size_t texels) const {
    return format.is_compressed() ? (texels + 3) / 4 : texels;
  }
};

// Fails unless the current context's device can have such an array.
ArrayShape CheckShape(Call& call, const CUDA_ARRAY3D_DESCRIPTOR& described, bool is_mipmapped);

// The device memory that a GPU takes for so many levels, with the padding of its layout.
std::size_t FootprintOf(const ArrayShape& shape, unsigned levels);

CUDA_ARRAY_SPARSE_PROPERTIES SparsePropertiesOf(const ArrayShape& shape, unsigned levels);

// Where each level is, from address 0.
std::vector<ptx::Texture::Level> PlacesOf(const ArrayShape& shape, unsigned levels);

struct Array {
  CUarray handle = nullptr;
  ContextPtr context;
  ArrayShape shape;
  ptx::Texture::Level place;     // In its allocation, or else among its tiles.
  std::uint64_t allocation = 0;  // The id of the one that holds it.
  std::shared_ptr<Tiles> tiles;  // Null unless it awaits mapping. All levels share them.
  bool is_level = false;
};
using ArrayPtr = std::shared_ptr<Array>;

struct MipmappedArray {
  CUmipmappedArray handle = nullptr;
  std::vector<ArrayPtr> levels;  // They share their memory, which starts with the first.
};

// A texture object or a surface object.
struct TextureObject {
  unsigned long long handle = 0;
  ContextPtr context;

  // As the getters give them.
  CUDA_RESOURCE_DESC resource{};
  CUDA_TEXTURE_DESC sampler{};
  std::optional<CUDA_RESOURCE_VIEW_DESC> view;

  ptx::Texture for_kernels;
  ArrayPtr array;                    // Or its first level. Null for linear memory.
  const char* unmodelled = nullptr;  // What it has, if that stops kernels from using it.
  TaskPtr last_users;                // Once it is destroyed: the work that was queued by then.
};
using TextureObjectPtr = std::shared_ptr<TextureObject>;

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_ARRAYS_ARRAY_H_
