// A cubin keeps its PTX only if it is compiled with line information. So where a program asks NVRTC
// or nvJitLink for one, the documented option -lineinfo is added to its call.
#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_LINE_INFORMATION_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_LINE_INFORMATION_H_

#include <cstdint>

namespace cuseam::abi {

// Must run in a constructor of the hook, once loading has begun.
void ChooseLineInformation(char** environment);

bool WantsLineInformation();

// What a program is to get when it asks one of those libraries for the symbol at `address`.
std::uintptr_t WithLineInformation(const char* symbol, std::uintptr_t address);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_LINE_INFORMATION_H_
