// Internal: what RealDriver and RealNvml need of libdl.
#ifndef CUSEAM_DRIVER_SHARED_LIBRARY_H_
#define CUSEAM_DRIVER_SHARED_LIBRARY_H_

#include <string>

#include "cuseam/driver/result.h"

namespace cuseam::internal {

// The library stays loaded for good: NVIDIA's start threads and register exit handlers.
// `advice` ends the message of the error.
Result<void*> LoadLibrary(const std::string& path, const std::string& advice);

// Null if the library has no such symbol.
void* FindSymbol(void* library, const char* name);

template <class Function>
Function* FindFunction(void* library, const char* name) {
  return reinterpret_cast<Function*>(FindSymbol(library, name));
}

// The file that the code at this address came from.
std::string PathOfCode(void* address);

}  // namespace cuseam::internal

#endif  // CUSEAM_DRIVER_SHARED_LIBRARY_H_
