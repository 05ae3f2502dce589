// The types that a product may mix.
#ifndef CUSEAM_FAKE_DRIVER_BLAS_PRODUCT_TYPES_H_
#define CUSEAM_FAKE_DRIVER_BLAS_PRODUCT_TYPES_H_

#include "cuseam/fake_driver/blas/product.h"

namespace cuseam::blas {

bool IsKnown(Compute compute);

// Whether it lets tensor cores round 32-bit inputs.
bool IsFast(Compute compute);

// Refuses types that do not go together. Gives that of alpha and beta. It knows nothing of 8-bit
// floats, which only cuBLASLt takes.
DataType CheckProductTypes(Compute compute, DataType inputs, DataType output);

// cuBLAS may round inputs so, and whether it does depends on their size. Here it always does.
InputRounding RoundingOf(Compute compute, DataType inputs, int architecture);

}  // namespace cuseam::blas

#endif  // CUSEAM_FAKE_DRIVER_BLAS_PRODUCT_TYPES_H_
