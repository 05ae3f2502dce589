// The "fail" setting: rules, and the faults of a machine that have names.

#include <algorithm>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/profiles/settings.h"

namespace cuseam {
namespace internal {
namespace {

constexpr std::string_view kGpuLost = "gpu-lost";
constexpr int kNvmlVersionMismatch = 18;  // NVML_ERROR_LIB_RM_VERSION_MISMATCH

constexpr std::pair<std::string_view, void (*)(MachineDescription&)> kNamedFaults[] = {
    {"fabric-manager-down",
     [](MachineDescription& it) { it.init_error = CUDA_ERROR_SYSTEM_NOT_READY; }},
    {"driver-mismatch",
     [](MachineDescription& it) {
       it.init_error = CUDA_ERROR_SYSTEM_DRIVER_MISMATCH;
       it.nvml_init_error = kNvmlVersionMismatch;
     }},
    {"no-imex-channel", [](MachineDescription& it) { it.imex_channel = false; }},
    {"multicast-slots-used-up", [](MachineDescription& it) { it.multicast_slots = 0; }},
};

// What follows the name is spelled as in a rule.
Result<> LoseGpu(MachineDescription& machine, std::string_view rest) {
  CUSEAM_ASSIGN_OR_RETURN(const FaultRule rule,
                          FaultRule::Parse("cuInit=UNKNOWN" + std::string(rest)));
  const LostGpu lost{rule.device.value_or(0), rule.occurrence};
  if (rule.rank || std::cmp_greater_equal(lost.gpu, kMaxGpus)) {
    return BadArgument(
        "gpu-lost takes a call and one of the machine's GPUs, as in gpu-lost@20,device=1");
  }
  std::erase_if(machine.lost_gpus, [&](const LostGpu& other) { return other.gpu == lost.gpu; });
  machine.lost_gpus.push_back(lost);
  return {};
}

}  // namespace

Result<> AddFault(MachineDescription& machine, std::string_view text) {
  std::string folded = Fold(text);
  const std::size_t name_size = std::min(folded.find_first_of("@,="), folded.size());
  std::replace(folded.begin(), folded.begin() + name_size, '_', '-');
  const std::string name = folded.substr(0, name_size);
  if (name == kGpuLost) return LoseGpu(machine, folded.substr(name_size));

  std::vector<std::string_view> names = {kGpuLost};
  for (const auto& [known, apply] : kNamedFaults) {
    names.push_back(known);
    if (folded != known) continue;
    apply(machine);
    return {};
  }
  if (!name.starts_with("cu") && !name.starts_with("nvml") && !name.starts_with("nccl") &&
      folded[name_size] != '=') {
    return BadArgument("unknown fault " + Quote(text) + SuggestNearest(name, names) +
                       ". The named faults are " + Join({names.begin(), names.end()}) +
                       ", and a rule is written cuMemCreate=OUT_OF_MEMORY@3");
  }

  CUSEAM_ASSIGN_OR_RETURN(const FaultRule rule, FaultRule::Parse(text));
  if (machine.faults.size() == kMaxFaultRules) {
    return BadArgument("a machine has at most " + std::to_string(kMaxFaultRules) + " fault rules");
  }
  machine.faults.push_back(rule);
  return {};
}

}  // namespace internal

std::string LostGpu::ToString() const {
  return std::string(internal::kGpuLost) + "@" + std::to_string(call) +
         ",device=" + std::to_string(gpu);
}

}  // namespace cuseam
