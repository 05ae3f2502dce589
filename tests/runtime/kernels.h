// What kernels.cu offers to code that nvcc does not compile.

#ifndef CUSEAM_TESTS_RUNTIME_KERNELS_H_
#define CUSEAM_TESTS_RUNTIME_KERNELS_H_

#include <cuda_runtime_api.h>

namespace cuseam::test {

// add<<<grid, block, shared, stream>>>(words, amount) adds to a word for each thread.
void LaunchAdd(dim3 grid, dim3 block, size_t shared, cudaStream_t stream, unsigned* words,
               unsigned amount);

// As the runtime's functions take them.
const void* AddKernel();
const void* DeviceTable();  // __device__ unsigned table[4] = {1, 2, 3, 4}

// A __managed__ variable that starts at 7.
int& ManagedCounter();

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_RUNTIME_KERNELS_H_
