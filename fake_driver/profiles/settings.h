// Internal: the spelling of settings, shared by options and machine files.
#ifndef CUSEAM_FAKE_DRIVER_PROFILES_SETTINGS_H_
#define CUSEAM_FAKE_DRIVER_PROFILES_SETTINGS_H_

#include <string>
#include <string_view>

#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam::internal {

// Folded, and with '_' for '-'.
std::string FoldKey(std::string_view key);

// Whether the setting takes several values, each of which adds to it.
bool IsListSetting(std::string_view folded_key);

// A whole number from `least` to `most`.
Result<int> ParseInRange(std::string_view text, int least, int most);

Result<bool> ParseBoolean(std::string_view text);

const char* NameOf(Topology topology);
const char* NameOf(KernelPolicy policy);

// Takes a fault rule, or the name of a fault of the machine.
Result<> AddFault(MachineDescription& machine, std::string_view text);

}  // namespace cuseam::internal

#endif  // CUSEAM_FAKE_DRIVER_PROFILES_SETTINGS_H_
