// The figures are from the release history in NVIDIA's PTX ISA manual.

#include "cuseam/fake_driver/images/ptx_versions.h"

#include <algorithm>
#include <string>
#include <utility>

namespace cuseam::images {
namespace {

int NewestPtxOf(int driver_version) {
  const int in_step = (driver_version / 1000 - 4) * 10 + driver_version % 1000 / 10;
  // CUDA 12.6 brought no new PTX.
  return driver_version >= 12060 && driver_version < 13000 ? in_step - 1 : in_step;
}

void ExpectInPtx(bool holds, const char* reason) { Expect(holds, reason, CUDA_ERROR_INVALID_PTX); }

bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

}  // namespace

int ParsePtxVersion(std::string_view text, int driver_version) {
  constexpr int kLastMinorOf[] = {-1, 5, 3, 2, 3, 1, 5, 8, 8, 9};
  ExpectInPtx(text.size() >= 3 && IsDigit(text.front()) && IsDigit(text.back()), "bad .version");
  const int major = text[0] - '0';
  const int minor = text[2] - '0';
  const int newest = NewestPtxOf(driver_version);
  if (text.size() != 3 || text[1] != '.' || minor > kLastMinorOf[major] ||
      major * 10 + minor > newest) {
    // In the form that programs look for in the log.
    model::Fail(CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
                "Unsupported .version " + std::string(text) + "; current version is '" +
                    std::to_string(newest / 10) + "." + std::to_string(newest % 10) + "'");
  }
  return major * 10 + minor;
}

Architecture ParsePtxTarget(std::string_view text, int ptx_version) {
  constexpr std::pair<int, int> kFirstPtxOf[] = {
      {20, 20},  {21, 20},  {30, 30},  {32, 40},  {35, 31},  {37, 41},  {50, 40},
      {52, 41},  {53, 42},  {60, 50},  {61, 50},  {62, 50},  {70, 60},  {72, 61},
      {75, 63},  {80, 70},  {86, 71},  {87, 74},  {88, 90},  {89, 78},  {90, 78},
      {100, 86}, {101, 86}, {103, 88}, {107, 94}, {110, 90}, {120, 87}, {121, 88},
  };
  using enum Architecture::Scope;
  const auto scope = text.ends_with('a') ? kExactly : text.ends_with('f') ? kFamily : kAndLater;
  if (scope != kAndLater) text.remove_suffix(1);
  for (const auto& [number, first_ptx] : kFirstPtxOf) {
    if (text != "sm_" + std::to_string(number) && text != "compute_" + std::to_string(number))
      continue;
    const int first_with_scope = scope == kFamily ? 88 : scope == kExactly ? 80 : 0;
    ExpectInPtx(ptx_version >= std::max(first_ptx, first_with_scope),
                "this version of PTX does not know the target");
    return {number, scope};
  }
  model::Fail(CUDA_ERROR_INVALID_PTX, "the .target is missing or unknown");
}

std::size_t MostParameterBytes(int ptx_version, Architecture target) {
  return ptx_version >= 81 && target.number >= 70 ? 32764 : kSmallParameterSpace;
}

}  // namespace cuseam::images
