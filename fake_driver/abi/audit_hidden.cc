#include "cuseam/fake_driver/abi/audit_hidden.h"

#include <sys/mman.h>

#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/freestanding.h"
#include "cuseam/fake_driver/abi/loaded_object.h"

namespace cuseam::abi {
namespace {

char hidden[1 << 16];  // Room for every export.

bool IsHidden(const char* symbol) {
  for (const char* item = hidden; *item != '\0';) {
    if (const char* rest = After(item, symbol); rest != nullptr && *rest == ',') return true;
    while (*item != '\0' && *item++ != ',') continue;
  }
  return false;
}

}  // namespace

void ReadHiddenSetting(const char* variable) {
  if (const char* value = ValueOf(variable, kHiddenVariable)) Join(hidden, {value});
}

// As our shells are linked, the first segment has the headers and the names.
void HideSymbols(const link_map& libcuda) {
  if (hidden[0] == '\0') return;
  const auto& header = *reinterpret_cast<const ElfW(Ehdr)*>(libcuda.l_addr);
  const auto* segment = reinterpret_cast<const ElfW(Phdr)*>(libcuda.l_addr + header.e_phoff);
  while (segment->p_type != PT_LOAD) ++segment;
  const long rights = PROT_READ | ((segment->p_flags & PF_X) != 0 ? PROT_EXEC : 0);

  SystemCall(SYS_mprotect, libcuda.l_addr, segment->p_memsz, PROT_READ | PROT_WRITE);
  char* strings = StringsOf(libcuda);
  const std::size_t size = DynamicEntry(libcuda, DT_STRSZ)->d_un.d_val;
  for (std::size_t i = 1; i < size; ++i) {
    if (strings[i - 1] == '\0' && IsHidden(&strings[i])) strings[i] = '_';
  }
  SystemCall(SYS_mprotect, libcuda.l_addr, segment->p_memsz, rights);
}

}  // namespace cuseam::abi
