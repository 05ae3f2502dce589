// Allocates 76 GiB on every GPU, 64 MiB at a time, and prints its peak resident memory in MiB.

#include <fstream>
#include <iostream>
#include <string>

#include <cuda.h>

int main() {
  constexpr std::size_t kPiece = 64 << 20;
  constexpr std::size_t kTotal = std::size_t{76} << 30;
  int count = 0;
  if (cuInit(0) != CUDA_SUCCESS || cuDeviceGetCount(&count) != CUDA_SUCCESS) return 1;
  for (CUdevice device = 0; device < count; ++device) {
    CUcontext context = nullptr;
    if (cuDevicePrimaryCtxRetain(&context, device) != CUDA_SUCCESS) return 1;
    cuCtxSetCurrent(context);
    for (std::size_t allocated = 0; allocated < kTotal; allocated += kPiece) {
      if (CUdeviceptr address = 0; cuMemAlloc(&address, kPiece) != CUDA_SUCCESS) return 1;
    }
  }
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  double kib = 0;
  if (!(status >> kib)) return 1;
  std::cout << kib / 1024 << "\n";
}
