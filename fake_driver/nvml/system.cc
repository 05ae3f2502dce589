// The driver's versions, and what the system as a whole has.

#include <algorithm>
#include <array>
#include <fstream>
#include <string>

#include "cuseam/fake_driver/nvml/board.h"
#include "cuseam/fake_driver/nvml/layouts.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

// A driver's branch does not follow from its version. Only 13.0's was read.
std::string BranchOf(const Release& release) {
  return release.version == 13000 ? "r582_73" : "r" + std::to_string(release.branch()) + "_00";
}

}  // namespace

void SystemGetDriverVersion(Session& session, char* version, unsigned length) {
  session.RequireInitialized();
  WriteText(version, length, session.machine().release.driver);
}

void SystemGetDriverBranch(Session& session, void* branch, unsigned length) {
  session.RequireInitialized();
  WriteText(Versioned<layout::Text<80>>(branch).text, length, BranchOf(session.machine().release));
}

void SystemGetNVMLVersion(Session& session, char* version, unsigned length) {
  const Release release = session.release();
  WriteText(version, length, std::to_string(release.version / 1000) + "." + release.driver);
}

void SystemGetCudaDriverVersion(Session& session, int* version) {
  session.RequireInitialized();
  Write(version, session.machine().release.version);
}

void SystemGetCudaDriverVersionV1(Session& session, int* version) {
  SystemGetCudaDriverVersion(session, version);
}

// The first word of the command line, cut to fit.
void SystemGetProcessName(Session& session, unsigned process, char* name, unsigned length) {
  session.RequireInitialized();
  Require(name != nullptr && length > 0, "the buffer is null or empty");
  std::ifstream command_line("/proc/" + std::to_string(process) + "/cmdline");
  Require(command_line.is_open(), NVML_ERROR_NOT_FOUND, "there is no such process");
  std::string program;
  std::getline(command_line, program, '\0');
  WriteText(name, length, program.substr(0, length - 1));
}

// Confidential computing is off, which is all zeros.
void SystemGetConfComputeState(Session& session, nvmlConfComputeSystemState_t* state) {
  session.RequireInitialized();
  WriteAs(state, std::array<unsigned, 3>{});
}

void SystemGetConfComputeSettings(Session& session, nvmlSystemConfComputeSettings_t* settings) {
  session.RequireInitialized();
  WriteVersioned(settings, layout::ConfidentialSettings{});
}

void SystemGetConfComputeGpusReadyState(Session& session, unsigned* is_ready) {
  session.RequireInitialized();
  Write(is_ready, false);
}

// The CPU cannot, and datacentre GPUs can from Hopper on.
void SystemGetConfComputeCapabilities(Session& session, void* capabilities) {
  session.RequireInitialized();
  const bool gpus_can = std::ranges::all_of(session.machine().gpus, [](const GpuModel& gpu) {
    return gpu.compute_capability() >= 90 && !board::IsGeForce(gpu);
  });
  WriteAs(capabilities, std::array<unsigned, 2>{false, gpus_can});
}

void SystemGetConfComputeKeyRotationThresholdInfo(Session& session, void* threshold) {
  constexpr std::uint64_t kDefaultAttackerAdvantage = 60;
  session.RequireInitialized();
  Versioned<layout::WideNumber>(threshold).value = kDefaultAttackerAdvantage;
}

void SystemGetNvlinkBwMode(Session& session, unsigned* mode) {
  constexpr unsigned kFullBandwidth = 0;
  session.RequireInitialized();
  Write(mode, kFullBandwidth);
}

void GetVgpuDriverCapabilities(Session& session, unsigned /*capability*/, unsigned* has) {
  session.RequireInitialized();
  RequireOutput(has);
  throw Failure{NVML_ERROR_NOT_SUPPORTED, "the driver is not a vGPU manager"};
}

// There is no S-class unit, no interface card for one, and no GPU that the driver was told to skip.
void UnitGetCount(Session& session, unsigned* count) {
  session.RequireInitialized();
  Write(count, 0);
}

void UnitGetHandleByIndex(Session& session, unsigned /*index*/, nvmlUnit_t* /*unit*/) {
  session.RequireInitialized();
  throw Failure{NVML_ERROR_INVALID_ARGUMENT, "the machine has no unit"};
}

void SystemGetHicVersion(Session& session, unsigned* count, nvmlHwbcEntry_t* cards) {
  session.RequireInitialized();
  WriteList(count, cards, {});
}

void GetExcludedDeviceCount(Session& session, unsigned* count) {
  session.RequireInitialized();
  Write(count, 0);
}

void GetExcludedDeviceInfoByIndex(Session& session, unsigned /*index*/,
                                  nvmlExcludedDeviceInfo_t* /*info*/) {
  session.RequireInitialized();
  throw Failure{NVML_ERROR_INVALID_ARGUMENT, "the machine has no excluded GPU"};
}

}  // namespace cuseam::nvml
