// The ELF files inside a Python wheel.

#ifndef CUSEAM_TOOLS_INSPECT_WHEEL_H_
#define CUSEAM_TOOLS_INSPECT_WHEEL_H_

#include <functional>
#include <span>
#include <string>

#include "cuseam/driver/result.h"

namespace cuseam::inspect {

bool IsNamedAsWheel(const std::string& path);

// Takes a path such as "a.whl/a/liba.so", and bytes that last until it returns.
using ElfVisitor = std::function<void(const std::string& path, std::span<char> image)>;

// Unpacks one ELF file at a time, into memory. Fails for a wheel that is damaged or encrypted, or
// whose ELF files are implausibly large. An error starts with the path.
Result<> ForEachElfInWheel(const std::string& path, const ElfVisitor& visit);

}  // namespace cuseam::inspect

#endif  // CUSEAM_TOOLS_INSPECT_WHEEL_H_
