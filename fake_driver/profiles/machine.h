// A description of a machine: its driver, its GPUs and what is wrong with it.
#ifndef CUSEAM_FAKE_DRIVER_PROFILES_MACHINE_H_
#define CUSEAM_FAKE_DRIVER_PROFILES_MACHINE_H_

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cuseam/driver/fault_rule.h"
#include "cuseam/driver/result.h"
#include "cuseam/fake_driver/profiles/gpus.h"
#include "cuseam/fake_driver/profiles/releases.h"

namespace cuseam {

inline constexpr std::size_t kMaxGpus = 72;
inline constexpr std::size_t kMaxFaultRules = 64;

// What a program finds when it loads libcuda.so.1.
enum class Installation { kDriver, kStub, kAbsent };

enum class Topology {
  kAutomatic,  // NVSwitch for several GPUs of one kind that has NVLink, and otherwise PCIe.
  kPcie,
  kNvSwitch,
  kFabric,  // NVSwitch as part of a multi-node NVLink domain.
};

// What a kernel with no stand-in does.
enum class KernelPolicy {
  kFail,
  kSkip,
  kRun,  // From its PTX. One that cannot run so fails.
  kRunOrSkip,
};

// When queued work runs. docs/harness.md describes each.
enum class ScheduleKind { kEager, kLazy, kRandom };

// A GPU that fails for good.
struct LostGpu {
  int gpu = 0;             // Its place in the machine's list.
  std::uint64_t call = 1;  // Among those that any process makes while its context is current.

  std::string ToString() const;  // "gpu-lost@20,device=1"
};

// Findings of one check that are not wanted: "races:MyKernel*".
struct Suppression {
  // Whether the pattern, in which * is any text, is in the name of a kernel or call, or in a line.
  bool Matches(const std::string& text) const;

  std::string ToString() const { return check + ":" + pattern; }

  std::string check;
  std::string pattern;
};

// The default is the newest driver with one H100. docs/machine-files.md describes each setting.
struct MachineDescription {
  Installation installation = Installation::kDriver;
  Release release = Releases().back();
  std::vector<GpuModel> gpus = {BuiltInGpus().front()};
  std::vector<GpuModel> custom_gpus;  // Kinds that the "gpus" setting may name.
  Topology topology = Topology::kAutomatic;
  std::optional<bool> imex_channel;  // By default, only a fabric has one.
  int multicast_slots = 128;
  std::set<std::string, std::less<>> hidden;  // Lookup names that the driver lacks.
  CUresult init_error = CUDA_SUCCESS;
  bool has_nvml = true;
  std::optional<Release> nvml;     // By default, the driver's release.
  std::optional<Release> runtime;  // By default, that of the libcudart that a program would load.
  KernelPolicy kernels = KernelPolicy::kRun;
  std::vector<std::string> stand_ins;  // Paths of plug-in libraries.
  std::vector<FaultRule> faults;
  std::vector<LostGpu> lost_gpus;
  ScheduleKind schedule = ScheduleKind::kEager;
  std::uint32_t seed = 0;  // Of the random schedule.
  double flush_after_seconds = 0.1;
  double hang_after_seconds = 120;
  std::optional<double> timeout_seconds;  // For cuseam's commands. The fake ignores it.
  std::optional<bool> peer_access;        // By default, as each kind of GPU has it.
  int nvml_init_error = 0;                // An nvmlReturn_t.
  std::optional<bool> nvidia_smi;         // By default, it comes with NVML.
  bool unversioned_libraries = true;      // Whether there is a libcuda.so beside libcuda.so.1.
  bool checks_races = false;
  bool checks_uninitialized = false;
  std::vector<Suppression> suppressions;

  // Changes one setting, as a machine file or an option names it: Set("gpus", "8xH100").
  // "hide", "stand_ins", "fail", "check" and "suppress" add to their lists. On failure nothing
  // changes.
  Result<> Set(std::string_view key, std::string_view value);

  // Never kAutomatic.
  Topology EffectiveTopology() const;
  bool HasImexChannel() const;
  bool HasPeerAccess(const GpuModel& gpu) const { return peer_access.value_or(gpu.peer_access); }

  // Which of its GPUs its driver ignores, and why: "the B200 needs driver 12.8 (r570) or later".
  // Empty if there is none.
  std::string WhyGpusAreIgnored() const;

  bool RunsPtx() const {
    return kernels == KernelPolicy::kRun || kernels == KernelPolicy::kRunOrSkip;
  }

  // It comes with the driver, unless a release is asked for.
  bool HasNvml() const { return has_nvml && (installation != Installation::kAbsent || nvml); }
  bool HasNvidiaSmi() const { return nvidia_smi.value_or(HasNvml()); }
};

// DescribeMachine("12.2", "8xH100")
Result<MachineDescription> DescribeMachine(std::string_view driver,
                                           std::string_view gpus = "1xH100");

// The values of the "driver", "gpus" and "schedule" settings.
std::string FormatDriver(const MachineDescription& machine);
std::string FormatGpus(const MachineDescription& machine);
std::string FormatSchedule(const MachineDescription& machine);

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_PROFILES_MACHINE_H_
