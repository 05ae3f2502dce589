#include "cuseam/tests/runtime/transcript.h"

namespace cuseam::test {
std::string WithLastError(cudaError_t result) {
  const cudaError_t last = cudaGetLastError();
  return std::to_string(result) + (last == result ? "" : ", last " + std::to_string(last));
}

unsigned* DeviceWords(size_t count) {
  unsigned* words = nullptr;
  Must(cudaMalloc(&words, count * sizeof *words));
  Must(cudaMemset(words, 0, count * sizeof *words));
  Must(cudaDeviceSynchronize());
  return words;
}

unsigned* PinnedWords(size_t count) {
  unsigned* words = nullptr;
  Must(cudaMallocHost(&words, count * sizeof *words));
  return words;
}

cudaStream_t NewStream() {
  cudaStream_t stream = nullptr;
  Must(cudaStreamCreate(&stream));
  return stream;
}

cudaEvent_t NewEvent(unsigned flags) {
  cudaEvent_t event = nullptr;
  Must(cudaEventCreateWithFlags(&event, flags));
  return event;
}

unsigned ReadWord(const void* address) {
  unsigned word = 0;
  Must(cudaMemcpy(&word, address, sizeof word, cudaMemcpyDefault));
  return word;
}

CUcontext CurrentContext() {
  CUcontext context = nullptr;
  cuCtxGetCurrent(&context);
  return context;
}

bool IsPrimaryActive() {
  unsigned flags = 0;
  int active = 0;
  cuDevicePrimaryCtxGetState(0, &flags, &active);
  return active != 0;
}

}  // namespace cuseam::test
