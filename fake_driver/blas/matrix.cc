#include "cuseam/fake_driver/blas/matrix.h"

#include <algorithm>

#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/blas/numbers.h"

namespace cuseam::blas {

Matrix Matrix::ByColumns(const void* first, DataType type, Count rows, Count columns, Count lead) {
  return {.address = model::AddressOf(first),
          .type = type,
          .rows = rows,
          .columns = columns,
          .column_step = lead};
}

Matrix Matrix::Vector(const void* lowest, DataType type, Count length, Count increment) {
  Matrix vector = ByColumns(lowest, type, length, 1, 0);
  vector.row_step = increment;
  // An overflow is found as the kernel runs.
  if (increment < 0)
    vector.offset = static_cast<Count>(static_cast<Address>(1 - length) * increment);
  return vector;
}

Matrix Matrix::Transformed(Transform transform) const {
  Matrix result = *this;
  if (IsOneOf(transform, Transform::kTranspose, Transform::kAdjoint)) {
    std::swap(result.rows, result.columns);
    std::swap(result.row_step, result.column_step);
  }
  if (IsOneOf(transform, Transform::kAdjoint, Transform::kConjugate))
    result.is_conjugated = IsComplex(type) && !is_conjugated;
  return result;
}

Matrix Matrix::WithStride(Stride between_batches) const {
  Matrix result = *this;
  result.stride = between_batches;
  return result;
}

Matrix Matrix::ThroughPointers() const {
  Matrix result = *this;
  result.is_indirect = true;
  return result;
}

MatrixView::MatrixView(const KernelLaunch& launch, const Matrix& matrix, Count batch, Access access)
    : matrix_(matrix), element_size_(static_cast<std::ptrdiff_t>(SizeOf(matrix.type))) {
  if (matrix.rows == 0 || matrix.columns == 0) return;
  const auto bytes = [&](Count count, Count step) {
    Count product = 0;
    if (__builtin_mul_overflow(count, step, &product) ||
        std::clamp<Count>(product, -Count{model::kImpossibleSize}, model::kImpossibleSize) !=
            product)
      launch.Fault(KernelLaunch::kIllegalAddress, "was given a matrix larger than any memory");
    return product * element_size_;
  };
  const Address base = matrix.is_indirect ? launch.View<const Address>(
                                                matrix.address + batch * sizeof(Address), 1)[0]
                                          : matrix.address + bytes(batch, matrix.stride);
  if (base % element_size_ != 0)
    launch.Fault(KernelLaunch::kMisalignedAddress, "was given a misaligned matrix or vector");
  const Count down = bytes(matrix.rows - 1, matrix.row_step);
  const Count across = bytes(matrix.columns - 1, matrix.column_step);
  const Count before = -std::min<Count>(down, 0) - std::min<Count>(across, 0);
  const Address lowest = base + bytes(matrix.offset, 1) - before;
  const std::size_t size = std::abs(down) + std::abs(across) + element_size_;
  // Another stream may be working between its columns.
  const bool is_by_rows = std::abs(down) > std::abs(across);
  const std::size_t lines = is_by_rows ? matrix.rows : matrix.columns;
  const std::size_t width = std::abs(is_by_rows ? across : down) + element_size_;
  const std::size_t pitch = lines > 1 ? (size - width) / (lines - 1) : 0;
  const std::byte* start = access == Access::kWrite
                               ? launch.ViewRows<std::byte>(lowest, width, pitch, lines)
                               : launch.ViewRows<const std::byte>(lowest, width, pitch, lines);
  first_ = const_cast<std::byte*>(start) + before;
}

std::byte* MatrixView::At(Count row, Count column) const {
  return first_ + (row * matrix_.row_step + column * matrix_.column_step) * element_size_;
}

void MatrixView::Read(Count column, std::span<Number> values, Count row) const {
  if (values.empty()) return;
  Load(matrix_.type, At(row, column), matrix_.row_step * element_size_, values);
  if (!matrix_.is_conjugated) return;
  for (Number& value : values) value = std::conj(value);
}

void MatrixView::Write(Count column, std::span<const Number> values, Count row) const {
  if (!values.empty())
    Store(matrix_.type, At(row, column), matrix_.row_step * element_size_, values);
}

std::vector<Number> MatrixView::Column(Count column) const {
  std::vector<Number> values(matrix_.rows);
  Read(column, values);
  return values;
}

Number Scalar::Get(const KernelLaunch& launch) const {
  return on_device.exists() ? ForReading(launch, on_device).Column(0)[0] : value;
}

}  // namespace cuseam::blas
