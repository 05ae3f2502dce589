// A function may be too short for more than a near jump, so that goes to a stub close by.

#include "cuseam/fake_driver/abi/loader_hook/static_runtime.h"

#include <sys/mman.h>

#include <cstdint>
#include <iterator>

#include "cuseam/fake_driver/abi/loader_hook/loaded_object.h"
#include "cuseam/fake_driver/abi/loader_hook/mask.h"
#include "cuseam/fake_driver/abi/loader_hook/runtime.h"
#include "cuseam/fake_driver/abi/loader_hook/stubs.h"
#include "cuseam/fake_driver/abi/loader_hook/symbol_table.h"

namespace cuseam::abi {

#ifdef __x86_64__
namespace {

struct PublicFunction {
  char name[64];
  int first_release;
  int last_release = 0;
};

constexpr PublicFunction kPublicFunctions[] = {
#include "cuseam/fake_driver/profiles/libcudart_exports.inc"
};
constexpr std::size_t kCount = std::size(kPublicFunctions);
constexpr std::uintptr_t kPage = 4096;

struct [[gnu::packed]] NearJump {
  unsigned char jump = 0xe9;
  std::int32_t distance;
};

// One object's. It stays for good, since a thread may be in a stub as the object is unloaded.
struct Redirection {
  alignas(kPage) Stub stubs[kCount];
  alignas(kPage) Slot slots[kCount];
  const link_map* object;
  Path runtime;
};

void* FindInFakeRuntime(const Slot& slot) {
  const auto& all = *static_cast<const Redirection*>(slot.owner);
  // nvcc's host code registers kernels whether or not the program uses the runtime.
  if (After(slot.name, "__cuda") == nullptr) NoteUnmaskedRuntime(*all.object);
  return LoadFunction(*all.object, all.runtime, slot.name);
}

// This spares most objects a look at their files. A sanitizer defines dlopen itself.
bool ImportsWhatARuntimeDoes(const link_map& object) {
  const auto* relocations = TableOf<const ElfW(Rela)>(object, DT_JMPREL);
  const auto* symbols = TableOf<const ElfW(Sym)>(object, DT_SYMTAB);
  const char* strings = StringsOf(object);
  if (relocations == nullptr || symbols == nullptr || strings == nullptr) return false;
  for (std::size_t i = 0; i < DynamicEntry(object, DT_PLTRELSZ)->d_un.d_val / sizeof *relocations;
       ++i) {
    const ElfW(Sym) & symbol = symbols[ELF64_R_SYM(relocations[i].r_info)];
    if (symbol.st_shndx != SHN_UNDEF) continue;
    if (Equal(strings + symbol.st_name, "dlopen") || Equal(strings + symbol.st_name, "mkfifo"))
      return true;
  }
  return false;
}

// Where each public function is, or 0. Gives the oldest release that has them all, or else 0.
int FindRuntime(const link_map& object, std::uintptr_t (&addresses)[kCount]) {
  int release = 0;
  std::size_t found = 0;
  bool is_from_12 = false;
  SymbolTable(object).ForEachFunction([&](const char* name, const ElfW(Sym) & symbol) {
    if (After(name, "cuda") == nullptr && After(name, "__cuda") == nullptr) return;
    for (std::size_t i = 0; i < kCount; ++i) {
      if (!Equal(name, kPublicFunctions[i].name)) continue;
      if (kPublicFunctions[i].first_release > release) release = kPublicFunctions[i].first_release;
      is_from_12 |= Equal(name, "cudaStreamGetId");
      ++found;
      if (symbol.st_size >= sizeof(NearJump)) addresses[i] = object.l_addr + symbol.st_value;
    }
  });
  // A program's own wrappers of a few functions are no runtime.
  return is_from_12 && found > kCount / 2 ? release : 0;
}

// Null if no place within reach of a near jump is free.
Redirection* MapNear(std::uintptr_t address) {
  constexpr std::uintptr_t kStep = 1 << 20;
  for (std::uintptr_t distance = kStep; distance < 1900 * kStep; distance += kStep) {
    for (const std::uintptr_t wanted :
         {(address - distance) / kPage * kPage, (address + distance) / kPage * kPage}) {
      const long got = SystemCall(SYS_mmap, wanted, sizeof(Redirection), PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (got < 0) continue;
      if (got + 1900 * kStep - address < 3800 * kStep) return reinterpret_cast<Redirection*>(got);
      SystemCall(SYS_munmap, got, sizeof(Redirection));
    }
  }
  return nullptr;
}

}  // namespace

void RedirectStaticRuntime(const link_map& object) {
  if (!ImportsWhatARuntimeDoes(object)) return;
  static std::uintptr_t addresses[kCount];  // The loader holds its lock.
  const int release = FindRuntime(object, addresses);
  std::uintptr_t first = UINTPTR_MAX;
  std::uintptr_t last = 0;
  for (const std::uintptr_t address : addresses) {
    if (address != 0 && address < first) first = address;
    if (address > last) last = address;
  }
  const char* runtime = release != 0 ? RuntimeInPlaceOfStatic(release) : nullptr;
  Redirection* all = runtime != nullptr ? MapNear(first) : nullptr;
  const std::uintptr_t code = first / kPage * kPage;
  const std::size_t size = last + sizeof(NearJump) - code;
  const bool can_write = all != nullptr && SystemCall(SYS_mprotect, code, size,
                                                      PROT_READ | PROT_WRITE | PROT_EXEC) == 0;
  for (std::size_t i = 0; i < kCount; addresses[i++] = 0) {
    if (!can_write || addresses[i] == 0) continue;
    all->slots[i] = {.find = FindInFakeRuntime, .owner = all, .name = kPublicFunctions[i].name};
    all->stubs[i] = {.slot = &all->slots[i]};
    *reinterpret_cast<NearJump*>(addresses[i]) = {
        .distance = static_cast<std::int32_t>(reinterpret_cast<std::uintptr_t>(&all->stubs[i]) -
                                              addresses[i] - sizeof(NearJump))};
  }
  if (!can_write) return;
  all->object = &object;
  Join(all->runtime, {runtime});
  SystemCall(SYS_mprotect, all->stubs, sizeof all->stubs, PROT_READ | PROT_EXEC);
  SystemCall(SYS_mprotect, code, size, PROT_READ | PROT_EXEC);
}
#else
void RedirectStaticRuntime(const link_map& /*object*/) {}
#endif

}  // namespace cuseam::abi
