// What scenes of the driver have in common. They call libcuda as any program does.

#ifndef CUSEAM_TESTS_CONFORMANCE_SCENES_STAGE_H_
#define CUSEAM_TESTS_CONFORMANCE_SCENES_STAGE_H_

#include <initializer_list>
#include <sstream>
#include <string>
#include <vector>

#include <cuda.h>

#include "cuseam/tests/support/transcript.h"

namespace cuseam::test {

inline constexpr size_t kMiB = 1 << 20;
inline constexpr CUmemLocation kGpu = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
inline constexpr CUmemLocation kHost = {CU_MEM_LOCATION_TYPE_HOST, 0};
inline constexpr CUmemLocation kNumaNode = {CU_MEM_LOCATION_TYPE_HOST_NUMA, 0};
inline constexpr CUmemLocation kNowhere = {};

template <class... Parts>
std::string Words(const Parts&... parts) {
  std::ostringstream text;
  ((text << " " << parts), ...);
  return text.str().substr(sizeof...(parts) > 0 ? 1 : 0);
}

// Notes a call's result, and then the values that follow it.
#define ASK(call, ...)                         \
  Observe(#call, [&] {                         \
    const int result_of_call = call;           \
    return Words(result_of_call, __VA_ARGS__); \
  })

// One note, with what `ask` gives for each value.
template <class Values, class Ask>
void NoteRow(const std::string& what, const Values& values, Ask ask) {
  Observe(what.c_str(), [&] {
    std::string row;
    for (const auto& value : values) row += (row.empty() ? "" : " | ") + Words(ask(value));
    return row;
  });
}

template <class T, class Ask>
void NoteRow(const std::string& what, std::initializer_list<T> values, Ask ask) {
  NoteRow(what, std::vector<T>(values), ask);
}

// From 0 to one less than `count`.
std::vector<int> UpTo(int count);

// A current context, and things in it to work with.
struct Stage {
  static constexpr size_t kWordCount = 1024;

  Stage();
  explicit Stage(CUcontext current);

  // Each waits for all work first.
  unsigned Read(size_t index = 0) const;
  unsigned ReadAt(CUdeviceptr address) const;
  void Clear() const;

  CUdeviceptr Word(size_t index) const { return words + index * sizeof(unsigned); }

  CUcontext context = nullptr;
  CUstream stream = nullptr;
  CUevent events[2] = {};
  CUdeviceptr words = 0;       // They start as zeros.
  unsigned* pinned = nullptr;  // Each holds 100 more than its index.
  CUmodule module = nullptr;

  // Each thread adds to a word: (unsigned* word, unsigned amount).
  CUfunction add = nullptr;
  CUfunction add_twice = nullptr;
  CUfunction idle = nullptr;  // It has no parameters.
};

extern const char kStageKernels[];

CUcontext NewContext();  // It becomes current.
CUstream NewStream();
CUmemPoolProps PoolAt(CUmemLocation location, int type = CU_MEM_ALLOCATION_TYPE_PINNED,
                      int handle_types = 0);

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_CONFORMANCE_SCENES_STAGE_H_
