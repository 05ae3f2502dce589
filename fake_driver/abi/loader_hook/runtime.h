// The loader hook's choice of a fake runtime.

#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_RUNTIME_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_RUNTIME_H_

namespace cuseam::abi {

// Takes one NAME=value of the environment.
void ReadRuntimeSetting(const char* variable);

// As la_objsearch: the path to try in place of `name`, or null to skip it. The result lasts until
// the next call.
const char* SearchForRuntime(const char* name, unsigned flag);

// The fake for a static runtime of at least that release, or null. It lasts as long.
const char* RuntimeInPlaceOfStatic(int release);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_RUNTIME_H_
