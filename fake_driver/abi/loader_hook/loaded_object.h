// Reads and edits a shared library that the loader has mapped, and has not yet relocated.

#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_LOADED_OBJECT_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_LOADED_OBJECT_H_

#include <link.h>
#include <sys/mman.h>

#include "cuseam/fake_driver/abi/loader_hook/freestanding.h"

namespace cuseam::abi {

// Null if it has none with that tag.
inline const ElfW(Dyn) * DynamicEntry(const link_map& library, ElfW(Sxword) tag) {
  for (const auto* entry = library.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry;
  }
  return nullptr;
}

// The loader leaves a read-only dynamic section, such as the vDSO's, unrelocated.
template <class Element>
Element* TableOf(const link_map& library, ElfW(Sxword) tag) {
  const auto* table = DynamicEntry(library, tag);
  if (table == nullptr) return nullptr;
  const ElfW(Addr) address = table->d_un.d_ptr;
  return reinterpret_cast<Element*>(address < library.l_addr ? address + library.l_addr : address);
}

inline char* StringsOf(const link_map& library) { return TableOf<char>(library, DT_STRTAB); }

inline const char* SonameOf(const link_map& library) {
  const char* strings = StringsOf(library);
  const auto* soname = DynamicEntry(library, DT_SONAME);
  return strings != nullptr && soname != nullptr ? strings + soname->d_un.d_val : "";
}

// Calls `edit` while the segment that holds `table` can be written, unless the host forbids that.
// The library's headers must be at its base, as they are in glibc's and in ours.
template <class Edit>
void EditTable(const link_map& library, const void* table, Edit edit) {
  const auto& header = *reinterpret_cast<const ElfW(Ehdr)*>(library.l_addr);
  const auto* segment = reinterpret_cast<const ElfW(Phdr)*>(library.l_addr + header.e_phoff);
  const ElfW(Addr) place = reinterpret_cast<ElfW(Addr)>(table) - library.l_addr;
  while (segment->p_type != PT_LOAD || place - segment->p_vaddr >= segment->p_memsz) ++segment;
  if ((segment->p_flags & PF_W) != 0) return edit();

  const ElfW(Addr) start = library.l_addr + segment->p_vaddr;
  const long rights = PROT_READ | ((segment->p_flags & PF_X) != 0 ? PROT_EXEC : 0);
  if (SystemCall(SYS_mprotect, start, segment->p_memsz, rights | PROT_WRITE) != 0) return;
  edit();
  SystemCall(SYS_mprotect, start, segment->p_memsz, rights);
}

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_LOADED_OBJECT_H_
