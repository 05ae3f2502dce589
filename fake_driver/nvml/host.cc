// Where the GPUs are in the host. It is one NUMA node with all of this machine's CPUs, as libcuda
// says too, and each GPU has a host bridge of its own.

#include <unistd.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

constexpr unsigned kCommonAncestor = NVML_TOPOLOGY_NODE;

unsigned CpuCount() { return static_cast<unsigned>(sysconf(_SC_NPROCESSORS_ONLN)); }

// Sets the lowest `bits`, as far as they fit.
void WriteMask(unsigned words, unsigned long* mask, unsigned scope, unsigned bits) {
  constexpr unsigned kWordBits = std::numeric_limits<unsigned long>::digits;
  Require(mask != nullptr && words > 0, "the mask is null or empty");
  Require(scope <= NVML_AFFINITY_SCOPE_SOCKET, "the scope is unknown");
  std::fill_n(mask, words, 0);
  for (unsigned bit = 0; bit < bits && bit / kWordBits < words; ++bit) {
    mask[bit / kWordBits] |= 1UL << bit % kWordBits;
  }
}

// A caller either asks how many there are, or has an array for them. Gives how many it got.
template <class Matches>
unsigned ListGpus(Session& session, unsigned* count, nvmlDevice_t* devices, Matches matches) {
  RequireOutput(count);
  Require((*count == 0) == (devices == nullptr), "only one of the count and the array is empty");
  std::vector<nvmlDevice_t> found;
  for (const int gpu : session.gpus) {
    if (matches(gpu) && !session.live_machine->HasLost(gpu)) found.push_back(session.HandleOf(gpu));
  }
  if (devices == nullptr) return *count = found.size();
  found.resize(std::min<std::size_t>(found.size(), *count));
  std::ranges::copy(found, devices);
  return found.size();
}

}  // namespace

void DeviceGetCpuAffinityWithinScope(Session& session, nvmlDevice_t device, unsigned words,
                                     unsigned long* mask, unsigned scope) {
  session.IndexOf(device);
  WriteMask(words, mask, scope, CpuCount());
}

void DeviceGetCpuAffinity(Session& session, nvmlDevice_t device, unsigned words,
                          unsigned long* mask) {
  DeviceGetCpuAffinityWithinScope(session, device, words, mask, NVML_AFFINITY_SCOPE_NODE);
}

void DeviceGetMemoryAffinity(Session& session, nvmlDevice_t device, unsigned words,
                             unsigned long* mask, unsigned scope) {
  session.IndexOf(device);
  WriteMask(words, mask, scope, 1);
}

void DeviceGetTopologyCommonAncestor(Session& session, nvmlDevice_t device, nvmlDevice_t other,
                                     unsigned* level) {
  const bool differ = session.IndexOf(device) != session.IndexOf(other);
  RequireOutput(level);
  Require(differ, NVML_ERROR_NOT_SUPPORTED, "the two GPUs are the same");
  *level = kCommonAncestor;
}

void DeviceGetTopologyNearestGpus(Session& session, nvmlDevice_t device, unsigned level,
                                  unsigned* count, nvmlDevice_t* devices) {
  const int own = session.IndexOf(device);
  Write(count, ListGpus(session, count, devices,
                        [&](int gpu) { return gpu != own && level >= kCommonAncestor; }));
}

// With an array, the count is left as it was.
void SystemGetTopologyGpuSet(Session& session, unsigned cpu, unsigned* count,
                             nvmlDevice_t* devices) {
  session.RequireInitialized();
  ListGpus(session, count, devices, [is_ours = cpu < CpuCount()](int) { return is_ours; });
}

}  // namespace cuseam::nvml
