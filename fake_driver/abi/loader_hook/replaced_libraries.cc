#include "cuseam/fake_driver/abi/loader_hook/replaced_libraries.h"

#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/loader_hook/freestanding.h"

namespace cuseam::abi {
namespace {

// Of a library's rows, the first serves a name with no version.
constexpr struct {
  char stem[16];
  char version[4];
} kReplaced[] = {
    {"libcublas", ".13"}, {"libcublas", ".12"}, {"libcublasLt", ".13"}, {"libcublasLt", ".12"},
    {"libnccl", ".2"},    {"libcupti", ".13"},  {"libcupti", ".12"},
};

Path folder;
Path answer;

}  // namespace

void ReadReplacementSetting(const char* variable) {
  if (const char* value = ValueOf(variable, kRuntimeFolderVariable)) Join(folder, {value});
}

const char* ReplacementFor(const char* path) {
  if (folder[0] == '\0') return nullptr;
  for (const auto& library : kReplaced) {
    const char* version = VersionIn(FileName(path), library.stem);
    if (version == nullptr) continue;
    const char* minor = *version == '\0' ? version : After(version, library.version);
    if (minor == nullptr || (*minor != '\0' && *minor != '.')) continue;
    Join(answer, {folder, "/replaced/", library.stem, ".so", library.version});
    return answer;
  }
  return nullptr;
}

}  // namespace cuseam::abi
