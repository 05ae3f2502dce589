// A client that is linked against libcuda.so.1. Prints its version, and the name of each GPU.

#include <cstdio>

#include <cuda.h>

int main() {
  int version = 0;
  int count = 0;
  CUresult result = cuDriverGetVersion(&version);
  if (result == CUDA_SUCCESS) result = cuInit(0);
  if (result == CUDA_SUCCESS) result = cuDeviceGetCount(&count);
  if (result != CUDA_SUCCESS) {
    std::printf("error %d\n", result);
    return 1;
  }
  std::printf("%d", version);
  for (int i = 0; i < count; ++i) {
    char name[100] = "";
    cuDeviceGetName(name, sizeof name, i);
    std::printf(", %s", name);
  }
  std::printf("\n");
}
