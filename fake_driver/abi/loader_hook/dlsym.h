// Lets the core hear of each dlsym of a CUDA name. The loader has no hook for one that fails, so
// the C library's symbol is pointed at a dlsym that looks first.
//
// la_symbind will not do. If it merely exists, the loader calls the program's calloc before that is
// ready, which crashes clang's ThreadSanitizer.

#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_DLSYM_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_DLSYM_H_

#include <link.h>

namespace cuseam::abi {

// Takes one NAME=value of the environment.
void ReadDlsymSetting(const char* variable);

// Takes each object of the program's own namespace, the program first, as it is loaded.
void WatchDlsymOf(link_map& object);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_DLSYM_H_
