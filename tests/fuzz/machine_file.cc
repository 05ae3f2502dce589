// Machine files: any bytes give an error, or a machine that survives being written and read.

#include "cuseam/fake_driver/profiles/machine_file.h"

#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto machine = cuseam::ParseMachineFile({reinterpret_cast<const char*>(data), size}, "");
  if (!machine) return 0;
  const std::string written = cuseam::FormatMachineFile(*machine);
  const auto again = cuseam::ParseMachineFile(written, "");
  if (!again || cuseam::FormatMachineFile(*again) != written) std::abort();
  return 0;
}
