#include "cuseam/fake_driver/profiles/gpu_settings.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "cuseam/driver/text.h"
#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/profiles/settings.h"

namespace cuseam::internal {
namespace {

constexpr int kMostSms = 512;

Result<int> ParseSmCount(std::string_view text) {
  CUSEAM_ASSIGN_OR_RETURN(const int count, ParseInRange(text, 2, kMostSms));
  if (count % 2 != 0) return BadArgument(Quote(text) + " is odd, and SMs come in pairs");
  return count;
}

Result<> SetSmCount(GpuModel& gpu, std::string_view text) {
  CUSEAM_ASSIGN_OR_RETURN(const int count, ParseSmCount(text));
  if (count != gpu.sm_count()) gpu.SetSmCount(count);
  return {};
}

Result<> SetGpcs(GpuModel& gpu, std::string_view text) {
  std::vector<int> gpcs;
  for (const std::string& item : Split(text, ',')) {
    CUSEAM_ASSIGN_OR_RETURN(const int count, ParseSmCount(item));
    gpcs.push_back(count);
  }
  if (const int total = std::reduce(gpcs.begin(), gpcs.end()); total > gpu.sm_count()) {
    return BadArgument("the GPCs hold " + std::to_string(total) + " SMs, and sm_count is only " +
                       std::to_string(gpu.sm_count()));
  }
  gpu.gpcs = std::move(gpcs);
  return {};
}

Result<> SetMemory(GpuModel& gpu, std::string_view text) {
  constexpr std::uint64_t kLeast = std::uint64_t{1} << 30;
  constexpr std::uint64_t kMost = std::uint64_t{512} << 30;
  std::string number = Fold(text);
  const int shift = number.ends_with("gib") ? 30 : number.ends_with("mib") ? 20 : 0;
  if (shift != 0) number.resize(number.size() - 3);
  const std::optional<std::uint64_t> count = ParseCount(number);
  if (!count || *count < kLeast >> shift || *count > kMost >> shift) {
    return BadArgument(Quote(text) +
                       " is not a size from 1GiB to 512GiB. Give a whole number of "
                       "GiB, MiB or bytes, as in \"40GiB\"");
  }
  gpu.memory = *count << shift;
  return {};
}

// A GPU of another architecture does not have the drivers of its base.
void SetPartOfCapability(GpuModel& gpu, int attribute, int value) {
  if (gpu.Attribute(attribute) != value) gpu.first_driver = gpu.last_driver = std::nullopt;
  gpu.attributes[attribute] = value;
}

Result<> SetComputeCapability(GpuModel& gpu, std::string_view text) {
  const std::vector<std::string> parts = Split(text, '.');
  const Result<int> major = ParseInRange(parts.front(), 7, 99);
  const Result<int> minor = ParseInRange(parts.back(), 0, 9);
  if (parts.size() != 2 || !major || !minor) {
    return BadArgument(Quote(text) + " is not a compute capability from 7.0 on, such as 8.6");
  }
  SetPartOfCapability(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, *major);
  SetPartOfCapability(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, *minor);
  return {};
}

Result<> SetDriverBound(GpuModel& gpu, std::optional<int>& bound, std::string_view text) {
  CUSEAM_ASSIGN_OR_RETURN(const Release release, ParseRelease(text));
  bound = release.version;
  if (!gpu.last_driver || gpu.FirstDriver() <= *gpu.last_driver) return {};
  return BadArgument("the last driver is older than the first, which is " +
                     FormatVersion(gpu.FirstDriver()));
}

// By number, as any attribute is, or by name.
Result<> SetComputeMode(GpuModel& gpu, std::string_view text) {
  // In the order of CUcomputemode. Drivers no longer have the second, and nearest is the last.
  constexpr std::string_view kModes[] = {"default", "1", "prohibited", "exclusive_process"};
  for (int mode = 0; std::cmp_less(mode, std::size(kModes)); ++mode) {
    if (FoldKey(text) != kModes[mode] && Fold(text) != std::to_string(mode)) continue;
    gpu.attributes[CU_DEVICE_ATTRIBUTE_COMPUTE_MODE] = mode;
    return {};
  }
  return BadArgument("unknown compute mode " + Quote(text) +
                     ". The modes are default (0), prohibited (2) and exclusive_process (3)");
}

}  // namespace

Result<GpuModel> DeriveGpu(std::string_view key, std::string_view base) {
  const auto is_letter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const auto is_allowed = [&](char letter) {
    return is_letter(letter) || (letter >= '0' && letter <= '9') || letter == '_' || letter == '-';
  };
  const std::string folded = Fold(key);
  if (folded.empty() || folded.size() > 32 || !is_letter(folded.front()) ||
      !std::ranges::all_of(folded, is_allowed)) {
    return BadArgument(Quote(key) +
                       " cannot name a GPU. Use a letter, then up to 31 letters, "
                       "digits, '_' or '-'");
  }
  std::optional<GpuModel> gpu;
  std::vector<std::string> keys;
  for (const GpuModel& built_in : BuiltInGpus()) {
    if (Fold(built_in.key) == folded) {
      return BadArgument(built_in.key + " is built in. Give your GPU another name");
    }
    if (Fold(built_in.key) == Fold(base)) gpu = built_in;
    keys.push_back(built_in.key);
  }
  if (!gpu) return BadArgument("unknown base " + Quote(base) + ". The GPUs are " + Join(keys));
  gpu->key = key;
  gpu->recorded = false;
  return *gpu;
}

Result<> SetGpuSetting(GpuModel& gpu, std::string_view key, std::string_view value) {
  const std::string folded = FoldKey(key);
  if (folded == "memory") return SetMemory(gpu, value);
  if (folded == "sm_count") return SetSmCount(gpu, value);
  if (folded == "gpcs") return SetGpcs(gpu, value);
  if (folded == "compute_capability") return SetComputeCapability(gpu, value);
  if (folded == "first_driver") return SetDriverBound(gpu, gpu.first_driver, value);
  if (folded == "last_driver") return SetDriverBound(gpu, gpu.last_driver, value);
  if (folded == "peer_access") {
    CUSEAM_ASSIGN_OR_RETURN(gpu.peer_access, ParseBoolean(value));
    return {};
  }
  if (folded == "nvlinks") {
    CUSEAM_ASSIGN_OR_RETURN(gpu.nvlinks, ParseInRange(value, 0, 18));
    return {};
  }
  if (folded == "name") {
    if (value.empty() || value.size() > 95) return BadArgument("a name has 1 to 95 bytes");
    gpu.name = value;
    return {};
  }
  return BadArgument("unknown key " + Quote(key) +
                     ". The keys of a GPU are base, name, memory, compute_capability, sm_count, "
                     "gpcs, nvlinks, peer_access, first_driver, last_driver and attributes");
}

Result<> SetGpuAttribute(GpuModel& gpu, std::string_view attribute, std::string_view value) {
  const std::string folded = FoldKey(attribute);
  for (const DeviceAttribute& known : DeviceAttributes()) {
    const std::string name = Fold(known.name);
    if (folded != name && folded != "cu_device_attribute_" + name &&
        folded != std::to_string(known.id)) {
      continue;
    }
    if (known.id == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) return SetSmCount(gpu, value);
    if (known.id == CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) return SetComputeMode(gpu, value);
    if (known.id == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ||
        known.id == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) {
      CUSEAM_ASSIGN_OR_RETURN(const int part, ParseInRange(value, -1, 99));
      SetPartOfCapability(gpu, known.id, part);
      return {};
    }
    CUSEAM_ASSIGN_OR_RETURN(gpu.attributes[known.id],
                            ParseInRange(value, -1, std::numeric_limits<int>::max()));
    return {};
  }
  return BadArgument("unknown attribute " + Quote(attribute) +
                     ". Give a CUdevice_attribute by name, such as CLOCK_RATE, or by number, "
                     "from 1 to " +
                     std::to_string(DeviceAttributes().size()));
}

}  // namespace cuseam::internal
