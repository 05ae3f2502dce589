// Matrices, vectors and scalars in device memory: as a call describes them, and as its kernel sees
// them.
#ifndef CUSEAM_FAKE_DRIVER_BLAS_MATRIX_H_
#define CUSEAM_FAKE_DRIVER_BLAS_MATRIX_H_

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "cuseam/fake_driver/blas/types.h"
#include "cuseam/fake_driver/stand_in.h"

namespace cuseam::blas {

// One for each of a batch. Steps and strides count elements, and may be 0 or negative.
struct Matrix {
  static Matrix ByColumns(const void* first, DataType type, Count rows, Count columns, Count lead);

  // A column. With a negative increment its first element is the last in memory, as in BLAS.
  static Matrix Vector(const void* lowest, DataType type, Count length, Count increment);

  Matrix Transformed(Transform transform) const;
  Matrix WithStride(Stride between_batches) const;

  // Its address is that of an array in device memory, which points to each of the batch.
  Matrix ThroughPointers() const;

  bool exists() const { return type != DataType::kUnset; }

  Address address = 0;
  DataType type = DataType::kUnset;
  bool is_conjugated = false;
  bool is_indirect = false;
  Count rows = 0;
  Count columns = 0;
  Count offset = 0;
  Count row_step = 1;
  Count column_step = 0;
  Stride stride = 0;
};

// One matrix while a kernel runs. Making it faults the launch unless all of it may be used so.
// After that, any thread may use it.
class MatrixView {
 public:
  enum class Access { kRead, kWrite };

  MatrixView() = default;
  MatrixView(const KernelLaunch& launch, const Matrix& matrix, Count batch, Access access);

  const Matrix& matrix() const { return matrix_; }
  const std::byte* first() const { return first_; }

  // Some of a column, from `row` on.
  void Read(Count column, std::span<Number> values, Count row = 0) const;
  void Write(Count column, std::span<const Number> values, Count row = 0) const;

  std::vector<Number> Column(Count column) const;

 private:
  std::byte* At(Count row, Count column) const;

  Matrix matrix_;
  std::ptrdiff_t element_size_ = 0;
  std::byte* first_ = nullptr;
};

inline MatrixView ForReading(const KernelLaunch& launch, const Matrix& matrix, Count batch = 0) {
  return {launch, matrix, batch, MatrixView::Access::kRead};
}

inline MatrixView ForWriting(const KernelLaunch& launch, const Matrix& matrix, Count batch = 0) {
  return {launch, matrix, batch, MatrixView::Access::kWrite};
}

// Alpha or beta: a value from the host, or one on the device, which the kernel reads.
struct Scalar {
  Number Get(const KernelLaunch& launch) const;

  Number value = 1;
  Matrix on_device;
};

}  // namespace cuseam::blas

#endif  // CUSEAM_FAKE_DRIVER_BLAS_MATRIX_H_
