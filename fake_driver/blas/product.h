// The kernel of every matrix product: d = epilogue(alpha * a * b + beta * c).
#ifndef CUSEAM_FAKE_DRIVER_BLAS_PRODUCT_H_
#define CUSEAM_FAKE_DRIVER_BLAS_PRODUCT_H_

#include "cuseam/fake_driver/blas/epilogue.h"
#include "cuseam/fake_driver/blas/matrix.h"

namespace cuseam::blas {

// What tensor cores make of 32-bit inputs.
enum class InputRounding { kNone, kTf32, k16F };

// c is not read if beta is 0, and may be d.
struct Product {
  void Run(const KernelLaunch& launch) const;

  Matrix a, b, c, d;
  Scalar alpha, beta;
  Count batches = 1;
  InputRounding rounding = InputRounding::kNone;
  Fill fill = Fill::kFull;  // The part of d that is written.
  Epilogue epilogue;
  bool skips_zero_term = false;  // If not, a NaN in a or b outlasts an alpha of 0.
};

}  // namespace cuseam::blas

#endif  // CUSEAM_FAKE_DRIVER_BLAS_PRODUCT_H_
