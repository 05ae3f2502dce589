// The headers beside device code, in nvcc's default standard.

#include "cuseam/driver/real_driver.h"
#include "cuseam/green_context/partition.h"
#include "scratch.h"

__global__ void Increment(int* value) { ++*value; }

int main() {
  const auto driver = cuseam::ValueOrThrow(cuseam::RealDriver::Open());
  const cuseam::Layout layout = cuseam::ValueOrThrow(cuseam::PlanBySizes({*driver, 0}, {16}));
  return layout == cuseam::Layout{{16}, 116} ? 0 : 1;
}
