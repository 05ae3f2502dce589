#include "cuseam/driver/version.h"

#include <utility>

namespace cuseam {

std::string FormatVersion(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::optional<int> DriverBranch(int version) {
  static constexpr std::pair<int, int> kBranches[] = {
#define CUSEAM_BRANCH(version, branch) {version, branch},
#define CUSEAM_RELEASE(...)
#include "cuseam/driver/releases.inc"
  };
  for (const auto& [known, branch] : kBranches) {
    if (known == version) return branch;
  }
  return std::nullopt;
}

}  // namespace cuseam
