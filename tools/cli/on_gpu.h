// What --on-gpu needs of this machine, and what it cannot take.

#ifndef CUSEAM_TOOLS_CLI_ON_GPU_H_
#define CUSEAM_TOOLS_CLI_ON_GPU_H_

#include <string>
#include <string_view>

#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam::cli {

// The machine's own driver, which the mask goes over.
struct OnGpu {
  int driver = 0;    // 13000
  std::string gpus;  // "2xNVIDIA H100 80GB HBM3"
  bool any_runtime = false;

  // Fails if the release is newer than the driver, and says so.
  Result<> CheckCanBe(const Release& release) const;

  // The newest release that the driver can look like.
  Result<Release> Newest() const;

  // For the variable below.
  std::string ToString() const;
  static OnGpu Parse(const std::string& text);
};

// Tells `cuseam report` what the mask hides from it.
inline constexpr char kOnGpuVariable[] = "CUSEAM_ON_GPU";

// Asks the driver in a child process, so that this one has no threads of the driver's.
Result<OnGpu> FindGpu(bool any_runtime);

// Each fails for what only the fake can do. `key` is an option without its dashes.
Result<> CheckOptionOnGpu(std::string_view key);
Result<> CheckMachineOnGpu(const MachineDescription& machine);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_ON_GPU_H_
