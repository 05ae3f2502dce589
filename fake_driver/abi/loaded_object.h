// Reads a shared library that the loader has mapped, and has not yet relocated.

#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADED_OBJECT_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADED_OBJECT_H_

#include <link.h>

namespace cuseam::abi {

// Null if it has none with that tag.
inline const ElfW(Dyn) * DynamicEntry(const link_map& library, ElfW(Sxword) tag) {
  for (const auto* entry = library.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry;
  }
  return nullptr;
}

// The loader leaves a read-only dynamic section, such as the vDSO's, unrelocated.
inline char* StringsOf(const link_map& library) {
  const auto* table = DynamicEntry(library, DT_STRTAB);
  if (table == nullptr) return nullptr;
  const ElfW(Addr) address = table->d_un.d_ptr;
  return reinterpret_cast<char*>(address < library.l_addr ? address + library.l_addr : address);
}

inline const char* SonameOf(const link_map& library) {
  const char* strings = StringsOf(library);
  const auto* soname = DynamicEntry(library, DT_SONAME);
  return strings != nullptr && soname != nullptr ? strings + soname->d_un.d_val : "";
}

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADED_OBJECT_H_
