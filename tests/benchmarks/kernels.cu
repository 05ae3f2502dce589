// What kernel_speed.cc times. kernels.cl has the first two for Oclgrind.

#include <cuda_fp16.h>

extern "C" __global__ void saxpy(int count, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] = a * x[i] + y[i];
}

extern "C" __global__ void tiled(int n, const float* a, const float* b, float* c) {
  __shared__ float of_a[16][16];
  __shared__ float of_b[16][16];
  const int row = blockIdx.y * 16 + threadIdx.y;
  const int column = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int first = 0; first < n; first += 16) {
    of_a[threadIdx.y][threadIdx.x] = a[row * n + first + threadIdx.x];
    of_b[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += of_a[threadIdx.y][k] * of_b[k][threadIdx.x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

// A warp for each 16 x 8 of the result. B is by columns.
extern "C" __global__ void with_mma(int n, const __half* a, const __half* b, float* c) {
  const int row = blockIdx.y * 16 + threadIdx.x / 4;
  const int column = (blockIdx.x * blockDim.y + threadIdx.y) * 8;
  const int pair = threadIdx.x % 4 * 2;
  const auto at = [n](const __half* matrix, int i, int k) {
    return *reinterpret_cast<const unsigned*>(matrix + i * n + k);
  };
  float sums[4] = {};
  for (int k = pair; k < n; k += 16) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(at(a, row, k)), "r"(at(a, row + 8, k)), "r"(at(a, row, k + 8)),
          "r"(at(a, row + 8, k + 8)), "r"(at(b, column + threadIdx.x / 4, k)),
          "r"(at(b, column + threadIdx.x / 4, k + 8)));
  }
  for (int i = 0; i < 4; ++i) c[(row + i / 2 * 8) * n + column + pair + i % 2] = sums[i];
}

extern "C" __global__ void nothing() {}

// Each lane's store is to a sector of its own.
extern "C" __global__ void transpose(int n, const float* from, float* to) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  to[column * n + row] = from[row * n + column];
}
