// The loader hook's part in --on-gpu. The real libraries load as usual, and neither they nor
// NVIDIA's others are touched. Only the program's own objects are: their imports of CUDA's
// functions, and of dlsym, lead to the mask's library.
#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_MASK_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_MASK_H_

#include <link.h>

namespace cuseam::abi {

// Takes one NAME=value of the environment.
void ReadMaskSetting(const char* variable);

// Takes each object of the program's own namespace, the program first, as it is loaded.
void PutMaskOn(const link_map& object);

// Tells the mask, if there is one, that a runtime inside the object is in use.
void NoteUnmaskedRuntime(const link_map& object);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_MASK_H_
