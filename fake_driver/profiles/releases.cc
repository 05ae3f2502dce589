#include "cuseam/fake_driver/profiles/releases.h"

#include <algorithm>
#include <vector>

#include "cuseam/driver/text.h"
#include "cuseam/driver/version.h"

namespace cuseam {
namespace {

// Each also needs an entry in releases.bzl, which builds its library.
constexpr Release kReleases[] = {
    {11040, "470.256.02", Evidence::kLookups}, {12000, "525.147.05", Evidence::kLookups},
    {12010, "530.30.02", Evidence::kExports},  {12020, "535.261.03", Evidence::kLookups},
    {12030, "545.23.08", Evidence::kInferred}, {12040, "550.54.15", Evidence::kExports},
    {12050, "555.42.06", Evidence::kInferred}, {12060, "560.35.03", Evidence::kExports},
    {12070, "565.57.01", Evidence::kInferred}, {12080, "570.86.10", Evidence::kExports},
    {12090, "575.57.08", Evidence::kLookups},  {13000, "580.178.04", Evidence::kLookups},
    {13010, "590.48.01", Evidence::kLookups},  {13020, "595.45.04", Evidence::kLookups},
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
