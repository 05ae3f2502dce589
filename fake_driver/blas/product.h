// The kernel of every matrix product: d = epilogue(alpha * a * b + beta * c).
#ifndef CUSEAM_FAKE_DRIVER_BLAS_PRODUCT_H_
#define CUSEAM_FAKE_DRIVER_BLAS_PRODUCT_H_

#include "cuseam/fake_driver/blas/epilogue.h"
#include "cuseam/fake_driver/blas/matrix.h"

namespace cuseam::blas {

// What tensor cores make of 32-bit inputs.
enum class InputRounding { kNone, kTf32, k16F, k16Bf };

// a and b are not read if alpha is 0, nor c if beta is. c may be d.
struct Product {
  void Run(const KernelLaunch& launch) const;

  Matrix a, b, c, d;
  Scalar alpha, beta;
  Count batches = 1;
  InputRounding rounding = InputRounding::kNone;
  Fill fill = Fill::kFull;  // The part of d that is written.
  Epilogue epilogue;
};

}  // namespace cuseam::blas

#endif  // CUSEAM_FAKE_DRIVER_BLAS_PRODUCT_H_
