// cuBLASLt's descriptors. A program may keep one in storage of its own, of the documented size.
#ifndef CUSEAM_FAKE_DRIVER_BLAS_LT_DESCRIPTORS_H_
#define CUSEAM_FAKE_DRIVER_BLAS_LT_DESCRIPTORS_H_

#include <cstdint>

#include "cuseam/fake_driver/blas/types.h"

namespace cuseam::blas {

struct Layout {
  enum class Order : int { kColumns, kRows, kLastTiled = 4 };

  DataType type;
  Order order = Order::kColumns;
  Count rows, columns, lead;
  int batches = 1;
  unsigned has_pointers = 0;
  Stride stride = 0;
  Stride plane_offset = 0;
};

enum class PointerMode : int {
  kHost,
  kDevice,
  kDeviceVectors,
  kAlphaVectorAndNoBeta,
  kAlphaVectorAndHostBeta,
};

enum class ScaleMode : int { kOneFloat = 0, kOuterVector = 3 };

struct Operation {
  Compute compute;
  DataType scalars;
  PointerMode pointer_mode = PointerMode::kHost;
  Transform of_a = Transform::kNone, of_b = Transform::kNone, of_c = Transform::kNone;
  Fill fill = Fill::kFull;
  unsigned epilogue = 1;
  const void* bias = nullptr;
  Stride bias_stride = 0;
  const void* auxiliary = nullptr;
  Count auxiliary_lead = 0;
  Stride auxiliary_stride = 0;
  Stride alpha_stride = 0;
  int sm_count_target = 0;
  unsigned undocumented = 0;  // Attribute 16, which is kept and has no effect here.
  Address scale_of_a = 0, scale_of_b = 0, scale_of_c = 0, scale_of_d = 0, largest_of_d = 0;
  DataType auxiliary_type = DataType::kUnset;
  Address scale_of_auxiliary = 0, largest_of_auxiliary = 0;
  std::int8_t accumulates_fast = 0;
  DataType bias_type = DataType::kUnset;
  ScaleMode mode_of_a{}, mode_of_b{}, mode_of_c{}, mode_of_d{}, mode_of_auxiliary{};
  ScaleMode mode_of_output{};
  Address output_scales = 0;
  Address emulation = 0;
};

struct Preference {
  unsigned search_mode = 0;
  unsigned reduction_schemes = 7;
  std::uint64_t workspace_size = 0;
  unsigned alignment_of_a = 256, alignment_of_b = 256, alignment_of_c = 256, alignment_of_d = 256;
  float most_waves = 0;
  std::uint64_t implementations = UINT64_MAX;
};

static_assert(sizeof(Layout) <= 64 && sizeof(Operation) <= 256 && sizeof(Preference) <= 64);

}  // namespace cuseam::blas

#endif  // CUSEAM_FAKE_DRIVER_BLAS_LT_DESCRIPTORS_H_
