#include "cuseam/fake_driver/abi/loader_hook/hidden.h"

#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/loader_hook/freestanding.h"
#include "cuseam/fake_driver/abi/loader_hook/loaded_object.h"

namespace cuseam::abi {
namespace {

char hidden[1 << 16];  // Room for every export.

}  // namespace

void ReadHiddenSetting(const char* variable) {
  if (const char* value = ValueOf(variable, kHiddenVariable)) Join(hidden, {value});
}

void HideSymbols(const link_map& libcuda) {
  if (hidden[0] == '\0') return;
  char* strings = StringsOf(libcuda);
  const std::size_t size = DynamicEntry(libcuda, DT_STRSZ)->d_un.d_val;
  EditTable(libcuda, strings, [&] {
    for (std::size_t i = 1; i < size; ++i) {
      if (strings[i - 1] == '\0' && IsListed(hidden, &strings[i])) strings[i] = '_';
    }
  });
}

}  // namespace cuseam::abi
