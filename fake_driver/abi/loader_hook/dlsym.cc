#include "cuseam/fake_driver/abi/loader_hook/dlsym.h"

#include <dlfcn.h>

#include <cstdint>

#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/loader_hook/freestanding.h"
#include "cuseam/fake_driver/abi/loader_hook/loaded_object.h"

namespace cuseam::abi {
namespace {

bool is_on = false;
link_map* program = nullptr;  // As a handle, the global scope.
void* (*real_dlsym)(void*, const char*) = nullptr;

bool IsCudaName(const char* name) {
  const char* rest = After(name, "cuda");
  if (rest == nullptr) rest = After(name, "cu");
  if (rest == nullptr) rest = After(name, "nvml");
  return rest != nullptr && *rest >= 'A' && *rest <= 'Z';
}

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

// Calls `visit` with each symbol whose name has the same GNU hash bucket as `name`.
template <class Visit>
void ForEachInBucket(const link_map& library, const char* name, Visit visit) {
  struct Header {
    std::uint32_t bucket_count, first_symbol, filter_words, filter_shift;
  };
  const auto* header = TableOf<const Header>(library, DT_GNU_HASH);
  if (header == nullptr) return;
  const auto* filter = reinterpret_cast<const ElfW(Addr)*>(header + 1);
  const auto* buckets = reinterpret_cast<const std::uint32_t*>(filter + header->filter_words);
  const std::uint32_t* chains = buckets + header->bucket_count;
  std::uint32_t hash = 5381;
  for (; *name != '\0'; ++name) hash = hash * 33 + static_cast<unsigned char>(*name);
  for (std::uint32_t i = buckets[hash % header->bucket_count]; i != 0; ++i) {
    visit(TableOf<ElfW(Sym)>(library, DT_SYMTAB)[i]);
    if ((chains[i - header->first_symbol] & 1) != 0) return;
  }
}

}  // namespace

void ReadDlsymSetting(const char* variable) {
  if (const char* value = ValueOf(variable, kWatchDlsymVariable)) is_on = *value != '\0';
}

void WatchDlsymOf(link_map& object) {
  if (!is_on) return;
  if (program == nullptr) program = &object;
  const char* name = SonameOf(object);
  if (After(name, "libc.so") == nullptr && After(name, "libdl.so") == nullptr) return;
  ForEachInBucket(object, "dlsym", [&](ElfW(Sym) & symbol) {
    if (!Equal(StringsOf(object) + symbol.st_name, "dlsym")) return;
    real_dlsym = reinterpret_cast<decltype(real_dlsym)>(object.l_addr + symbol.st_value);
    EditTable(object, &symbol, [&] {
      symbol.st_value = reinterpret_cast<ElfW(Addr)>(WatchedDlsym) - object.l_addr;
    });
  });
}

}  // namespace cuseam::abi
