// The variables that a module keeps in device memory, whether PTX or a cubin describes them.
#ifndef CUSEAM_FAKE_DRIVER_PTX_GLOBALS_H_
#define CUSEAM_FAKE_DRIVER_PTX_GLOBALS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cuseam::ptx {

// A part of an initial value that is the address of a variable or a function.
struct AddressInData {
  std::size_t offset = 0;
  std::string symbol;
  std::int64_t addend = 0;
  unsigned first_byte = 0;  // Packed data spells an address a byte at a time.
  unsigned size = 8;
};

struct Global {
  enum class Space { kGlobal, kConstant, kManaged };

  std::string name;
  std::size_t size = 0;
  Space space = Space::kGlobal;
  std::string initial;  // The rest is zeros.
  std::vector<AddressInData> addresses;
  bool is_private = false;  // Then another unit's of the same name is another variable.
};

// The globals of units that are linked, each with a name of its own: of shared ones the first
// stays, and a private one whose name recurs gets its NameInUnit.
std::vector<Global> MergeGlobals(std::vector<std::vector<Global>> units);
std::string NameInUnit(std::string_view name, std::size_t unit);

// It follows from the name alone, so a pointer to a function is known before any code is read.
std::uint64_t AddressOfFunction(std::string_view name);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_GLOBALS_H_
