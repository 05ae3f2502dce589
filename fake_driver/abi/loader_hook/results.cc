#include "cuseam/fake_driver/abi/loader_hook/results.h"

#include <fcntl.h>
#include <unistd.h>

#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/loader_hook/freestanding.h"

namespace cuseam::abi {

void ChooseResultsFile(char* variable) {
  const char* path = After(variable, "GTEST_OUTPUT=json:");
  const char* stem = path != nullptr ? After(FileName(path), kGoogleTestPrefix) : nullptr;
  if (stem == nullptr) return;

  static Path folder;
  Join(folder, {path});
  folder[FileName(folder) - folder] = '\0';
  if (SystemCall(SYS_faccessat, AT_FDCWD, folder, W_OK) != 0) {
    variable[0] = '_';
    return;
  }
  for (char* letter = const_cast<char*>(stem); *letter != '.' && *letter != '\0'; ++letter) {
    unsigned char random = 0;
    SystemCall(SYS_getrandom, &random, 1);
    *letter = static_cast<char>('a' + random % 26);
  }
}

}  // namespace cuseam::abi
