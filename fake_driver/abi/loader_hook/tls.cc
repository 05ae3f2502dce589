#include "cuseam/fake_driver/abi/loader_hook/tls.h"

#include <fcntl.h>

#include "cuseam/fake_driver/abi/loader_hook/freestanding.h"
#include "cuseam/fake_driver/abi/loader_hook/loaded_object.h"

namespace cuseam::abi {
namespace {

// The loader reads every variable of this name, and passes over a tunable that it does not know.
constexpr char kMoreRoom[] = "GLIBC_TUNABLES=cuseam.restarted=1:glibc.rtld.optional_static_tls=";
constexpr char kSpentName[] = "CUSEAM_TLS_OLD";  // As long as the name above.
constexpr std::size_t kDefaultRoom = 512;

char** program_arguments = nullptr;  // Null once the program may not be started again.
char** program_environment = nullptr;
std::size_t variable_count = 0;
std::size_t room = kDefaultRoom;
std::size_t needed = 0;

std::size_t ThreadLocalSize(const char* path) {
  std::size_t size = 0;
  ForEachSegmentOfFile(path, [&](const ElfW(Phdr) & segment) {
    if (segment.p_type == PT_TLS) size = segment.p_memsz + segment.p_align;
  });
  return size;
}

void StartAgain(std::size_t with_room) {
  static char digits[24];
  char* number = &digits[sizeof digits - 1];
  for (; with_room > 0; with_room /= 10) *--number = static_cast<char>('0' + with_room % 10);
  static char setting[sizeof kMoreRoom + sizeof digits];
  Join(setting, {kMoreRoom, number});

  auto** environment = static_cast<char**>(__builtin_alloca((variable_count + 2) * sizeof(char*)));
  for (std::size_t i = 0; i < variable_count; ++i) environment[i] = program_environment[i];
  environment[variable_count] = setting;
  environment[variable_count + 1] = nullptr;

  // By the path that it was started by, which names the process, unless that was of a script.
  const auto* path = reinterpret_cast<const char*>(AuxiliaryValue(AT_EXECFN));
  char magic = 0;
  const long file = SystemCall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  SystemCall(SYS_read, file, &magic, 1);
  SystemCall(SYS_close, file);
  SystemCall(SYS_execve, magic == ELFMAG0 ? path : "/proc/self/exe", program_arguments,
             environment);
}

}  // namespace

std::size_t AuxiliaryValue(std::size_t type) {
  const auto* entry = reinterpret_cast<ElfW(auxv_t)*>(&program_environment[variable_count + 1]);
  while (entry->a_type != type && entry->a_type != AT_NULL) ++entry;
  return entry->a_un.a_val;
}

void BeginLoading(char** arguments, char** environment) {
  program_environment = environment;
  for (; environment[variable_count] != nullptr; ++variable_count) {
    char* variable = environment[variable_count];
    const char* digit = After(variable, kMoreRoom);
    if (digit == nullptr) continue;
    for (room = 0; *digit != '\0'; ++digit) room = room * 10 + (*digit - '0');
    room -= kDefaultRoom;
    // The program's children need only what they need.
    for (const char* letter = kSpentName; *letter != '\0'; ++letter) *variable++ = *letter;
  }
  // With no interpreter, the loader was run by hand, and its own arguments are gone.
  if (AuxiliaryValue(AT_BASE) != 0) program_arguments = arguments;
}

void MakeRoomFor(const link_map& library) {
  // valgrind would not follow, and the program would pass unchecked.
  if (After(FileName(library.l_name), "vgpreload_") != nullptr) EndLoading();
  if (program_arguments == nullptr || FileName(library.l_name) == library.l_name) return;
  needed += ThreadLocalSize(library.l_name);
  constexpr std::size_t kForLibrariesToCome = 1024;
  if (needed > room) StartAgain(needed + kForLibrariesToCome + kDefaultRoom);
}

void EndLoading() { program_arguments = nullptr; }

}  // namespace cuseam::abi
