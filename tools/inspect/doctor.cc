#include "cuseam/tools/inspect/doctor.h"

#include <algorithm>
#include <vector>

#include "cuseam/driver/check.h"
#include "cuseam/driver/real_driver.h"
#include "cuseam/driver/text.h"
#include "cuseam/driver/version.h"
#include "cuseam/tools/inspect/trials.h"

namespace cuseam::inspect {
namespace {

using Trial = Result<> (*)(IDriver&, CUdevice);

constexpr std::pair<const char*, Trial> kFeatures[] = {{"virtual memory", TryVirtualMemory},
                                                       {"fabric handles", TryFabricHandles},
                                                       {"multicast", TryMulticast},
                                                       {"green contexts", TryGreenContexts},
                                                       {"workqueues", TryWorkqueues}};

Result<std::string> Describe(IDriver& driver, CUdevice device) {
  char name[256] = "";
  std::size_t memory = 0;
  int major = 0;
  int minor = 0;
  int sms = 0;
  CUSEAM_CALL_OR_RETURN(driver, DeviceGetName, name, sizeof name, device);
  CUSEAM_CALL_OR_RETURN(driver, DeviceTotalMem, &memory, device);
  CUSEAM_CALL_OR_RETURN(driver, DeviceComputeCapability, &major, &minor, device);
  CUSEAM_CALL_OR_RETURN(driver, DeviceGetAttribute, &sms, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                        device);
  return name + (", sm_" + std::to_string(10 * major + minor)) + ", " + std::to_string(sms) +
         " SMs, " + std::to_string(memory >> 20) + " MiB";
}

std::string Verdict(const Result<>& trial) {
  if (trial) return "works";
  return "no: " + trial.error().message +
         (trial.error().kind == ErrorKind::kDriverTooOld ? ". Upgrade the driver" : "");
}

// One line, unless the GPUs differ.
void PrintFeature(std::ostream& out, const char* feature,
                  const std::vector<std::string>& verdicts) {
  for (auto verdict = verdicts.begin(); verdict != verdicts.end(); ++verdict) {
    if (std::find(verdicts.begin(), verdict, *verdict) != verdict) continue;
    std::vector<std::string> gpus;
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      if (verdicts[i] == *verdict) gpus.push_back(std::to_string(i));
    }
    out << feature << (gpus.size() < verdicts.size() ? " on GPU " + internal::Join(gpus) : "")
        << ": " << *verdict << "\n";
  }
}

Result<> Examine(std::ostream& out) {
  CUSEAM_ASSIGN_OR_RETURN(const auto driver, RealDriver::Open());
  const std::optional<int> branch = DriverBranch(driver->Version());
  out << "library: " << driver->Origin() << "\ndriver: " << FormatVersion(driver->Version())
      << (branch ? " (" + std::to_string(*branch) + ")" : "") << "\n";

  int gpus = 0;
  CUSEAM_RETURN_IF_ERROR(Initialize(*driver));
  CUSEAM_CALL_OR_RETURN(*driver, DeviceGetCount, &gpus);
  for (CUdevice device = 0; device < gpus; ++device) {
    const Result<std::string> description = Describe(*driver, device);
    out << "GPU " << device << ": " << (description ? *description : description.error().message)
        << "\n";
  }
  for (const auto& [feature, trial] : kFeatures) {
    std::vector<std::string> verdicts(gpus);
    for (CUdevice device = 0; device < gpus; ++device)
      verdicts[device] = Verdict(trial(*driver, device));
    PrintFeature(out, feature, verdicts);
  }
  return {};
}

}  // namespace

bool Doctor(std::ostream& out) {
  const Result<> examined = Examine(out);
  if (!examined) out << "CUDA cannot be used: " << examined.error() << "\n";
  return examined.has_value();
}

}  // namespace cuseam::inspect
