#include "cuseam/driver/shared_library.h"

#include <dlfcn.h>

namespace cuseam::internal {

Result<void*> LoadLibrary(const std::string& path, const std::string& advice) {
  // dlopen takes an empty path to mean the program itself.
  if (path.empty()) return BadArgument("the path of the library is empty");
  if (void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
  return tl::unexpected(
      Error{.kind = ErrorKind::kNoLibrary,
            .code = CUDA_ERROR_SHARED_OBJECT_INIT_FAILED,
            .message = "cannot load " + path + " (" + dlerror() + "). " + advice});
}

void* FindSymbol(void* library, const char* name) {
  void* symbol = dlsym(library, name);
  // Leaves no error for the host's next dlerror to find.
  if (symbol == nullptr) dlerror();
  return symbol;
}

std::string PathOfCode(void* address) {
  Dl_info info{};
  const bool found = dladdr(address, &info) != 0 && info.dli_fname != nullptr;
  return found ? info.dli_fname : "an unknown library";
}

}  // namespace cuseam::internal
