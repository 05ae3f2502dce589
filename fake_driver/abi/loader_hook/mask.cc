#include "cuseam/fake_driver/abi/loader_hook/mask.h"

#include <dlfcn.h>

#include "cuseam/fake_driver/abi/loader_hook/cuda_libraries.h"
#include "cuseam/fake_driver/abi/loader_hook/imports.h"
#include "cuseam/fake_driver/abi/loader_hook/stubs.h"
#include "cuseam/fake_driver/abi/loader_hook/tls.h"
#include "cuseam/fake_driver/abi/mask_interface.h"
#include "cuseam/fake_driver/abi/nvidia_libraries.h"

namespace cuseam::abi {

#ifdef __x86_64__
namespace {

Path library;          // Empty for no mask.
char lacked[1 << 16];  // Room for every export.
const link_map* program = nullptr;
const char* program_name = "";

// What is found twice, by two threads, is the same.
template <class T, class Find>
T* Cached(T*& cache, Find find) {
  T* known = __atomic_load_n(&cache, __ATOMIC_ACQUIRE);
  if (known == nullptr) __atomic_store_n(&cache, known = static_cast<T*>(find()), __ATOMIC_RELEASE);
  return known;
}

const IMask& Mask() {
  static IMask* mask;
  return *Cached(mask, [] { return LoadFunction(*program, library, kMaskSymbol); });
}

bool IsMaskedName(const char* name) { return IsCudaName(name) || After(name, "__cuda") != nullptr; }

[[gnu::noinline]] DlsymAnswer AskMask(void* handle, const char* name, const void* caller,
                                      bool may_hold_runtime) {
  if (!IsMaskedName(name)) return {};
  return Mask().dlsym({handle, name, caller, may_hold_runtime});
}

// These must end in tail calls: the C library takes the scope to search from its return address.
template <bool kMayHoldRuntime>
void* MaskedDlsym(void* handle, const char* name) {
  const DlsymAnswer answer = AskMask(handle, name, __builtin_return_address(0), kMayHoldRuntime);
  if (answer.is_masked) return answer.address;
  static void* real;
  return reinterpret_cast<decltype(&dlsym)>(
      Cached(real, [] { return FromCLibrary(*program, "dlsym"); }))(handle, name);
}

template <bool kMayHoldRuntime>
void* MaskedDlvsym(void* handle, const char* name, const char* version) {
  const DlsymAnswer answer = AskMask(handle, name, __builtin_return_address(0), kMayHoldRuntime);
  if (answer.is_masked) return answer.address;
  static void* real;
  return reinterpret_cast<decltype(&dlvsym)>(
      Cached(real, [] { return FromCLibrary(*program, "dlvsym"); }))(handle, name, version);
}

void* BindImport(const Slot& slot) {
  const auto& importer = *static_cast<const link_map*>(slot.owner);
  if (void* function = Mask().bind(importer, slot.name)) return function;
  Die({program_name,
       ": symbol lookup error: ", &importer != program ? importer.l_name : program_name,
       ": undefined symbol: ", slot.name, "\n"});
}

bool IsTheProgramsOwn(const link_map& object) {
  if (&object == program) return After(FileName(program_name), "nvidia-") == nullptr;
  for (const char* name : {FileName(object.l_name), SonameOf(object)}) {
    if (FindNvidiaLibrary(name) != nullptr || CudaLibraryNamed(name) != CudaLibrary::kNone ||
        After(name, "libcudadebugger") != nullptr || Equal(name, kCore.library) ||
        Equal(name, kMaskLibrary)) {
      return false;
    }
  }
  return true;
}

// One that does not ask for the library itself may mean a function of another, by the same name.
bool Links(const link_map& object, const char* import) {
  const CudaLibrary wanted =
      After(import, "nvml") != nullptr ? CudaLibrary::kNvml : CudaLibrary::kDriver;
  bool links = false;
  ForEachNeeded(object, [&](const char* name) { links |= CudaLibraryNamed(name) == wanted; });
  return links;
}

bool Imports(const link_map& object, const char* wanted) {
  bool imports = false;
  ForEachImport(object, [&](const char* name, const ElfW(Sym) & /*symbol*/) {
    imports |= Equal(name, wanted);
  });
  return imports;
}

void HideAndTakeDlsym(const link_map& object) {
  const bool may_hold_runtime = Imports(object, "mkfifo") && Imports(object, "shm_open");
  ImportEditor editor(object);
  ForEachImport(object, [&](const char* name, ElfW(Sym) & symbol) {
    if (Equal(name, "dlsym")) {
      const auto masked = may_hold_runtime ? MaskedDlsym<true> : MaskedDlsym<false>;
      editor.Bind(symbol, reinterpret_cast<void*>(masked));
    } else if (Equal(name, "dlvsym")) {
      const auto masked = may_hold_runtime ? MaskedDlvsym<true> : MaskedDlvsym<false>;
      editor.Bind(symbol, reinterpret_cast<void*>(masked));
    } else if (IsCudaName(name) && IsListed(lacked, name)) {
      if (ELF64_ST_BIND(symbol.st_info) == STB_WEAK) return editor.Bind(symbol, nullptr);
      if (Links(object, name)) editor.Lose(symbol);
    }
  });
}

// Gives a stub to each import that `real` has. They stay for good, since a thread may be in one.
void TakeImports(const link_map& object, const link_map& real) {
  const auto is_wanted = [&](const char* name) {
    return IsMaskedName(name) && Exports(real, name);
  };
  std::size_t most = 0;
  ForEachImport(object, [&](const char* name, const ElfW(Sym) & /*symbol*/) {
    if (is_wanted(name)) ++most;
  });
  if (most == 0) return;
  auto* const stubs = static_cast<Stub*>(MapMemory(most * sizeof(Stub)));
  auto* const slots = static_cast<Slot*>(MapMemory(most * sizeof(Slot)));
  std::size_t count = 0;
  ImportEditor editor(object);
  ForEachImport(object, [&](const char* name, ElfW(Sym) & symbol) {
    if (!is_wanted(name)) return;
    slots[count] = {.find = BindImport, .owner = &object, .name = name};
    stubs[count] = {.slot = &slots[count]};
    editor.Bind(symbol, &stubs[count++]);
  });
  if (SystemCall(SYS_mprotect, stubs, most * sizeof(Stub), PROT_READ | PROT_EXEC) != 0)
    Die({"cuseam: the mask needs executable memory, which this host refuses\n"});
}

}  // namespace

void ReadMaskSetting(const char* variable) {
  if (const char* value = ValueOf(variable, kMaskVariable)) Join(library, {value});
  if (const char* value = ValueOf(variable, kMaskHiddenVariable)) Join(lacked, {value});
}

void PutMaskOn(const link_map& object) {
  if (library[0] == '\0') return;
  if (program == nullptr) {
    program = &object;
    program_name = reinterpret_cast<const char*>(AuxiliaryValue(AT_EXECFN));
  }
  // An importer and a real library meet when the later of the two is loaded.
  const bool is_real = CudaLibraryOf(object) != CudaLibrary::kNone;
  if (!is_real && !IsTheProgramsOwn(object)) return;
  if (!is_real) HideAndTakeDlsym(object);
  for (const link_map* other = program; other != nullptr; other = other->l_next) {
    if (is_real && IsTheProgramsOwn(*other)) TakeImports(*other, object);
    if (!is_real && CudaLibraryOf(*other) != CudaLibrary::kNone) TakeImports(object, *other);
  }
}

void NoteUnmaskedRuntime(const link_map& object) {
  if (library[0] != '\0') Mask().note_unmasked_runtime(object);
}
#else
void ReadMaskSetting(const char* /*variable*/) {}
void PutMaskOn(const link_map& /*object*/) {}
void NoteUnmaskedRuntime(const link_map& /*object*/) {}
#endif

}  // namespace cuseam::abi
