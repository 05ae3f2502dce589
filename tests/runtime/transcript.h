// A scene calls the CUDA runtime in a process of its own, and notes what it sees. The notes are
// compared with those that NVIDIA's runtime gave on a GPU.

#ifndef CUSEAM_TESTS_RUNTIME_TRANSCRIPT_H_
#define CUSEAM_TESTS_RUNTIME_TRANSCRIPT_H_

#include <functional>
#include <string>

#include <cuda.h>
#include <cuda_runtime.h>

namespace cuseam::test {

bool AddScene(const std::string& name, std::function<void()> body);

#define SCENE(name)                                 \
  void name();                                      \
  const bool kHas##name = AddScene(#name, &(name)); \
  void name()

void Note(const char* what, const std::string& outcome);

// Also takes the last error, and notes it if it is not the result.
void NoteCall(const char* call, cudaError_t result);

#define CALL(...) NoteCall(#__VA_ARGS__, (__VA_ARGS__))
#define SEE(...) Note(#__VA_ARGS__, std::to_string(__VA_ARGS__))

// These set a scene up, and end it if they fail.
void Must(int result);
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
