// The loader hook's part in --hide.

#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_HIDDEN_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_HIDDEN_H_

#include <link.h>

namespace cuseam::abi {

// Takes one NAME=value of the environment.
void ReadHiddenSetting(const char* variable);

// Renames the hidden symbols in the memory of a fake libcuda, so that the loader and dlsym miss
// them as they would in a driver that lacks them.
void HideSymbols(const link_map& libcuda);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_HIDDEN_H_
