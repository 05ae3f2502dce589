// An LD_AUDIT module that decides which libcuda a program gets. The loader asks it before it looks
// at RPATH, LD_LIBRARY_PATH or its cache, and asks about absolute paths too.
//
// It is in every process of the command, so it links nothing, not even the C library.

#include <link.h>
#include <linux/limits.h>
#include <sys/syscall.h>

#include <cstddef>
#include <cstdint>

#include "cuseam/fake_driver/abi/environment.h"

namespace {

using cuseam::abi::Redirect;

struct Rule {
  Redirect redirect;
  bool active;
  char target[PATH_MAX];  // A copy, because programs overwrite their environment to set a title.
};

constinit Rule rules[] = {{cuseam::abi::kLibcuda}, {cuseam::abi::kLibnvml}, {cuseam::abi::kCore}};

// The rest of `text`, or null if it does not start so.
const char* After(const char* text, const char* prefix) {
  for (; *prefix != '\0'; ++prefix, ++text) {
    if (*text != *prefix) return nullptr;
  }
  return text;
}

const char* FileName(const char* path) {
  const char* name = path;
  for (; *path != '\0'; ++path) {
    if (*path == '/') name = path + 1;
  }
  return name;
}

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

void Print(const char* text) {
  const char* end = text;
  while (*end != '\0') ++end;
#if defined(__x86_64__)
  long result = SYS_write;
  asm volatile("syscall"
               : "+a"(result)
               : "D"(2), "S"(text), "d"(end - text)
               : "rcx", "r11", "memory");
#elif defined(__aarch64__)
  asm volatile("mov x8, %0; mov x0, 2; mov x1, %1; mov x2, %2; svc 0"
               :
               : "i"(SYS_write), "r"(text), "r"(end - text)
               : "x0", "x1", "x2", "x8", "memory");
#else
#error "the audit module needs a write system call for this processor"
#endif
}

[[gnu::constructor]] void ReadEnvironment(int /*argc*/, char** /*argv*/, char** environment) {
  for (; *environment != nullptr; ++environment) {
    for (Rule& rule : rules) {
      const char* value = After(*environment, rule.redirect.variable);
      if (value != nullptr) value = After(value, "=");
      if (value == nullptr) continue;
      rule.active = true;
      for (std::size_t i = 0; i < PATH_MAX - 1 && value[i] != '\0'; ++i) rule.target[i] = value[i];
    }
  }
}

}  // namespace

extern "C" unsigned la_version(unsigned /*version*/) { return 1; }

extern "C" char* la_objsearch(const char* name, std::uintptr_t* /*cookie*/, unsigned flag) {
  const Rule* rule = RuleFor(name);
  if (rule == nullptr) return const_cast<char*>(name);
  if (rule->target[0] != '\0') return const_cast<char*>(rule->target);
  // An absent library is searched for as usual and found nowhere, which gives the usual message.
  if (flag != LA_SER_ORIG) return nullptr;
  return const_cast<char*>(FileName(name));
}

// A copy under another file name cannot be stopped, but it does not go unnoticed.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): link.h's are reserved names.
extern "C" unsigned la_objopen(link_map* library, Lmid_t /*space*/, std::uintptr_t* /*cookie*/) {
  const Rule* rule = RuleFor(SonameOf(*library));
  if (rule == nullptr) return 0;
  if (const char* rest = After(library->l_name, rule->target); rest == nullptr || *rest != '\0') {
    Print("cuseam: warning: the program loaded ");
    Print(library->l_name);
    Print(", which is not the fake. Its calls do not go to the chosen driver.\n");
  }
  return 0;
}
