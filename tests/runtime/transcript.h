// What scenes of the CUDA runtime have in common.

#ifndef CUSEAM_TESTS_RUNTIME_TRANSCRIPT_H_
#define CUSEAM_TESTS_RUNTIME_TRANSCRIPT_H_

#include <string>

#include <cuda.h>
#include <cuda_runtime.h>

#include "cuseam/tests/support/transcript.h"

namespace cuseam::test {

// Also takes the last error, and adds it if it is not the result.
std::string WithLastError(cudaError_t result);

#define CALL(...) Observe(#__VA_ARGS__, [&] { return WithLastError(__VA_ARGS__); })

// These set a scene up, and end it if they fail.
unsigned* DeviceWords(size_t count);
unsigned* PinnedWords(size_t count);
cudaStream_t NewStream();
cudaEvent_t NewEvent(unsigned flags = 0);
unsigned ReadWord(const void* address);

// As the driver sees them.
CUcontext CurrentContext();
bool IsPrimaryActive();

// CUDA 13 gave several functions an argument for the data of edges.
#if CUDART_VERSION >= 13000
#define THEN_NO_EDGE_DATA(argument) argument, nullptr
#else
#define THEN_NO_EDGE_DATA(argument) argument
#endif

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_RUNTIME_TRANSCRIPT_H_
