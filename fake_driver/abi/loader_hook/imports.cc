#include "cuseam/fake_driver/abi/loader_hook/imports.h"

#include "cuseam/fake_driver/abi/loader_hook/stubs.h"
#include "cuseam/fake_driver/abi/loader_hook/tls.h"

namespace cuseam::abi {

ImportEditor::~ImportEditor() {
  if (size_ != 0) SystemCall(SYS_mprotect, start_, size_, rights_);
}

void ImportEditor::Unlock() {
  if (rights_ != 0) return;
  const auto table = reinterpret_cast<ElfW(Addr)>(TableOf<char>(object_, DT_SYMTAB));
  const auto choose = [&](const ElfW(Phdr) & segment) {
    const ElfW(Addr) start = object_.l_addr + segment.p_vaddr;
    if (segment.p_type != PT_LOAD || table - start >= segment.p_memsz) return;
    rights_ = PROT_READ | ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
    if ((segment.p_flags & PF_W) != 0) return;
    start_ = table - table % AuxiliaryValue(AT_PAGESZ);
    size_ = start + segment.p_memsz - start_;
  };
  if (object_.l_prev != nullptr) {
    ForEachSegmentOfFile(object_.l_name, choose);
  } else {
    const auto* segments = reinterpret_cast<const ElfW(Phdr)*>(AuxiliaryValue(AT_PHDR));
    for (std::size_t i = 0; i < AuxiliaryValue(AT_PHNUM); ++i) choose(segments[i]);
  }
  if (rights_ == 0 ||
      (size_ != 0 && SystemCall(SYS_mprotect, start_, size_, rights_ | PROT_WRITE) != 0)) {
    Die({"cuseam: cannot put the mask on ",
         object_.l_prev != nullptr ? object_.l_name : "the program",
         ": its symbols cannot be written\n"});
  }
}

void ImportEditor::Bind(ElfW(Sym) & symbol, const void* address) {
  Unlock();
  symbol.st_info = ELF64_ST_INFO(STB_LOCAL, STT_FUNC);
  symbol.st_other = STV_HIDDEN;
  symbol.st_shndx = 1;  // Any section will do.
  symbol.st_value = reinterpret_cast<ElfW(Addr)>(address) - object_.l_addr;
}

void ImportEditor::Lose(ElfW(Sym) & symbol) {
  Unlock();
  // Volatile, since there is no memcpy to call.
  volatile char* strings = StringsOf(object_);
  if (strings_used_ == 0) {
    constexpr std::size_t kRoomForEveryExport = 1 << 17;
    strings_used_ = DynamicEntry(object_, DT_STRSZ)->d_un.d_val;
    auto* copy = static_cast<volatile char*>(MapMemory(strings_used_ + kRoomForEveryExport));
    for (std::size_t i = 0; i < strings_used_; ++i) copy[i] = strings[i];
    const_cast<ElfW(Dyn)*>(DynamicEntry(object_, DT_STRTAB))->d_un.d_ptr +=
        reinterpret_cast<ElfW(Addr)>(copy) - reinterpret_cast<ElfW(Addr)>(strings);
    strings = copy;
  }
  const volatile char* letter = strings + symbol.st_name;
  symbol.st_name = strings_used_;
  while (*letter != '\0') strings[strings_used_++] = *letter++;
  strings[strings_used_] = ' ';
  strings_used_ += 2;
}

void* MapMemory(std::size_t size) {
  const long memory =
      SystemCall(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory < 0) Die({"cuseam: no memory is left for the mask\n"});
  return reinterpret_cast<void*>(memory);
}

}  // namespace cuseam::abi
