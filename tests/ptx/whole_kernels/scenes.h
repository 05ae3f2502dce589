// Ordinary CUDA programs. What each prints is compared with what it printed on a GPU.
#ifndef CUSEAM_TESTS_PTX_WHOLE_KERNELS_SCENES_H_
#define CUSEAM_TESTS_PTX_WHOLE_KERNELS_SCENES_H_

#include <cstddef>
#include <cstdint>
#include <cstdio>

#include <cuda_runtime.h>

void LanguageScenes();
void GroupScenes();
void LibraryScenes();

__host__ __device__ inline unsigned Scramble(unsigned x) {
  return (x * 2654435761U ^ x >> 3) * 40503U;
}

// Managed memory, zeroed, that lasts as long as the program.
template <class T>
T* NewArray(std::size_t count) {
  T* array = nullptr;
  cudaMallocManaged(&array, count * sizeof(T));
  cudaMemset(array, 0, count * sizeof(T));
  cudaDeviceSynchronize();
  return array;
}

// Waits for the GPU, and prints its verdict and a digest of the array.
template <class T>
void Show(const char* name, const T* array, std::size_t count) {
  const cudaError_t launched = cudaGetLastError();
  const cudaError_t finished = cudaDeviceSynchronize();
  std::uint64_t digest = 0;
  for (std::size_t i = 0; i < count * sizeof(T); ++i)
    digest = digest * 1099511628211U + reinterpret_cast<const unsigned char*>(array)[i];
  std::printf("%s: %d %d %016lx\n", name, launched, finished, digest);
}

#endif  // CUSEAM_TESTS_PTX_WHOLE_KERNELS_SCENES_H_
