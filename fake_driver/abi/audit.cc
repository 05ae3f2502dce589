// An LD_AUDIT module that decides which CUDA libraries a program gets. The loader asks it before it
// looks at RPATH, LD_LIBRARY_PATH or its cache, and asks about absolute paths too.
//
// It is in every process of the command, so it links nothing, not even the C library.

#include <link.h>

#include <cstdint>

#include "cuseam/fake_driver/abi/audit_runtime.h"
#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/freestanding.h"

namespace cuseam::abi {
namespace {

struct Rule {
  Redirect redirect;
  bool active;
  Path target;  // A copy, because programs overwrite their environment to set a title.
};

constinit Rule rules[] = {{kLibcuda}, {kLibnvml}, {kCore}};

const Rule* RuleFor(const char* path) {
  for (const Rule& rule : rules) {
    const char* version = After(FileName(path), rule.redirect.library);
    if (rule.active && version != nullptr && (*version == '\0' || *version == '.')) return &rule;
  }
  return nullptr;
}

const char* SonameOf(const link_map& library) {
  ElfW(Addr) strings = 0;
  const ElfW(Dyn)* soname = nullptr;
  for (const ElfW(Dyn)* entry = library.l_ld; entry != nullptr && entry->d_tag != DT_NULL;
       ++entry) {
    if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
    if (entry->d_tag == DT_SONAME) soname = entry;
  }
  if (strings == 0 || soname == nullptr) return "";
  // The loader leaves a read-only dynamic section, such as the vDSO's, unrelocated.
  if (strings < library.l_addr) strings += library.l_addr;
  return reinterpret_cast<const char*>(strings + soname->d_un.d_val);
}

[[gnu::constructor]] void ReadEnvironment(int /*argc*/, char** /*argv*/, char** environment) {
  for (; *environment != nullptr; ++environment) {
    ReadRuntimeSetting(*environment);
    for (Rule& rule : rules) {
      const char* value = ValueOf(*environment, rule.redirect.variable);
      if (value == nullptr) continue;
      rule.active = true;
      Join(rule.target, {value});
    }
  }
}

}  // namespace

extern "C" [[gnu::visibility("default")]] unsigned la_version(unsigned /*version*/) { return 1; }

extern "C" [[gnu::visibility("default")]] char* la_objsearch(const char* name,
                                                             std::uintptr_t* /*cookie*/,
                                                             unsigned flag) {
  const Rule* rule = RuleFor(name);
  if (rule == nullptr) return const_cast<char*>(SearchForRuntime(name, flag));
  if (rule->target[0] != '\0') return const_cast<char*>(rule->target);
  // An absent library is searched for as usual and found nowhere, which gives the usual message.
  if (flag != LA_SER_ORIG) return nullptr;
  return const_cast<char*>(FileName(name));
}

// A copy under another file name cannot be stopped, but it does not go unnoticed.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): link.h's are reserved names.
extern "C" [[gnu::visibility("default")]] unsigned la_objopen(link_map* library, Lmid_t /*space*/,
                                                              std::uintptr_t* /*cookie*/) {
  const Rule* rule = RuleFor(SonameOf(*library));
  if (rule == nullptr) return 0;
  if (const char* rest = After(library->l_name, rule->target); rest == nullptr || *rest != '\0') {
    static Path warning;
    SystemCall(
        SYS_write, 2, warning,
        Join(warning, {"cuseam: warning: the program loaded ", library->l_name,
                       ", which is not the fake. Its calls do not go to the chosen driver.\n"}));
  }
  return 0;
}

}  // namespace cuseam::abi
