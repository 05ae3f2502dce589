// Checks that the routines of matrices share.
#ifndef CUSEAM_FAKE_DRIVER_BLAS_ARGUMENTS_H_
#define CUSEAM_FAKE_DRIVER_BLAS_ARGUMENTS_H_

#include <algorithm>

#include "cuseam/fake_driver/blas/matrix.h"

namespace cuseam::blas {

// `rows` and `columns` are those that it has once it is transformed.
inline Matrix CheckMatrix(const void* first, DataType type, Count rows, Count columns, Count lead,
                          Transform transform = Transform::kNone) {
  Require(IsUpTo(Transform::kAdjoint, transform), "an operation is unknown");
  Require(rows >= 0 && columns >= 0, "a dimension is negative");
  if (transform != Transform::kNone) std::swap(rows, columns);
  Require(lead >= std::max<Count>(rows, 1), "a leading dimension is less than its matrix's rows");
  return Matrix::ByColumns(first, type, rows, columns, lead).Transformed(transform);
}

inline Matrix CheckVector(const void* lowest, DataType type, Count length, Count increment) {
  Require(length >= 0, "a dimension is negative");
  Require(increment != 0, "an increment is 0");
  return Matrix::Vector(lowest, type, length, increment);
}

inline void RequireTriangle(Fill fill) {
  Require(IsUpTo(Fill::kUpper, fill), "the fill mode is neither lower nor upper");
}

// How the three matrices of each product of a batch are found.
struct Batch {
  static Batch OfPointers(Count count) { return {.count = count, .has_pointers = true}; }

  Matrix Of(const Matrix& matrix, int which) const {
    Require(count >= 0, "the count of the batch is negative");
    return has_pointers ? matrix.ThroughPointers() : matrix.WithStride(strides[which]);
  }

  Count count = 1;
  Stride strides[3] = {};
  bool has_pointers = false;
};

}  // namespace cuseam::blas

#endif  // CUSEAM_FAKE_DRIVER_BLAS_ARGUMENTS_H_
