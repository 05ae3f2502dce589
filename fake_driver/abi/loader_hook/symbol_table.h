// The full symbol table of a loaded object, which is only in its file.
#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_SYMBOL_TABLE_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_SYMBOL_TABLE_H_

#include <link.h>

#include <cstddef>

namespace cuseam::abi {

class SymbolTable {
 public:
  // It is empty if the file is stripped, cannot be read, or is no longer what was loaded.
  explicit SymbolTable(const link_map& object);
  SymbolTable(const SymbolTable&) = delete;
  SymbolTable& operator=(const SymbolTable&) = delete;
  ~SymbolTable();

  // Calls `visit(name, symbol)` for each function that the object defines.
  template <class Visit>
  void ForEachFunction(Visit visit) const {
    for (const ElfW(Sym)* symbol = symbols_; symbol != symbols_ + count_; ++symbol) {
      if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
          symbol->st_name < names_size_)
        visit(names_ + symbol->st_name, *symbol);
    }
  }

 private:
  // Null unless the file has all of the range.
  template <class T>
  const T* At(std::size_t offset, std::size_t size) const {
    return offset <= size_ && size <= size_ - offset ? reinterpret_cast<const T*>(file_ + offset)
                                                     : nullptr;
  }

  const char* file_ = nullptr;
  std::size_t size_ = 0;
  const ElfW(Sym) * symbols_ = nullptr;
  std::size_t count_ = 0;
  const char* names_ = nullptr;
  std::size_t names_size_ = 0;
};

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_SYMBOL_TABLE_H_
