// Finds the object that defines a symbol, on behalf of another object. The loader would search the
// scope of whoever asks it, which here is the mask.
#ifndef CUSEAM_FAKE_DRIVER_ABI_MASK_DEFINITIONS_H_
#define CUSEAM_FAKE_DRIVER_ABI_MASK_DEFINITIONS_H_

#include <link.h>

namespace cuseam::abi {

// Each gives null if there is none.

const link_map* ObjectAt(const void* address);

// As for an import of `asker`, or its dlsym with RTLD_DEFAULT.
const link_map* DefinerInScopeOf(const link_map& asker, const char* name);

// As with RTLD_NEXT. With no `asker`, the first of all that are loaded.
const link_map* DefinerAfter(const link_map* asker, const char* name);

// It keeps the object loaded for good.
void* HandleOf(const link_map& object);

// Whether the object has code of NVIDIA's linked into it, which must get the real driver's answers.
bool HoldsNvidiasCode(const link_map& object);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_MASK_DEFINITIONS_H_
