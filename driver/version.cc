#include "cuseam/driver/version.h"

#include <utility>

namespace cuseam {

std::string FormatVersion(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::optional<int> DriverBranch(int version) {
  static constexpr std::pair<int, int> kBranches[] = {
      {11030, 465}, {11040, 470}, {11050, 495}, {11060, 510}, {11070, 515},
      {11080, 520}, {12000, 525}, {12010, 530}, {12020, 535}, {12030, 545},
      {12040, 550}, {12050, 555}, {12060, 560}, {12070, 565}, {12080, 570},
      {12090, 575}, {13000, 580}, {13010, 590}, {13020, 595},
  };
  for (const auto& [known, branch] : kBranches) {
    if (known == version) return branch;
  }
  return std::nullopt;
}

}  // namespace cuseam
