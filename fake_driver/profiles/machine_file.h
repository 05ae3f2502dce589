// Machine descriptions as TOML. docs/machine-files.md gives the format.
#ifndef CUSEAM_FAKE_DRIVER_PROFILES_MACHINE_FILE_H_
#define CUSEAM_FAKE_DRIVER_PROFILES_MACHINE_FILE_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "cuseam/driver/result.h"
#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam {

inline constexpr int kMachineFileFormat = 1;
inline constexpr std::size_t kMaxMachineFileSize = 1 << 20;

// An error starts with "<source>:<line>:<column>: ".
Result<MachineDescription> ParseMachineFile(std::string_view text, const std::string& source);

// Relative paths in the file start from its folder.
Result<MachineDescription> LoadMachineFile(const std::string& path);

// Adds those of a file that has one on each line, and comments after #. On failure nothing changes.
Result<> LoadSuppressions(MachineDescription& machine, const std::string& path);

std::string FormatMachineFile(const MachineDescription& machine);

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_PROFILES_MACHINE_FILE_H_
