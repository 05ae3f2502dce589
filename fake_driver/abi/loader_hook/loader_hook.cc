// An LD_AUDIT module that decides which CUDA libraries a program gets. The loader asks it before it
// looks at RPATH, LD_LIBRARY_PATH or its cache, and asks about absolute paths too.
//
// It is in every process of the command, so it links nothing, not even the C library.

#include <link.h>

#include <cstdint>

#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/loader_hook/dlsym.h"
#include "cuseam/fake_driver/abi/loader_hook/freestanding.h"
#include "cuseam/fake_driver/abi/loader_hook/hidden.h"
#include "cuseam/fake_driver/abi/loader_hook/line_information.h"
#include "cuseam/fake_driver/abi/loader_hook/loaded_object.h"
#include "cuseam/fake_driver/abi/loader_hook/mask.h"
#include "cuseam/fake_driver/abi/loader_hook/replaced_libraries.h"
#include "cuseam/fake_driver/abi/loader_hook/results.h"
#include "cuseam/fake_driver/abi/loader_hook/runtime.h"
#include "cuseam/fake_driver/abi/loader_hook/static_runtime.h"
#include "cuseam/fake_driver/abi/loader_hook/tls.h"
#include "cuseam/fake_driver/abi/nvidia_libraries.h"

namespace cuseam::abi {
namespace {

struct Rule {
  Redirect redirect;
  bool active;
  Path target;  // A copy, because programs overwrite their environment to set a title.
};

constinit Rule rules[] = {{kLibcuda}, {kLibnvml}, {kCore}};
constinit bool has_only_versioned_names = false;

const Rule* RuleFor(const char* path) {
  for (const Rule& rule : rules) {
    const char* version = After(FileName(path), rule.redirect.library);
    if (rule.active && version != nullptr && (*version == '\0' || *version == '.')) return &rule;
  }
  return nullptr;
}

bool IsInstalled(const Rule& rule, const char* path) {
  if (rule.target[0] == '\0') return false;
  return !has_only_versioned_names || !Equal(FileName(path), rule.redirect.library) ||
         Equal(rule.redirect.library, kCore.library);
}

[[gnu::constructor]] void ReadEnvironment(int /*argc*/, char** arguments, char** environment) {
  BeginLoading(arguments, environment);
  ChooseLineInformation(environment);
  for (char** variable = environment; *variable != nullptr; ++variable) {
    ReadRuntimeSetting(*variable);
    ReadReplacementSetting(*variable);
    ReadHiddenSetting(*variable);
    ReadDlsymSetting(*variable);
    ReadMaskSetting(*variable);
    ChooseResultsFile(*variable);
    if (const char* value = ValueOf(*variable, kOnlyVersionedVariable))
      has_only_versioned_names = *value != '\0';
    for (Rule& rule : rules) {
      const char* value = ValueOf(*variable, rule.redirect.variable);
      if (value == nullptr) continue;
      rule.active = true;
      Join(rule.target, {value});
    }
  }
}

// A copy under another file name cannot be stopped, but it does not go unnoticed.
void Inspect(const link_map& library) {
  const Rule* rule = RuleFor(SonameOf(library));
  if (rule == nullptr) return;
  if (!Equal(library.l_name, rule->target)) {
    static Path warning;
    SystemCall(
        SYS_write, 2, warning,
        Join(warning, {"cuseam: warning: the program loaded ", library.l_name,
                       ", which is not the fake. Its calls do not go to the chosen driver.\n"}));
  } else if (Equal(rule->redirect.library, kLibcuda.library)) {
    HideSymbols(library);
  }
}

}  // namespace

extern "C" [[gnu::visibility("default")]] unsigned la_version(unsigned /*version*/) { return 1; }

extern "C" [[gnu::visibility("default")]] char* la_objsearch(const char* name,
                                                             std::uintptr_t* /*cookie*/,
                                                             unsigned flag) {
  if (const char* replacement = ReplacementFor(name)) return const_cast<char*>(replacement);
  const Rule* rule = RuleFor(name);
  if (rule == nullptr) return const_cast<char*>(SearchForRuntime(name, flag));
  if (IsInstalled(*rule, name)) return const_cast<char*>(rule->target);
  // An absent library is searched for as usual and found nowhere, which gives the usual message.
  if (flag != LA_SER_ORIG) return nullptr;
  return const_cast<char*>(FileName(name));
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): link.h's are reserved names.
extern "C" [[gnu::visibility("default")]] unsigned la_objopen(link_map* object, Lmid_t space,
                                                              std::uintptr_t* /*cookie*/) {
  MakeRoomFor(*object);
  Inspect(*object);
  if (space != LM_ID_BASE) return 0;
  WatchDlsymOf(*object);
  PutMaskOn(*object);
  const NvidiaLibrary* nvidias = FindNvidiaLibrary(FileName(object->l_name));
  if (nvidias == nullptr) nvidias = FindNvidiaLibrary(SonameOf(*object));
  if (nvidias == nullptr) RedirectStaticRuntime(*object);
  if (!WantsLineInformation()) return 0;
  return nvidias == nullptr ? LA_FLG_BINDFROM : nvidias->needs_gpu ? 0 : LA_FLG_BINDTO;
}

extern "C" [[gnu::visibility("default")]] std::uintptr_t la_symbind64(
    Elf64_Sym* symbol, unsigned /*index*/, std::uintptr_t* /*from*/, std::uintptr_t* /*to*/,
    unsigned* /*flags*/, const char* name) {
  return WithLineInformation(name, symbol->st_value);
}

extern "C" [[gnu::visibility("default")]] void la_activity(std::uintptr_t* /*cookie*/,
                                                           unsigned flag) {
  if (flag == LA_ACT_CONSISTENT) EndLoading();
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace cuseam::abi
