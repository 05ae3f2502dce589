// Three faults that a GPU seldom shows. With any argument, they are mended.

#include <cstdio>

__global__ void Reverse(int* values, bool is_mended) {
  __shared__ int tile[64];
  tile[threadIdx.x] = values[threadIdx.x];
  if (is_mended) __syncthreads();
  values[threadIdx.x] = tile[63 - threadIdx.x];
}

int main(int argc, char**) {
  const bool is_mended = argc > 1;
  int* values = nullptr;
  int last = 0;
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMalloc(&values, 65 * sizeof(int));
  cudaMemset(values, 0, (is_mended ? 65 : 64) * sizeof(int));
  if (is_mended) cudaDeviceSynchronize();
  Reverse<<<1, 64, 0, stream>>>(values, is_mended);
  cudaMemcpy(&last, values + 64, sizeof last, cudaMemcpyDeviceToHost);
  std::printf("%d\n", last);
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
  return cudaFree(values);
}
