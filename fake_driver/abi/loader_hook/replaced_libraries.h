// The loader hook's choice of a stand-in for one of NVIDIA's libraries.

#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_REPLACED_LIBRARIES_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_REPLACED_LIBRARIES_H_

namespace cuseam::abi {

// Takes one NAME=value of the environment.
void ReadReplacementSetting(const char* variable);

// The file to load in place of `path`, or null. It lasts until the next call.
const char* ReplacementFor(const char* path);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_REPLACED_LIBRARIES_H_
