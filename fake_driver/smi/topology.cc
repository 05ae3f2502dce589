// nvidia-smi topo -m.

#include <algorithm>
#include <array>
#include <limits>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/smi/dates.h"
#include "cuseam/fake_driver/smi/outputs.h"

namespace cuseam::smi {
namespace {

constexpr char kLegend[] = R"(
Legend:

  X    = Self
  SYS  = Through PCIe, and from one NUMA node to another
  NODE = Through PCIe, and from one host bridge to another in one NUMA node
  PHB  = Through PCIe and one host bridge
  PXB  = Through several PCIe bridges, and no host bridge
  PIX  = Through at most one PCIe bridge
  NV#  = Through # NVLinks
)";

unsigned LinksToSwitches(nvmlDevice_t gpu) {
  constexpr unsigned kMostLinks = 18;
  unsigned count = 0;
  for (unsigned link = 0; link < kMostLinks; ++link) {
    nvmlIntNvLinkDeviceType_t remote{};
    if (CUSEAM_NVML(nvmlDeviceGetNvLinkRemoteDeviceType).Try(gpu, link, &remote) != NVML_SUCCESS)
      break;
    count += remote == NVML_NVLINK_DEVICE_TYPE_SWITCH ? 1 : 0;
  }
  return count;
}

std::string PathThroughPci(nvmlDevice_t gpu, nvmlDevice_t other) {
  const auto level =
      Ask<nvmlGpuTopologyLevel_t>(CUSEAM_NVML(nvmlDeviceGetTopologyCommonAncestor), gpu, other);
  if (level <= NVML_TOPOLOGY_MULTIPLE) return level == NVML_TOPOLOGY_MULTIPLE ? "PXB" : "PIX";
  return level == NVML_TOPOLOGY_HOSTBRIDGE ? "PHB" : level == NVML_TOPOLOGY_NODE ? "NODE" : "SYS";
}

using Mask = std::array<unsigned long, 64>;

// "0-15,32-47"
std::string RangesOf(const Mask& mask) {
  constexpr std::size_t kWordBits = std::numeric_limits<Mask::value_type>::digits;
  const std::size_t end = mask.size() * kWordBits;
  const auto has = [&](std::size_t bit) {
    return bit < end && (mask[bit / kWordBits] >> bit % kWordBits & 1) != 0;
  };
  std::vector<std::string> ranges;
  for (std::size_t bit = 0; bit < end; ++bit) {
    if (!has(bit)) continue;
    const std::size_t first = bit;
    while (has(bit + 1)) ++bit;
    ranges.push_back(std::to_string(first) + (bit > first ? "-" + std::to_string(bit) : ""));
  }
  return internal::Join(ranges, ",");
}

std::string Affinities(nvmlDevice_t gpu) {
  Mask cpus{};
  Mask nodes{};
  CUSEAM_NVML(nvmlDeviceGetCpuAffinity)(gpu, cpus.size(), cpus.data());
  CUSEAM_NVML(nvmlDeviceGetMemoryAffinity)(gpu, nodes.size(), nodes.data(),
                                           NVML_AFFINITY_SCOPE_NODE);
  return RangesOf(cpus) + "\t" + RangesOf(nodes);
}

}  // namespace

// The heading is underlined even when it goes to no terminal.
std::string FormatTopology(const Gpus& gpus) {
  const bool has_numa_id = OwnBranch() >= branch::kGpuNumaColumn;
  std::string text = "\t\033[4m";
  std::vector<unsigned> links;
  for (nvmlDevice_t gpu : gpus) {
    text += "GPU" + ReadField(gpu, "index") + "\t";
    links.push_back(LinksToSwitches(gpu));
  }
  text += std::string("CPU Affinity\tNUMA Affinity") + (has_numa_id ? "\tGPU NUMA ID" : "") +
          "\033[0m\n";
  for (std::size_t row = 0; row < gpus.size(); ++row) {
    text += "GPU" + ReadField(gpus[row], "index") + "\t";
    for (std::size_t column = 0; column < gpus.size(); ++column) {
      const unsigned shared = std::min(links[row], links[column]);
      text += row == column ? " X "
              : shared > 0  ? "NV" + std::to_string(shared)
                            : PathThroughPci(gpus[row], gpus[column]);
      text += "\t";
    }
    text += Affinities(gpus[row]) + (has_numa_id ? "\t\tN/A\n" : "\n");
  }
  return text + kLegend;
}

}  // namespace cuseam::smi
