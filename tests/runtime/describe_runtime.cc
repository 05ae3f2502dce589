// describe_runtime LIBRARY: loads a runtime, and prints its version and what cudaMalloc gives.
// With a second argument, it leaks the memory.

#include <dlfcn.h>

#include <cstdio>

namespace {

template <class... Arguments>
int Call(void* runtime, const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(runtime, name))(arguments...);
}

}  // namespace

int main(int argc, char** argv) {
  void* runtime = dlopen(argv[1], RTLD_NOW);
  if (runtime == nullptr) return std::puts("absent") < 0;
  if (dlsym(runtime, "cudaMalloc") == nullptr) return std::puts("hidden") < 0;
  int version = 0;
  void* memory = nullptr;
  Call(runtime, "cudaRuntimeGetVersion", &version);
  std::printf("%d %d\n", version, Call(runtime, "cudaMalloc", &memory, size_t{4}));
  if (argc == 2) Call(runtime, "cudaFree", memory);
}
