#include "cuseam/fake_driver/profiles/machine.h"

#include <algorithm>

#include "cuseam/driver/text.h"
#include "cuseam/driver/version.h"

namespace cuseam {
namespace {

// "12.8 (r570)"
std::string WithBranch(int version) {
  const std::optional<int> branch = DriverBranch(version);
  return FormatVersion(version) + (branch ? " (r" + std::to_string(*branch) + ")" : "");
}

}  // namespace

Topology MachineDescription::EffectiveTopology() const {
  if (topology != Topology::kAutomatic) return topology;
  const auto on_switch = [&](const GpuModel& gpu) {
    return gpu.nvlinks > 0 && HasPeerAccess(gpu) && gpu.key == gpus.front().key;
  };
  return gpus.size() > 1 && std::ranges::all_of(gpus, on_switch) ? Topology::kNvSwitch
                                                                 : Topology::kPcie;
}

bool MachineDescription::HasImexChannel() const {
  return imex_channel.value_or(topology == Topology::kFabric);
}

std::string MachineDescription::WhyGpusAreIgnored() const {
  std::vector<std::string> reasons;
  for (const GpuModel& gpu : gpus) {
    if (installation != Installation::kDriver || gpu.IsDrivenBy(release.version)) continue;
    std::string reason = "the " + gpu.key + " needs driver ";
    reason += release.version < gpu.FirstDriver()
                  ? WithBranch(gpu.FirstDriver()) + " or later"
                  : WithBranch(gpu.LastDriver().value_or(0)) + " or earlier";
    if (std::ranges::count(reasons, reason) == 0) reasons.push_back(std::move(reason));
  }
  return internal::Join(reasons, "; ");
}

Result<MachineDescription> DescribeMachine(std::string_view driver, std::string_view gpus) {
  MachineDescription machine;
  CUSEAM_RETURN_IF_ERROR(machine.Set("driver", driver));
  CUSEAM_RETURN_IF_ERROR(machine.Set("gpus", gpus));
  return machine;
}

std::string FormatDriver(const MachineDescription& machine) {
  if (machine.installation == Installation::kStub) return "stub";
  if (machine.installation == Installation::kAbsent) return "absent";
  return machine.release.name();
}

std::string FormatGpus(const MachineDescription& machine) {
  std::string text;
  for (auto first = machine.gpus.begin(); first != machine.gpus.end();) {
    const auto last = std::find_if(first, machine.gpus.end(),
                                   [&](const GpuModel& gpu) { return gpu.key != first->key; });
    text += (text.empty() ? "" : ",") + std::to_string(last - first) + "x" + first->key;
    first = last;
  }
  return text.empty() ? "0" : text;
}

std::string FormatSchedule(const MachineDescription& machine) {
  if (machine.schedule == ScheduleKind::kRandom) return "random:" + std::to_string(machine.seed);
  return machine.schedule == ScheduleKind::kLazy ? "lazy" : "eager";
}

}  // namespace cuseam
