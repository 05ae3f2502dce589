#include "cuseam/fake_driver/profiles/settings.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <random>
#include <span>
#include <utility>

#include "cuseam/driver/library_errors.h"
#include "cuseam/driver/result_codes.h"
#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/profiles/exports.h"

namespace cuseam {
namespace internal {
namespace {

template <class Value>
using Choice = std::pair<const char*, Value>;

constexpr Choice<Topology> kTopologies[] = {{"auto", Topology::kAutomatic},
                                            {"pcie", Topology::kPcie},
                                            {"nvswitch", Topology::kNvSwitch},
                                            {"fabric", Topology::kFabric}};
constexpr Choice<KernelPolicy> kKernelPolicies[] = {{"run", KernelPolicy::kRun},
                                                    {"run-or-skip", KernelPolicy::kRunOrSkip},
                                                    {"fail", KernelPolicy::kFail},
                                                    {"skip", KernelPolicy::kSkip}};
constexpr Choice<bool> kBooleans[] = {{"true", true}, {"false", false}};

template <class Value, std::size_t kCount>
Result<Value> Choose(std::string_view text, const Choice<Value> (&choices)[kCount]) {
  std::vector<std::string> names;
  for (const auto& [name, value] : choices) {
    if (Fold(text) == name) return value;
    names.emplace_back(name);
  }
  return BadArgument("unknown value " + Quote(text) + ". The values are " + Join(names));
}

Result<> SetDriver(MachineDescription& machine, std::string_view text) {
  const std::string folded = Fold(text);
  if (folded == "stub" || folded == "absent") {
    machine.installation = folded == "stub" ? Installation::kStub : Installation::kAbsent;
    return {};
  }
  const Result<Release> release = folded == "newest" ? Releases().back() : ParseRelease(text);
  if (!release) return BadArgument(release.error().message + ", or newest, stub or absent");
  machine.installation = Installation::kDriver;
  machine.release = *release;
  return {};
}

Result<> SetNvml(MachineDescription& machine, std::string_view text) {
  const bool absent = Fold(text) == "absent";
  if (!absent) {
    const Result<Release> release = ParseRelease(text);
    if (!release) return BadArgument(release.error().message + ", or absent");
    machine.nvml = *release;
  }
  machine.has_nvml = !absent;
  return {};
}

Result<> SetRuntime(MachineDescription& machine, std::string_view text) {
  const Result<Release> release = ParseRelease(text);
  if (!release || release->version < kOldestRuntime) {
    return BadArgument("unknown runtime " + Quote(text) + ". The runtimes are those from 12.0 to " +
                       Releases().back().name());
  }
  machine.runtime = *release;
  return {};
}

Result<const GpuModel*> FindGpu(const MachineDescription& machine, std::string_view key) {
  std::vector<std::string> keys;
  for (const std::vector<GpuModel>* models : {&BuiltInGpus(), &machine.custom_gpus}) {
    for (const GpuModel& model : *models) {
      if (Fold(model.key) == Fold(key)) return &model;
      keys.push_back(model.key);
    }
  }
  return BadArgument("unknown GPU " + Quote(key) + ". The GPUs are " + Join(keys) +
                     ", as in 8xH100 or 2xA100,1xL4; 0 means none");
}

// "8xH100" is eight H100s, "H100" is one, and "8" is eight of the default kind.
std::pair<std::uint64_t, std::string_view> SplitCountAndKind(std::string_view item) {
  if (const auto count = ParseCount(Fold(item))) return {*count, BuiltInGpus().front().key};
  const std::size_t times = item.find_first_of("xX");
  if (const auto count = ParseCount(Fold(item.substr(0, times)))) {
    return {*count, item.substr(times + 1)};
  }
  return {1, item};
}

Result<> SetGpus(MachineDescription& machine, std::string_view text) {
  std::vector<GpuModel> gpus;
  for (const std::string& item : Split(text, ',')) {
    const auto [count, kind] = SplitCountAndKind(item);
    CUSEAM_ASSIGN_OR_RETURN(const GpuModel* model, FindGpu(machine, kind));
    if (count > kMaxGpus - gpus.size()) {
      return BadArgument(Quote(text) + " is too many GPUs. A machine has at most " +
                         std::to_string(kMaxGpus));
    }
    gpus.insert(gpus.end(), count, *model);
  }
  machine.gpus = std::move(gpus);
  return {};
}

Result<std::string> FindLookupName(std::string_view text) {
  const std::string folded = Fold(text);
  std::vector<std::string_view> names;
  for (const Export& known : Exports()) {
    if (Fold(known.name) == folded) return std::string(known.name);
    names.push_back(known.name);
  }
  return BadArgument("unknown entry point " + Quote(text) + SuggestNearest(text, names) +
                     ". Give a libcuda function with no suffix; 'cuseam list entry-points' shows "
                     "them all");
}

Result<> Hide(MachineDescription& machine, std::string_view text) {
  std::set<std::string, std::less<>> names;
  for (const std::string& item : Split(text, ',')) {
    CUSEAM_ASSIGN_OR_RETURN(std::string name, FindLookupName(item));
    names.insert(std::move(name));
  }
  machine.hidden.merge(names);
  return {};
}

Result<> SetInitError(MachineDescription& machine, std::string_view text) {
  CUSEAM_ASSIGN_OR_RETURN(machine.init_error, ParseResultCode(text));
  return {};
}

Result<> SetNvmlInitError(MachineDescription& machine, std::string_view text) {
  CUSEAM_ASSIGN_OR_RETURN(machine.nvml_init_error, ParseError(ApiLibrary::kNvml, text));
  return {};
}

Result<> SetSchedule(MachineDescription& machine, std::string_view text) {
  constexpr std::string_view kSeeded = "random:";
  const std::string folded = Fold(text);
  const std::uint64_t seed = folded == "random" ? std::random_device()()
                             : folded.starts_with(kSeeded)
                                 ? ParseCount(folded.substr(kSeeded.size())).value_or(UINT64_MAX)
                                 : UINT64_MAX;
  if (seed <= UINT32_MAX) {
    machine.schedule = ScheduleKind::kRandom;
    machine.seed = seed;
  } else if (folded == "eager" || folded == "lazy") {
    machine.schedule = folded == "lazy" ? ScheduleKind::kLazy : ScheduleKind::kEager;
  } else {
    return BadArgument(
        "unknown schedule " + Quote(text) +
        ". The schedules are eager, lazy, random and random:SEED, with a seed below 2^32");
  }
  return {};
}

template <auto kField>
Result<> SetSeconds(MachineDescription& machine, std::string_view text) {
  constexpr double kLongest = 1e6;
  const std::string folded = Fold(text);
  const char* last = folded.data() + folded.size();
  double seconds = 0;
  const bool is_number = std::from_chars(folded.data(), last, seconds).ptr == last;
  if (is_number && seconds > 0 && seconds <= kLongest) {
    machine.*kField = seconds;
    return {};
  }
  return BadArgument(Quote(text) + " is not a number of seconds above 0 and at most 1000000");
}

Result<> SetTopology(MachineDescription& machine, std::string_view text) {
  CUSEAM_ASSIGN_OR_RETURN(machine.topology, Choose(text, kTopologies));
  return {};
}

template <auto kField>
Result<> SetBoolean(MachineDescription& machine, std::string_view text) {
  CUSEAM_ASSIGN_OR_RETURN(machine.*kField, ParseBoolean(text));
  return {};
}

Result<> SetMulticastSlots(MachineDescription& machine, std::string_view text) {
  CUSEAM_ASSIGN_OR_RETURN(machine.multicast_slots, ParseInRange(text, 0, 4096));
  return {};
}

Result<> SetKernels(MachineDescription& machine, std::string_view text) {
  CUSEAM_ASSIGN_OR_RETURN(machine.kernels, Choose(text, kKernelPolicies));
  return {};
}

Result<> AddStandIns(MachineDescription& machine, std::string_view path) {
  if (path.empty()) return BadArgument("the path of the library is empty");
  machine.stand_ins.emplace_back(path);
  return {};
}

constexpr Choice<bool MachineDescription::*> kChecks[] = {
    {"races", &MachineDescription::checks_races},
    {"uninitialized", &MachineDescription::checks_uninitialized}};

Result<> AddChecks(MachineDescription& machine, std::string_view text) {
  std::vector<bool MachineDescription::*> checks;
  for (const std::string& item : Split(text, ',')) {
    CUSEAM_ASSIGN_OR_RETURN(checks.emplace_back(), Choose(item, kChecks));
  }
  for (const auto check : checks) machine.*check = true;
  return {};
}

Result<> AddSuppression(MachineDescription& machine, std::string_view text) {
  constexpr char kBlanks[] = " \t\r";
  const std::size_t colon = text.find(':');
  const std::size_t first = text.find_first_not_of(kBlanks, colon + 1);
  if (colon == std::string_view::npos || first == std::string_view::npos ||
      !Choose(text.substr(0, colon), kChecks)) {
    return BadArgument(Quote(text) + " is not races:PATTERN or uninitialized:PATTERN");
  }
  machine.suppressions.push_back(
      {Fold(text.substr(0, colon)),
       std::string(text.substr(first, text.find_last_not_of(kBlanks) + 1 - first))});
  return {};
}

constexpr Choice<Result<> (*)(MachineDescription&, std::string_view)> kSettings[] = {
    {"driver", SetDriver},
    {"gpus", SetGpus},
    {"topology", SetTopology},
    {"peer_access", SetBoolean<&MachineDescription::peer_access>},
    {"imex", SetBoolean<&MachineDescription::imex_channel>},
    {"multicast_slots", SetMulticastSlots},
    {"hide", Hide},
    {"init_error", SetInitError},
    {"nvml", SetNvml},
    {"nvml_init_error", SetNvmlInitError},
    {"nvidia_smi", SetBoolean<&MachineDescription::nvidia_smi>},
    {"unversioned_libraries", SetBoolean<&MachineDescription::unversioned_libraries>},
    {"runtime", SetRuntime},
    {"kernels", SetKernels},
    {"stand_ins", AddStandIns},
    {"fail", AddFault},
    {"check", AddChecks},
    {"suppress", AddSuppression},
    {"schedule", SetSchedule},
    {"flush_after", SetSeconds<&MachineDescription::flush_after_seconds>},
    {"hang_after", SetSeconds<&MachineDescription::hang_after_seconds>},
    {"timeout", SetSeconds<&MachineDescription::timeout_seconds>},
};

template <class Value, std::size_t kCount>
const char* NameIn(const Choice<Value> (&choices)[kCount], Value value) {
  return std::ranges::find(choices, value, &Choice<Value>::second)->first;
}

}  // namespace

std::string FoldKey(std::string_view key) {
  std::string folded = Fold(key);
  std::ranges::replace(folded, '-', '_');
  return folded;
}

bool IsListSetting(std::string_view folded_key) {
  return folded_key == "hide" || folded_key == "stand_ins" || folded_key == "fail" ||
         folded_key == "check" || folded_key == "suppress";
}

Result<int> ParseInRange(std::string_view text, int least, int most) {
  const std::string folded = Fold(text);
  const char* last = folded.data() + folded.size();
  int number = 0;
  const auto [end, error] = std::from_chars(folded.data(), last, number);
  if (error == std::errc() && end == last && number >= least && number <= most) return number;
  return BadArgument(Quote(text) + " is not a whole number from " + std::to_string(least) + " to " +
                     std::to_string(most));
}

Result<bool> ParseBoolean(std::string_view text) { return Choose(text, kBooleans); }

const char* NameOf(Topology topology) { return NameIn(kTopologies, topology); }
const char* NameOf(KernelPolicy policy) { return NameIn(kKernelPolicies, policy); }

}  // namespace internal

// A line's number must end with the pattern's, or sum.cu:1 would hide sum.cu:12.
bool Suppression::Matches(const std::string& text) const {
  const std::vector<std::string> parts = internal::Split(pattern, '*');
  std::size_t end = 0;
  for (const std::string& part : parts) {
    const bool ends_in_number = &part == &parts.back() && !part.empty() &&
                                std::isdigit(static_cast<unsigned char>(part.back())) != 0;
    std::size_t start = text.find(part, end);
    while (ends_in_number && start != std::string::npos &&
           std::isdigit(static_cast<unsigned char>(text[start + part.size()])) != 0)
      start = text.find(part, start + 1);
    if (start == std::string::npos) return false;
    end = start + part.size();
  }
  return true;
}

Result<> MachineDescription::Set(std::string_view key, std::string_view value) {
  std::vector<std::string> keys;
  for (const auto& [name, set] : internal::kSettings) {
    if (internal::FoldKey(key) == name) return set(*this, value);
    keys.emplace_back(name);
  }
  return BadArgument("unknown key " + internal::Quote(key) + ". The keys are " +
                     internal::Join(keys) + ", format and [gpu.NAME]");
}

}  // namespace cuseam
