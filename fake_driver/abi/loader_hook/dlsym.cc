#include "cuseam/fake_driver/abi/loader_hook/dlsym.h"

#include <dlfcn.h>

#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/loader_hook/freestanding.h"
#include "cuseam/fake_driver/abi/loader_hook/loaded_object.h"

namespace cuseam::abi {
namespace {

bool is_on = false;
link_map* program = nullptr;  // As a handle, the global scope.
void* (*real_dlsym)(void*, const char*) = nullptr;

// The core is in a handle's scope only if the handle leads to a fake library.
[[gnu::noinline]] void TellCore(void* scope, const char* name) {
  if (void* note = real_dlsym(scope, kNoteDlsym)) {
    reinterpret_cast<NoteDlsym*>(note)(name, real_dlsym(scope, name) != nullptr);
  }
}

// It must end in a tail call: dlsym takes the scope to search from its return address.
void* WatchedDlsym(void* handle, const char* name) {
  if (handle != RTLD_NEXT && IsCudaName(name)) {
    TellCore(handle == RTLD_DEFAULT ? program : handle, name);
  }
  return real_dlsym(handle, name);
}

}  // namespace

void ReadDlsymSetting(const char* variable) {
  if (const char* value = ValueOf(variable, kWatchDlsymVariable)) is_on = *value != '\0';
}

void WatchDlsymOf(link_map& object) {
  if (!is_on) return;
  if (program == nullptr) program = &object;
  ForEachOfCLibrary(object, "dlsym", [&](ElfW(Sym) & symbol) {
    real_dlsym = reinterpret_cast<decltype(real_dlsym)>(object.l_addr + symbol.st_value);
    EditTable(object, &symbol, [&] {
      symbol.st_value = reinterpret_cast<ElfW(Addr)>(WatchedDlsym) - object.l_addr;
    });
  });
}

}  // namespace cuseam::abi
