// Which products cuBLASLt takes.
#ifndef CUSEAM_FAKE_DRIVER_BLAS_LT_PROBLEM_H_
#define CUSEAM_FAKE_DRIVER_BLAS_LT_PROBLEM_H_

#include "cuseam/fake_driver/blas/call.h"
#include "cuseam/fake_driver/blas/lt_descriptors.h"
#include "cuseam/fake_driver/blas/product.h"

namespace cuseam::blas {

struct PlacedLayout {
  const Layout* layout;
  Address address = 0;
};

// Refuses what a GPU of that architecture would. The result lacks only alpha and beta. `count` is
// set to 0 once the problem is known to be valid, and all that is left is to find an algorithm.
Product CheckProblem(const Call& call, int architecture, const Operation* operation, PlacedLayout a,
                     PlacedLayout b, PlacedLayout c, PlacedLayout d, int* count = nullptr);

}  // namespace cuseam::blas

#endif  // CUSEAM_FAKE_DRIVER_BLAS_LT_PROBLEM_H_
