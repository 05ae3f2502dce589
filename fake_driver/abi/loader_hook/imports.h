// Changes what one object's imports bind to, by editing its own symbol table in memory. No other
// object sees a difference.
//
// la_symbind will not do. It hears of no symbol whose address is taken, nor before glibc 2.35 of
// any under -z now, and it cannot make one missing.
#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_IMPORTS_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_IMPORTS_H_

#include "cuseam/fake_driver/abi/loader_hook/loaded_object.h"

namespace cuseam::abi {

// Calls `visit(name, symbol)` at least once for each symbol that the loader would look up.
template <class Visit>
void ForEachImport(const link_map& object, Visit visit) {
  auto* symbols = TableOf<ElfW(Sym)>(object, DT_SYMTAB);
  const auto* strings = DynamicEntry(object, DT_STRTAB);
  if (symbols == nullptr || strings == nullptr) return;
  const auto base = reinterpret_cast<ElfW(Addr)>(StringsOf(object)) - strings->d_un.d_ptr;
  const auto number = [&](ElfW(Sxword) tag) -> std::size_t {
    const auto* entry = DynamicEntry(object, tag);
    return entry != nullptr ? entry->d_un.d_val : 0;
  };
  const auto visit_table = [&](ElfW(Sxword) tag, std::size_t first, std::size_t size) {
    const auto* relocations = TableOf<const ElfW(Rela)>(object, tag);
    for (std::size_t i = first; i < size / sizeof *relocations; ++i) {
      ElfW(Sym) & symbol = symbols[ELF64_R_SYM(relocations[i].r_info)];
      // An edit may have moved the strings.
      if (symbol.st_shndx == SHN_UNDEF && symbol.st_name != 0)
        visit(reinterpret_cast<const char*>(base + strings->d_un.d_ptr) + symbol.st_name, symbol);
    }
  };
  visit_table(DT_JMPREL, 0, number(DT_PLTRELSZ));
  visit_table(DT_RELA, number(DT_RELACOUNT), number(DT_RELASZ));
}

// Its first edit makes the table writable until it is destroyed. If it cannot, the process ends.
class ImportEditor {
 public:
  explicit ImportEditor(const link_map& object) : object_(object) {}
  ImportEditor(const ImportEditor&) = delete;
  ImportEditor& operator=(const ImportEditor&) = delete;
  ~ImportEditor();

  // The loader will take `address` without a search.
  void Bind(ElfW(Sym) & symbol, const void* address);

  // The loader will fail to find it, in its own way and at its own time: the name gets a space at
  // its end. Only for an object that has not been relocated.
  void Lose(ElfW(Sym) & symbol);

 private:
  void Unlock();

  const link_map& object_;
  ElfW(Addr) start_ = 0;
  std::size_t size_ = 0;
  long rights_ = 0;
  std::size_t strings_used_ = 0;  // Of our copy of the object's strings. 0 until there is one.
};

// Zeroed, writable and never freed. If there is none, the process ends.
void* MapMemory(std::size_t size);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_IMPORTS_H_
