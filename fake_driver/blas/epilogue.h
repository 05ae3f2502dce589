// What cuBLASLt does to a product before it stores it.
#ifndef CUSEAM_FAKE_DRIVER_BLAS_EPILOGUE_H_
#define CUSEAM_FAKE_DRIVER_BLAS_EPILOGUE_H_

#include <span>
#include <vector>

#include "cuseam/fake_driver/blas/matrix.h"

namespace cuseam::blas {

struct Product;

struct Epilogue {
  // The bits of cublasLtEpilogue_t.
  enum Step : unsigned {
    kRelu = 2,
    kBias = 4,
    kReluGradient = 8,
    kBiasGradient = 16,
    kGelu = 32,
    kGeluGradient = 64,
    kAuxiliary = 128,
    kSumOfA = 256,
    kSumOfB = 512,
  };

  bool has(unsigned any_step) const { return (steps & any_step) != 0; }
  bool uses_bias() const { return has(kBias | kBiasGradient | kSumOfA | kSumOfB); }

  unsigned steps = 0;
  Matrix bias;       // Or the gradient that is written.
  Matrix auxiliary;  // For ReLU, bytes with a bit for each row.

  // Of floats, for 8-bit inputs. Each may be null.
  Address scale_of_a = 0, scale_of_b = 0, scale_of_d = 0, largest_of_d = 0;
  bool has_scale_vectors = false;  // Then a has a scale for each row, and b for each column.
};

// The epilogue of one product of a batch. Threads may share it, unless it spans columns.
class RunningEpilogue {
 public:
  RunningEpilogue(const KernelLaunch& launch, const Product& product, Count batch);

  bool spans_columns() const;

  // Each takes one column. The first comes before c is added, and the second after.
  void ScaleProduct(Count column, std::span<Number> values) const;
  void Apply(Count column, std::span<Number> values);

  void Finish() const;

 private:
  void Activate(Count column, std::span<Number> values) const;
  void Differentiate(Count column, std::span<Number> values) const;

  const KernelLaunch& launch_;
  const Product& product_;
  const Epilogue& epilogue_;
  const Count batch_;
  std::span<const float> scales_of_a_, scales_of_b_;
  double scale_of_d_ = 1, largest_ = 0;
  std::vector<Number> bias_;
  MatrixView auxiliary_;
};

}  // namespace cuseam::blas

#endif  // CUSEAM_FAKE_DRIVER_BLAS_EPILOGUE_H_
