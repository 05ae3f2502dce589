// The README's example.

#include <cstdio>

__global__ void Square(int* out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
  int* out = nullptr;
  if (cudaMallocManaged(&out, 64 * sizeof(int)) != cudaSuccess) return 1;
  Square<<<1, 64>>>(out);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  std::printf("%d\n", out[12]);
}
