// Prints the release of the libcudart at a path, such as "12.8". The loader hook runs it, because
// asking the library is the one documented way to tell, and that takes a process with a C library.

#include <dlfcn.h>

#include <cstdio>

int main(int argc, char** argv) {
  void* runtime = argc == 2 ? dlopen(argv[1], RTLD_LAZY) : nullptr;
  void* ask = runtime != nullptr ? dlsym(runtime, "cudaRuntimeGetVersion") : nullptr;
  int version = 0;
  if (ask == nullptr || reinterpret_cast<int (*)(int*)>(ask)(&version) != 0) return 1;
  std::printf("%d.%d", version / 1000, version % 1000 / 10);
}
