#ifndef CUSEAM_TOOLS_INSPECT_ELF_FILE_H_
#define CUSEAM_TOOLS_INSPECT_ELF_FILE_H_

#include <set>
#include <span>
#include <string>

#include "cuseam/driver/result.h"

namespace cuseam::inspect {

// What a binary asks of the loader.
struct ElfFile {
  std::string soname;
  std::set<std::string> libraries;
  std::set<std::string> imports;  // Not the weak ones, which may be missing.
  bool has_runtime_inside = false;
};

bool StartsAsElf(const std::string& path);

// Runs nothing. An error starts with the path.
Result<ElfFile> ReadElfFile(const std::string& path);

// The same for a file that is in memory.
Result<ElfFile> ReadElfImage(const std::string& path, std::span<char> image);

}  // namespace cuseam::inspect

#endif  // CUSEAM_TOOLS_INSPECT_ELF_FILE_H_
