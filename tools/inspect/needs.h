// The oldest libraries that can load a binary, and what in it is fragile.

#ifndef CUSEAM_TOOLS_INSPECT_NEEDS_H_
#define CUSEAM_TOOLS_INSPECT_NEEDS_H_

#include <optional>
#include <string>
#include <vector>

#include "cuseam/tools/inspect/elf_file.h"

namespace cuseam::inspect {

struct Floor {
  static constexpr int kNewerThanAnyKnown = 99990;

  int version = 0;                   // 0 if the binary does not need the library to load.
  std::vector<std::string> symbols;  // Or libraries: those that ask for no less.

  void Raise(int needed, const std::string& symbol);
  std::string Name() const;  // "12.4"
};

struct Warning {
  const char* kind;
  std::string text;
};

struct Needs {
  Floor driver;
  Floor runtime;
  Floor nvml;
  std::vector<Warning> warnings;
};

Needs NeedsOf(const ElfFile& file);

}  // namespace cuseam::inspect

#endif  // CUSEAM_TOOLS_INSPECT_NEEDS_H_
