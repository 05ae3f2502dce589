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
  auto* letters = reinterpret_cast<unsigned char*>(const_cast<char*>(stem));
  std::size_t count = 0;
  while (letters[count] != '.' && letters[count] != '\0') ++count;
  SystemCall(SYS_getrandom, letters, count);
  for (std::size_t i = 0; i < count; ++i) letters[i] = 'a' + letters[i] % 26;
}

}  // namespace cuseam::abi
