#include "cuseam/fake_driver/profiles/releases.h"

#include <algorithm>
#include <vector>

#include "cuseam/driver/text.h"
#include "cuseam/driver/version.h"

namespace cuseam {
namespace {

constexpr Release kReleases[] = {
#define CUSEAM_BRANCH(...)
#define CUSEAM_RELEASE(version, name, driver, evidence) {version, driver, Evidence::evidence},
#include "cuseam/driver/releases.inc"
};

bool NamesBranch(std::string_view text, int branch) {
  if (text.starts_with('r')) text.remove_prefix(1);
  const std::vector<std::string> parts = internal::Split(text, '.');
  const auto is_number = [](const std::string& part) {
    return internal::ParseCount(part).has_value();
  };
  return parts.size() <= 3 && parts[0] == std::to_string(branch) &&
         std::ranges::all_of(parts, is_number);
}

}  // namespace

std::string Release::name() const { return FormatVersion(version); }
int Release::branch() const { return DriverBranch(version).value_or(0); }

std::span<const Release> Releases() { return kReleases; }

Result<Release> ParseRelease(std::string_view text) {
  const std::string folded = internal::Fold(text);
  std::vector<std::string> names;
  for (const Release& release : kReleases) {
    if (folded == release.name() || folded == std::to_string(release.version) ||
        NamesBranch(folded, release.branch())) {
      return release;
    }
    names.push_back(release.name());
  }
  return BadArgument("unknown release " + internal::Quote(text) + ". The releases are " +
                     internal::Join(names) + " (12.2 is also 12020, r535 or 535.104.05)");
}

}  // namespace cuseam
