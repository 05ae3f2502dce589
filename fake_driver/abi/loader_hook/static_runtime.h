// Replaces a CUDA runtime that is linked into a program or a library, in memory and as a whole.
#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_STATIC_RUNTIME_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_STATIC_RUNTIME_H_

#include <link.h>

namespace cuseam::abi {

// Makes each public function of the object's runtime, if it has one and names it, jump to ours.
// Call it before any of the object's code has run.
void RedirectStaticRuntime(const link_map& object);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_STATIC_RUNTIME_H_
