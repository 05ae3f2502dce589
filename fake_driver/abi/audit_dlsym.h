// Lets the core hear of each dlsym of a CUDA name. The loader has no hook for one that fails, so
// the program is bound to a dlsym that looks first.

#ifndef CUSEAM_FAKE_DRIVER_ABI_AUDIT_DLSYM_H_
#define CUSEAM_FAKE_DRIVER_ABI_AUDIT_DLSYM_H_

#include <link.h>

namespace cuseam::abi {

// Takes one NAME=value of the environment.
void ReadDlsymSetting(const char* variable);

// As la_objopen, for an object of the program's own namespace.
unsigned BindingsToAudit(link_map& object);

// As la_symbind: the address to bind a symbol to.
ElfW(Addr) Bind(const char* symbol, ElfW(Addr) definition);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_AUDIT_DLSYM_H_
