// Who uses a GPU. Every user computes: none draws, and there is no MPS server.

#include <limits>
#include <vector>

#include "cuseam/fake_driver/nvml/layouts.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

constexpr unsigned kNotInAnInstance = std::numeric_limits<unsigned>::max();

template <class Info>
void ListProcesses(Session& session, nvmlDevice_t device, unsigned* count, Info* processes) {
  const int gpu = session.IndexOf(device);
  std::vector<Info> users;
  for (const auto& [process, used] : session.accounts->ProcessesOn(gpu)) {
    [[maybe_unused]] Info& info = users.emplace_back(Info{static_cast<unsigned>(process), used});
    if constexpr (requires { info.gpuInstanceId; }) {
      info.gpuInstanceId = info.computeInstanceId = kNotInAnInstance;
    } else if constexpr (requires { info.gpu_instance; }) {
      info.gpu_instance = info.compute_instance = kNotInAnInstance;
    }
  }
  WriteList(count, processes, users);
}

void ListNobody(Session& session, nvmlDevice_t device, unsigned* count) {
  session.IndexOf(device);
  Write(count, 0);
}

// Only a process that kept the GPU busy has samples, and the GPU is never busy. A caller with too
// little room is told the length of the history.
[[noreturn]] void FindNoSamples(unsigned* count, const void* samples) {
  constexpr unsigned kHistoryLength = 72;
  RequireOutput(count);
  Require(samples == nullptr || *count < kHistoryLength, NVML_ERROR_NOT_FOUND, nullptr);
  *count = kHistoryLength;
  throw Failure{NVML_ERROR_INSUFFICIENT_SIZE, nullptr};
}

}  // namespace

void DeviceGetComputeRunningProcesses(Session& session, nvmlDevice_t device, unsigned* count,
                                      nvmlProcessInfo_t* processes) {
  ListProcesses(session, device, count, processes);
}

void DeviceGetComputeRunningProcessesV1(Session& session, nvmlDevice_t device, unsigned* count,
                                        nvmlProcessInfo_v1_t* processes) {
  ListProcesses(session, device, count, processes);
}

void DeviceGetComputeRunningProcessesV2(Session& session, nvmlDevice_t device, unsigned* count,
                                        nvmlProcessInfo_t* processes) {
  ListProcesses(session, device, count, processes);
}

#define CUSEAM_NOBODY(function, Info)                                            \
  void function(Session& session, nvmlDevice_t device, unsigned* count, Info*) { \
    ListNobody(session, device, count);                                          \
  }
CUSEAM_NOBODY(DeviceGetGraphicsRunningProcesses, nvmlProcessInfo_v1_t)
CUSEAM_NOBODY(DeviceGetGraphicsRunningProcessesV2, void)
CUSEAM_NOBODY(DeviceGetGraphicsRunningProcessesV3, nvmlProcessInfo_t)
CUSEAM_NOBODY(DeviceGetMPSComputeRunningProcesses, nvmlProcessInfo_v1_t)
CUSEAM_NOBODY(DeviceGetMPSComputeRunningProcessesV2, void)
CUSEAM_NOBODY(DeviceGetMPSComputeRunningProcessesV3, nvmlProcessInfo_t)
#undef CUSEAM_NOBODY

void DeviceGetRunningProcessDetailList(Session& session, nvmlDevice_t device, void* list) {
  session.IndexOf(device);
  auto& details = Versioned<layout::ProcessDetails>(list);
  RequireBelow(details.kind, layout::ProcessDetails::kKinds, "the kind of process is unknown");
  if (details.kind != layout::ProcessDetails::kCompute) return Write(&details.count, 0);
  ListProcesses(session, device, &details.count, details.processes);
}

void DeviceGetProcessUtilization(Session& session, nvmlDevice_t device,
                                 nvmlProcessUtilizationSample_t* samples, unsigned* count,
                                 std::uint64_t /*since*/) {
  session.IndexOf(device);
  FindNoSamples(count, samples);
}

void DeviceGetProcessesUtilizationInfo(Session& session, nvmlDevice_t device, void* list) {
  session.IndexOf(device);
  auto& history = Versioned<layout::ProcessSamples>(list);
  FindNoSamples(&history.count, history.samples);
}

// Accounting is off. The real library wants an array even so.
void DeviceGetAccountingPids(Session& session, nvmlDevice_t device, unsigned* count,
                             unsigned* processes) {
  ListNobody(session, device, count);
  Require(processes != nullptr, NVML_ERROR_INSUFFICIENT_SIZE, nullptr);
}

}  // namespace cuseam::nvml
