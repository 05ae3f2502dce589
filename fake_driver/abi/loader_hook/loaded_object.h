// Reads and edits a shared library that the loader has mapped, and has not yet relocated.

#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_LOADED_OBJECT_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_LOADED_OBJECT_H_

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>

#include <cstdint>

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
  const bool is_offset = address < library.l_addr && address <= UINT32_MAX;
  return reinterpret_cast<Element*>(is_offset ? address + library.l_addr : address);
}

inline char* StringsOf(const link_map& library) { return TableOf<char>(library, DT_STRTAB); }

inline const char* SonameOf(const link_map& library) {
  const char* strings = StringsOf(library);
  const auto* soname = DynamicEntry(library, DT_SONAME);
  return strings != nullptr && soname != nullptr ? strings + soname->d_un.d_val : "";
}

// Calls `visit` with each version of a symbol that the library exports.
template <class Visit>
void ForEachExport(const link_map& library, const char* name, Visit visit) {
  struct Header {
    std::uint32_t bucket_count, first_symbol, filter_words, filter_shift;
  };
  const auto* header = TableOf<const Header>(library, DT_GNU_HASH);
  if (header == nullptr) return;
  const auto* filter = reinterpret_cast<const ElfW(Addr)*>(header + 1);
  const auto* buckets = reinterpret_cast<const std::uint32_t*>(filter + header->filter_words);
  const std::uint32_t* chains = buckets + header->bucket_count;
  std::uint32_t hash = 5381;
  for (const char* at = name; *at != '\0'; ++at) hash = hash * 33 + static_cast<unsigned char>(*at);
  for (std::uint32_t i = buckets[hash % header->bucket_count]; i != 0; ++i) {
    ElfW(Sym) & symbol = TableOf<ElfW(Sym)>(library, DT_SYMTAB)[i];
    if (Equal(StringsOf(library) + symbol.st_name, name)) visit(symbol);
    if ((chains[i - header->first_symbol] & 1) != 0) return;
  }
}

// Unlike ForEachExport, it also reads a library that has only the older kind of hash table.
inline bool Exports(const link_map& library, const char* name) {
  bool found = false;
  const auto note = [&](const ElfW(Sym) & symbol) {
    found |= symbol.st_shndx != SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) != STB_LOCAL;
  };
  ForEachExport(library, name, note);
  const auto* older = TableOf<const std::uint32_t>(library, DT_HASH);
  if (older == nullptr || DynamicEntry(library, DT_GNU_HASH) != nullptr) return found;
  const auto* symbols = TableOf<const ElfW(Sym)>(library, DT_SYMTAB);
  const char* strings = StringsOf(library);
  for (std::uint32_t i = 0; i < older[1]; ++i) {
    if (Equal(strings + symbols[i].st_name, name)) note(symbols[i]);
  }
  return found;
}

// Calls `visit` with the name of each library that the object asks for.
template <class Visit>
void ForEachNeeded(const link_map& object, Visit visit) {
  for (const auto* entry = object.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_NEEDED) visit(StringsOf(object) + entry->d_un.d_val);
  }
}

// Calls `visit` with each program header of a file, which need not be mapped at an object's base.
template <class Visit>
void ForEachSegmentOfFile(const char* path, Visit visit) {
  const long file = SystemCall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  ElfW(Ehdr) header;
  if (SystemCall(SYS_pread64, file, &header, sizeof header, 0) == sizeof header) {
    const long length = header.e_phnum * long{sizeof(ElfW(Phdr))};
    auto* segments = static_cast<ElfW(Phdr)*>(__builtin_alloca(length));
    const bool is_whole = SystemCall(SYS_pread64, file, segments, length, header.e_phoff) == length;
    for (int i = 0; is_whole && i < header.e_phnum; ++i) visit(segments[i]);
  }
  SystemCall(SYS_close, file);
}

// As ForEachExport, if the library is glibc's libc or libdl.
template <class Visit>
void ForEachOfCLibrary(const link_map& library, const char* name, Visit visit) {
  if (After(SonameOf(library), "libc.so") != nullptr ||
      After(SonameOf(library), "libdl.so") != nullptr)
    ForEachExport(library, name, visit);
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
