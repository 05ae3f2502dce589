#include "cuseam/tests/runtime/kernels.h"

__device__ unsigned table[4] = {1, 2, 3, 4};
__managed__ int counter = 7;

__global__ void add(unsigned* words, unsigned amount) {
  words[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}

namespace cuseam::test {

void LaunchAdd(dim3 grid, dim3 block, size_t shared, cudaStream_t stream, unsigned* words,
               unsigned amount) {
  add<<<grid, block, shared, stream>>>(words, amount);
}

const void* AddKernel() { return reinterpret_cast<const void*>(add); }
const void* DeviceTable() { return table; }
int& ManagedCounter() { return counter; }

}  // namespace cuseam::test
