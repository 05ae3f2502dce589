// libcuseam_mask.so: decides what each symbol is, for the program's own objects.

#include <dlfcn.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>

#include "cuseam/driver/real_driver.h"
#include "cuseam/fake_driver/abi/loader_hook/cuda_libraries.h"
#include "cuseam/fake_driver/abi/machine_from_environment.h"
#include "cuseam/fake_driver/abi/mask/definitions.h"
#include "cuseam/fake_driver/abi/mask/wrappers.h"
#include "cuseam/fake_driver/abi/mask_interface.h"
#include "cuseam/fake_driver/harness/sweep_plan.h"
#include "cuseam/fake_driver/profiles/exports.h"

namespace cuseam::abi {

passthrough::Dispatcher* the_dispatcher = nullptr;

namespace {

// The wrappers of each are static, so they can serve only one copy of it.
struct Library {
  CudaLibrary kind;
  std::string_view in_soname;
  Symbols (*mask)(const Symbols& real);
  const link_map* object = nullptr;
  Symbols masked;
};

// No dl function is called under its lock: a constructor may hold the loader's, and want this.
struct Process {
  std::mutex mutex;
  std::array<Library, 4> libraries = {{{CudaLibrary::kDriver, "", MaskDriver},
                                       {CudaLibrary::kNvml, "", MaskNvml},
                                       {CudaLibrary::kRuntime, ".so.12", MaskRuntime12},
                                       {CudaLibrary::kRuntime, ".so.13", MaskRuntime13}}};
  std::map<std::string, bool> holds_nvidias_code;
};

Process* process = nullptr;

Result<std::unique_ptr<IDriver>> OpenRealDriver() { return RealDriver::Open(); }

[[gnu::constructor]] void JoinTheRun() {
  const model::Uninstrumented in_the_mask;
  const char* any_runtime = std::getenv(kAnyRuntimeVariable);
  the_dispatcher = new passthrough::Dispatcher(
      MachineFromEnvironment(), any_runtime != nullptr && *any_runtime != '\0', OpenRealDriver);
  process = new Process;
  TheDispatcher().machine().journal.Append(model::NoteKind::kLoaded, model::kMaskNote);
}

std::string NameOf(const link_map& object) {
  return object.l_prev != nullptr ? object.l_name : program_invocation_name;
}

void TellUnmasked(const std::string& subject, const std::string& advice) {
  TheDispatcher().notices().Tell(model::NoteKind::kIncomplete, subject, advice);
}

Symbols ExportsOf(CudaLibrary kind, void* handle) {
  Symbols real;
  const auto add_all = [&](const auto& exports) {
    for (const auto& it : exports) {
      if (void* address = dlsym(handle, std::string(it.symbol).c_str())) real[it.symbol] = address;
    }
  };
  if (kind == CudaLibrary::kDriver) add_all(internal::Exports());
  if (kind == CudaLibrary::kNvml) add_all(internal::NvmlExports());
  if (kind == CudaLibrary::kRuntime) add_all(internal::RuntimeExports());
  return real;
}

// Null if that library cannot be masked, which is told.
const Library* Masked(const link_map& object) {
  const CudaLibrary kind = CudaLibraryOf(object);
  const auto library = std::ranges::find_if(process->libraries, [&](const Library& it) {
    return it.kind == kind &&
           std::string_view(SonameOf(object)).find(it.in_soname) != std::string_view::npos;
  });
  if (library == process->libraries.end()) {
    TellUnmasked(NameOf(object) + " is not masked", "since only runtimes 12 and 13 can be");
    return nullptr;
  }
  std::unique_lock lock(process->mutex);
  if (library->object == nullptr) {
    lock.unlock();
    const Symbols real = ExportsOf(kind, HandleOf(object));
    lock.lock();
    if (library->object == nullptr) {
      library->masked = library->mask(real);
      library->object = &object;
    }
  }
  if (library->object == &object) return &*library;
  TellUnmasked(NameOf(object) + " is not masked", "since it is a second copy of its library");
  return nullptr;
}

// Null if the release lacks it.
void* SymbolOf(const link_map& definer, const char* name) {
  const Library* library = CudaLibraryOf(definer) != CudaLibrary::kNone ? Masked(definer) : nullptr;
  if (library != nullptr) {
    if (const auto found = library->masked.find(name); found != library->masked.end())
      return found->second;
    // A runtime may be newer than any that cuseam knows, and is not the release's to take away.
    if (library->kind != CudaLibrary::kRuntime) return nullptr;
  }
  return dlsym(HandleOf(definer), name);
}

void NoteUnmaskedRuntime(const link_map& object) {
  CUSEAM_UNINSTRUMENTED(model::Attempt([&] {
    TellUnmasked(NameOf(object) + " has a CUDA runtime linked into it, which is not masked",
                 "and sees the real driver, as does its dlsym. Link with -cudart shared");
  }));
}

bool MustSeeTheRealDriver(const link_map& object) {
  const std::string name = NameOf(object);
  if (const std::lock_guard lock(process->mutex); process->holds_nvidias_code.contains(name))
    return process->holds_nvidias_code[name];
  const bool holds = HoldsNvidiasCode(object);
  const std::lock_guard lock(process->mutex);
  return process->holds_nvidias_code[name] = holds;
}

const link_map* DefinerFor(const DlsymRequest& request) {
  if (request.handle != RTLD_DEFAULT && request.handle != RTLD_NEXT)
    return ObjectAt(dlsym(request.handle, request.name));
  const link_map* caller = ObjectAt(request.caller);
  if (caller == nullptr) return ObjectAt(dlsym(RTLD_DEFAULT, request.name));
  return request.handle == RTLD_NEXT ? DefinerAfter(caller, request.name)
                                     : DefinerInScopeOf(*caller, request.name);
}

DlsymAnswer AnswerDlsym(const DlsymRequest& request) {
  const link_map* definer = DefinerFor(request);
  if (definer == nullptr || CudaLibraryOf(*definer) == CudaLibrary::kNone) return {};
  if (const link_map* caller = request.may_hold_runtime ? ObjectAt(request.caller) : nullptr;
      caller != nullptr && MustSeeTheRealDriver(*caller)) {
    NoteUnmaskedRuntime(*caller);
    return {};
  }
  void* address = SymbolOf(*definer, request.name);
  if (address != nullptr) {
    LookupsOfProcess().Found(request.name);
    dlerror();
    return {true, address};
  }
  LookupsOfProcess().Missed(model::NoteKind::kDlsymFailed, request.name);
  // A search that really fails, so that dlerror has the loader's own words.
  return {true, dlsym(HandleOf(*definer), (request.name + std::string(" ")).c_str())};
}

// With no memory left, a symbol is missing. It is never the real one.
DlsymAnswer Dlsym(const DlsymRequest& request) {
  DlsymAnswer answer{.is_masked = true};
  CUSEAM_UNINSTRUMENTED(model::Attempt([&] { answer = AnswerDlsym(request); }));
  return answer;
}

void* Bind(const link_map& importer, const char* name) {
  void* address = nullptr;
  CUSEAM_UNINSTRUMENTED(model::Attempt([&] {
    // Whatever loaded the importer may have brought the library too.
    const link_map* definer = DefinerInScopeOf(importer, name);
    if (definer == nullptr) definer = DefinerAfter(nullptr, name);
    if (definer != nullptr) address = SymbolOf(*definer, name);
  }));
  dlerror();  // The program is not to find ours.
  return address;
}

}  // namespace

const char* VariableSuffix() { return kOfMask; }

void* const* MaskedDriverAddresses() {
  void* handle = dlopen(RealDriver::kDefaultLibrary, RTLD_LAZY);
  link_map* driver = nullptr;
  if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&driver)) != 0)
    return nullptr;
  const Library* library = Masked(*driver);
  dlerror();
  return library != nullptr ? AddressesOfDriverWrappers() : nullptr;
}

}  // namespace cuseam::abi

extern "C" const cuseam::abi::IMask kCuseamMask;
const cuseam::abi::IMask kCuseamMask = {cuseam::abi::Bind, cuseam::abi::Dlsym,
                                        cuseam::abi::NoteUnmaskedRuntime};
