#include "cuseam/fake_driver/abi/mask/definitions.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "cuseam/fake_driver/abi/loader_hook/cuda_libraries.h"

namespace cuseam::abi {
namespace {

// Calls `visit` with the program's link_map, while no object can be unloaded.
template <class Visit>
void WithLoadedObjects(Visit visit) {
  const link_map* own = ObjectAt(reinterpret_cast<const void*>(&HandleOf));
  auto locked = [&] {
    while (own->l_prev != nullptr) own = own->l_prev;
    visit(*own);
  };
  const auto once = [](dl_phdr_info*, std::size_t, void* body) {
    (*static_cast<decltype(locked)*>(body))();
    return 1;
  };
  dl_iterate_phdr(once, &locked);
}

const link_map* DefinerAmongNeeds(const link_map& program, const link_map& asker,
                                  const char* name) {
  std::vector<const link_map*> scope = {&asker};
  for (std::size_t i = 0; i < scope.size(); ++i) {
    if (Exports(*scope[i], name)) return scope[i];
    ForEachNeeded(*scope[i], [&](const char* needed) {
      const link_map* it = &program;
      while (it != nullptr && !Equal(SonameOf(*it), needed) &&
             !Equal(FileName(it->l_name), FileName(needed))) {
        it = it->l_next;
      }
      if (it != nullptr && std::ranges::count(scope, it) == 0) scope.push_back(it);
    });
  }
  return nullptr;
}

}  // namespace

const link_map* ObjectAt(const void* address) {
  Dl_info ignored;
  void* object = nullptr;
  if (address == nullptr || dladdr1(address, &ignored, &object, RTLD_DL_LINKMAP) == 0)
    return nullptr;
  return static_cast<const link_map*>(object);
}

// Where the global scope has another runtime than the asker's, symbol versions tell them apart.
const link_map* DefinerInScopeOf(const link_map& asker, const char* name) {
  const link_map* global = ObjectAt(dlsym(RTLD_DEFAULT, name));
  if (global != nullptr && CudaLibraryOf(*global) != CudaLibrary::kRuntime) return global;
  const link_map* needed = nullptr;
  WithLoadedObjects(
      [&](const link_map& program) { needed = DefinerAmongNeeds(program, asker, name); });
  return needed != nullptr ? needed : global;
}

const link_map* DefinerAfter(const link_map* asker, const char* name) {
  const link_map* it = nullptr;
  WithLoadedObjects([&](const link_map& program) {
    it = asker != nullptr ? asker->l_next : &program;
    while (it != nullptr && !Exports(*it, name)) it = it->l_next;
  });
  return it;
}

void* HandleOf(const link_map& object) {
  return dlopen(object.l_prev != nullptr ? object.l_name : nullptr, RTLD_LAZY | RTLD_NOLOAD);
}

// A static runtime, stripped or not, holds the name of the function that gives private tables.
bool HoldsNvidiasCode(const link_map& object) {
  const auto search = [](dl_phdr_info* each, std::size_t, void* data) {
    constexpr std::string_view kName = "cuGetExportTable";
    const auto& wanted = *static_cast<const link_map*>(data);
    if (each->dlpi_addr != wanted.l_addr || !Equal(each->dlpi_name, wanted.l_name)) return 0;
    return static_cast<int>(
        std::ranges::any_of(std::span(each->dlpi_phdr, each->dlpi_phnum), [&](const auto& it) {
          return it.p_type == PT_LOAD && (it.p_flags & (PF_R | PF_W)) == PF_R &&
                 memmem(reinterpret_cast<const void*>(each->dlpi_addr + it.p_vaddr), it.p_filesz,
                        kName.data(), kName.size()) != nullptr;
        }));
  };
  return dl_iterate_phdr(search, const_cast<link_map*>(&object)) != 0;
}

}  // namespace cuseam::abi
