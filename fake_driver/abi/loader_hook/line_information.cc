#include "cuseam/fake_driver/abi/loader_hook/line_information.h"

#include <utility>

#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/loader_hook/freestanding.h"
#include "cuseam/fake_driver/abi/loader_hook/loaded_object.h"
#include "cuseam/fake_driver/abi/loader_hook/tls.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker's name.
extern "C" [[gnu::visibility("hidden")]] const ElfW(Ehdr) __ehdr_start;

namespace cuseam::abi {
namespace {

// nvrtcCompileProgram and nvJitLinkCreate have the same shape.
using TakesOptions = int (*)(void* subject, int count, const char* const* options);

constexpr int kMostOptions = 1024;
constexpr std::size_t kMostCompilers = 16;  // A process may load several versions of each.

bool wants_line_information = false;
std::uintptr_t compilers[kMostCompilers];

bool Mentions(const char* option, const char* part) {
  while (*option != '\0' && After(option, part) == nullptr) ++option;
  return *option != '\0';
}

bool AsksForCubinWithoutLines(int count, const char* const* options) {
  bool names_a_gpu = false;
  for (int i = 0; i < count; ++i) {
    const char* option = options[i];
    if (option == nullptr) return false;
    for (const char* moot :
         {"-lineinfo", "--generate-line-info", "-G", "-g", "--device-debug", "-ptx"}) {
      if (const char* rest = After(option, moot);
          rest != nullptr && (*rest == '\0' || *rest == '='))
        return false;
    }
    names_a_gpu |=
        After(option, "sm_") != nullptr || Mentions(option, "=sm_") || Mentions(option, " sm_");
  }
  return names_a_gpu;
}

[[gnu::noinline]] int CallCompiler(TakesOptions compiler, void* subject, int count,
                                   const char* const* options) {
  if (options == nullptr || count >= kMostOptions || !AsksForCubinWithoutLines(count, options))
    return compiler(subject, count, options);
  const char* volatile longer[kMostOptions];  // Volatile, since there is no memcpy to call.
  for (int i = 0; i < count; ++i) longer[i] = options[i];
  longer[count] = "-lineinfo";
  return compiler(subject, count + 1, const_cast<const char**>(longer));
}

template <std::size_t kSlot>
int CallCompilerIn(void* subject, int count, const char* const* options) {
  return CallCompiler(reinterpret_cast<TakesOptions>(compilers[kSlot]), subject, count, options);
}

template <std::size_t... kSlots>
TakesOptions WrapperOf(std::size_t slot, std::index_sequence<kSlots...> /*all*/) {
  TakesOptions wrapper = nullptr;
  ((wrapper = slot == kSlots ? CallCompilerIn<kSlots> : wrapper), ...);
  return wrapper;
}

// Fills in as much of a link_map as reading an object's tables needs.
void Locate(link_map& object, const ElfW(Phdr) * segments, std::size_t count) {
  object.l_ld = nullptr;
  for (const ElfW(Phdr)* it = segments; it != segments + count; ++it) {
    if (it->p_type == PT_PHDR) object.l_addr = reinterpret_cast<ElfW(Addr)>(segments) - it->p_vaddr;
    if (it->p_type == PT_DYNAMIC)
      object.l_ld = reinterpret_cast<ElfW(Dyn)*>(object.l_addr + it->p_vaddr);
  }
}

bool HasThreadSanitizer(char** environment) {
  for (; *environment != nullptr; ++environment) {
    const char* preloaded = ValueOf(*environment, "LD_PRELOAD");
    if (preloaded != nullptr && Mentions(preloaded, "tsan")) return true;
  }
  static link_map program;
  Locate(program, reinterpret_cast<const ElfW(Phdr)*>(AuxiliaryValue(AT_PHDR)),
         AuxiliaryValue(AT_PHNUM));
  const char* strings = StringsOf(program);
  const std::size_t size = strings != nullptr ? DynamicEntry(program, DT_STRSZ)->d_un.d_val : 0;
  for (const char* at = strings; at != strings + size; ++at) {
    if (After(at, "__tsan_init") != nullptr || After(at, "libtsan.so") != nullptr) return true;
  }
  return false;
}

// The loader looks up a hook's functions after its constructors, and skips a symbol with no value.
void HideOwnFunction(const char* name) {
  static link_map hook;
  hook.l_addr = reinterpret_cast<ElfW(Addr)>(&__ehdr_start);
  Locate(hook, reinterpret_cast<const ElfW(Phdr)*>(hook.l_addr + __ehdr_start.e_phoff),
         __ehdr_start.e_phnum);
  ForEachExport(hook, name,
                [](ElfW(Sym) & symbol) { EditTable(hook, &symbol, [&] { symbol.st_value = 0; }); });
}

}  // namespace

void ChooseLineInformation(char** environment) {
  for (char** variable = environment; *variable != nullptr; ++variable) {
    if (const char* value = ValueOf(*variable, kLineInformationVariable))
      wants_line_information = *value != '\0';
  }
  // For a hook that watches bindings, the loader calls the program's calloc before any
  // initialiser. ThreadSanitizer's then crashes.
  wants_line_information = wants_line_information && !HasThreadSanitizer(environment);
  if (!wants_line_information) HideOwnFunction("la_symbind64");
}

bool WantsLineInformation() { return wants_line_information; }

std::uintptr_t WithLineInformation(const char* symbol, std::uintptr_t address) {
  if (!Equal(symbol, "nvrtcCompileProgram") && !Equal(symbol, "nvJitLinkCreate") &&
      After(symbol, "__nvJitLinkCreate_") == nullptr)
    return address;
  for (std::size_t slot = 0; slot < kMostCompilers; ++slot) {
    const std::uintptr_t held = __sync_val_compare_and_swap(&compilers[slot], 0, address);
    if (held == 0 || held == address)
      return reinterpret_cast<std::uintptr_t>(
          WrapperOf(slot, std::make_index_sequence<kMostCompilers>()));
  }
  return address;
}

}  // namespace cuseam::abi
