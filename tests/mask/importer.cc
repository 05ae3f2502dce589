// Links to functions of 12.4 and, weakly, of 12.5. It is built as a program and as a library.

#include <dlfcn.h>

#include <cstdio>

extern "C" {
int cuDriverGetVersion(int* version);
int cuGreenCtxDestroy(void* green);
[[gnu::weak]] int cuGreenCtxStreamCreate();

int Describe(bool uses_green) {
  int (*volatile by_address)(int*) = cuDriverGetVersion;
  int called = 0;
  int through_address = 0;
  cuDriverGetVersion(&called);
  by_address(&through_address);
  std::printf("%d %d weak=%d dlsym=%d\n", called, through_address,
              static_cast<int>(cuGreenCtxStreamCreate != nullptr),
              static_cast<int>(dlsym(RTLD_DEFAULT, "cuGreenCtxStreamCreate") != nullptr));
  std::fflush(stdout);
  return uses_green && cuGreenCtxDestroy(nullptr) == 0 ? 1 : 0;
}
}

int main(int argc, char** /*argv*/) { return Describe(argc > 1); }
