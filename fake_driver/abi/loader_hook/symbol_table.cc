#include "cuseam/fake_driver/abi/loader_hook/symbol_table.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cuseam/fake_driver/abi/loader_hook/freestanding.h"

namespace cuseam::abi {

SymbolTable::SymbolTable(const link_map& object) {
  const char* path = object.l_name[0] != '\0' ? object.l_name : "/proc/self/exe";
  const long descriptor = SystemCall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  const long size = SystemCall(SYS_lseek, descriptor, 0, SEEK_END);
  const long mapped = SystemCall(SYS_mmap, 0, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  SystemCall(SYS_close, descriptor);
  if (mapped < 0) return;
  file_ = reinterpret_cast<const char*>(mapped);
  size_ = size;

  const auto* header = At<ElfW(Ehdr)>(0, sizeof(ElfW(Ehdr)));
  const auto* sections = header != nullptr
                             ? At<ElfW(Shdr)>(header->e_shoff, header->e_shnum * sizeof(ElfW(Shdr)))
                             : nullptr;
  const ElfW(Shdr)* table = nullptr;
  bool is_what_was_loaded = false;
  for (unsigned i = 0; sections != nullptr && i < header->e_shnum; ++i) {
    if (sections[i].sh_type == SHT_SYMTAB && sections[i].sh_link < header->e_shnum)
      table = &sections[i];
    if (sections[i].sh_type == SHT_DYNAMIC)
      is_what_was_loaded =
          object.l_addr + sections[i].sh_addr == reinterpret_cast<ElfW(Addr)>(object.l_ld);
  }
  if (table == nullptr || !is_what_was_loaded) return;
  const ElfW(Shdr) & strings = sections[table->sh_link];
  symbols_ = At<ElfW(Sym)>(table->sh_offset, table->sh_size);
  names_ = At<char>(strings.sh_offset, strings.sh_size);
  if (symbols_ == nullptr || names_ == nullptr || strings.sh_size == 0 ||
      names_[strings.sh_size - 1] != '\0')
    return;
  count_ = table->sh_size / sizeof *symbols_;
  names_size_ = strings.sh_size;
}

SymbolTable::~SymbolTable() {
  if (file_ != nullptr) SystemCall(SYS_munmap, file_, size_);
}

}  // namespace cuseam::abi
