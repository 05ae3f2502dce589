// Elements as they are stored, to and from Numbers.
#ifndef CUSEAM_FAKE_DRIVER_BLAS_NUMBERS_H_
#define CUSEAM_FAKE_DRIVER_BLAS_NUMBERS_H_

#include <cstddef>
#include <span>

#include "cuseam/fake_driver/blas/types.h"

namespace cuseam::blas {

// 0 for a type that is not modelled.
std::size_t SizeOf(DataType type);

// `step` is the distance between elements, in bytes. Storing rounds to nearest. 8-bit types
// saturate, and 32-bit integers wrap.
void Load(DataType type, const std::byte* first, std::ptrdiff_t step, std::span<Number> values);
void Store(DataType type, std::byte* first, std::ptrdiff_t step, std::span<const Number> values);

Number Load(DataType type, const void* element);
void Store(DataType type, void* element, Number value);

// As a tensor core takes it, with 10 bits after the point.
float RoundToTf32(float value);

// A real factor stays real, so that an infinity makes no NaN of an imaginary part.
inline Number Times(Number a, Number b) {
  if (a.imag() == 0) return a.real() * b;
  return b.imag() == 0 ? a * b.real() : a * b;
}

}  // namespace cuseam::blas

#endif  // CUSEAM_FAKE_DRIVER_BLAS_NUMBERS_H_
