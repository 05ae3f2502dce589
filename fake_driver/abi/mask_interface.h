// What the loader hook asks of the mask's library. The hook has no C library.
#ifndef CUSEAM_FAKE_DRIVER_ABI_MASK_INTERFACE_H_
#define CUSEAM_FAKE_DRIVER_ABI_MASK_INTERFACE_H_

#include <link.h>

namespace cuseam::abi {

struct DlsymRequest {
  void* handle;
  const char* name;
  const void* caller;
  bool may_hold_runtime;  // Whether the caller's object imports what a static runtime does.
};

struct DlsymAnswer {
  bool is_masked;  // If not, the C library is to answer.
  void* address;   // If null, dlerror says why.
};

struct IMask {
  // What an object's import is to call. Null if the loader would have found no such symbol.
  void* (*bind)(const link_map& importer, const char* name);

  DlsymAnswer (*dlsym)(const DlsymRequest& request);

  // Says that the object's own runtime has been called.
  void (*note_unmasked_runtime)(const link_map& object);
};

// The library's one export, which is an IMask.
inline constexpr char kMaskSymbol[] = "kCuseamMask";

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_MASK_INTERFACE_H_
