#include "cuseam/tests/nvml/library.h"

#include <dlfcn.h>

#include "cuseam/tests/support/transcript.h"

namespace cuseam::test {

#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
int CallWith(const char* symbol, const Registers& arguments) {
  using Word = std::uintptr_t;
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  Must(library == nullptr);
  const auto function =
      reinterpret_cast<int (*)(Word, Word, Word, Word, Word, Word)>(dlsym(library, symbol));
  const auto [a, b, c, d, e, f] = arguments;
  return function != nullptr ? function(a, b, c, d, e, f) : -1;
}

void* OpenGpu() {
  void* gpu = nullptr;
  Must(Call("nvmlInit_v2"));
  Must(Call("nvmlDeviceGetHandleByIndex_v2", 0, &gpu));
  return gpu;
}

}  // namespace cuseam::test
