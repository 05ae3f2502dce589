// Takes the place of CUPTI, and refuses every call. NVIDIA's cannot be left to fail by itself: that
// of CUDA 13.2 overflows the stack when it is asked to describe its failure.

#include <dlfcn.h>
#include <stddef.h>

enum { kSuccess = 0, kInvalidParameter = 1, kNotSupported = 27 };

// The fake names a library that asks for its private parts, and reports it.
static int Refuse(void) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NODELETE);
  if (driver == NULL) return kNotSupported;
  int (*ask)(void) = (int (*)(void))dlsym(driver, "cuGetExportTable");
  if (ask != NULL) ask();
  dlclose(driver);
  return kNotSupported;
}

#define CUSEAM_REFUSED(name) \
  int name(void) { return Refuse(); }
#include "libcupti_functions.inc"

int cuptiGetResultString(int result, const char** text) {
  if (text == NULL) return kInvalidParameter;
  *text = result == kNotSupported ? "CUPTI_ERROR_NOT_SUPPORTED" : "<unknown>";
  return result == kNotSupported ? kSuccess : kInvalidParameter;
}

int cuptiGetErrorMessage(int result, const char** text) {
  return cuptiGetResultString(result, text);
}
