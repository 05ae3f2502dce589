// With callee.cu, a program for -rdc=true. Every GPU adds to one managed variable.

#include <cstdio>

extern __device__ int Scaled(int x);
extern __device__ int factor;

__managed__ int total = 0;

__global__ void Add(int x) { atomicAdd(&total, Scaled(x)); }

int main() {
  int gpus = 0;
  int runtime = 0;
  const int three = 3;
  cudaGetDeviceCount(&gpus);
  cudaRuntimeGetVersion(&runtime);
  for (int gpu = 0; gpu < gpus; ++gpu) {
    cudaSetDevice(gpu);
    cudaMemcpyToSymbol(factor, &three, sizeof three);
    Add<<<1, 1>>>(14 / gpus);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  }
  std::printf("%d, with %s major version\n", total,
              runtime / 1000 == CUDART_VERSION / 1000 ? "its own" : "another");
}
