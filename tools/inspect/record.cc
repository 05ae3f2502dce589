#include "cuseam/tools/inspect/record.h"

#include <dlfcn.h>

#include <algorithm>
#include <utility>

#include "cuseam/driver/check.h"
#include "cuseam/driver/real_driver.h"
#include "cuseam/driver/real_nvml.h"
#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/profiles/machine_file.h"
#include "cuseam/tools/inspect/trials.h"

namespace cuseam::inspect {
namespace {

// The fake derives these from a GPU's slot and from the topology.
bool IsOfTheMachine(int attribute) {
  return attribute == CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID ||
         attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID ||
         attribute == CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID ||
         attribute == CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID ||
         attribute == CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED;
}

std::optional<int> Attribute(IDriver& driver, CUdevice device, int attribute) {
  int value = 0;
  const CUresult result =
      driver.DeviceGetAttribute(&value, static_cast<CUdevice_attribute>(attribute), device);
  return result == CUDA_SUCCESS ? std::optional(value) : std::nullopt;
}

// The built-in one of that name, or else the nearest in architecture, with whatever differs.
Result<GpuModel> RecordGpu(IDriver& driver, CUdevice device, const Release& release) {
  char name[96] = "";
  int major = 0;
  int minor = 0;
  CUSEAM_CALL_OR_RETURN(driver, DeviceGetName, name, sizeof name, device);
  CUSEAM_CALL_OR_RETURN(driver, DeviceComputeCapability, &major, &minor, device);
  GpuModel gpu = std::ranges::min(BuiltInGpus(), {}, [&](const GpuModel& known) {
    return std::pair(known.name != name, std::abs(known.compute_capability() - 10 * major - minor));
  });
  gpu.name = name;
  CUSEAM_CALL_OR_RETURN(driver, DeviceTotalMem, &gpu.memory, device);
  for (const internal::DeviceAttribute& known : internal::DeviceAttributes()) {
    const std::optional<int> value = Attribute(driver, device, known.id);
    if (!value || *value < -1 || *value == gpu.Attribute(known.id) || IsOfTheMachine(known.id))
      continue;
    gpu.attributes[known.id] = *value;
    if (known.id == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
      gpu.SetSmCount(*value + *value % 2);  // The fake's come in pairs.
  }
  // Whatever the tables say, this driver drives it.
  if (release.version < gpu.FirstDriver()) gpu.first_driver = release.version;
  if (!gpu.IsDrivenBy(release.version)) gpu.last_driver = release.version;
  return gpu;
}

// One that is not built in gets a key, which those that are alike share.
void AddGpu(MachineDescription& machine, GpuModel gpu) {
  if (std::ranges::count(BuiltInGpus(), gpu) == 0) {
    const auto is_alike = [&](const GpuModel& known) {
      gpu.key = known.key;
      return gpu == known;
    };
    if (std::ranges::none_of(machine.custom_gpus, is_alike)) {
      gpu.key = "recorded-" + std::to_string(machine.custom_gpus.size());
      machine.custom_gpus.push_back(gpu);
    }
  }
  machine.gpus.push_back(std::move(gpu));
}

// It shows only between two GPUs of one architecture.
Result<> RecordPeerAccess(IDriver& driver, MachineDescription& machine) {
  for (CUdevice peer = 1; std::cmp_less(peer, machine.gpus.size()); ++peer) {
    const GpuModel& first = machine.gpus.front();
    if (machine.gpus[peer].compute_capability() != first.compute_capability()) continue;
    int can_access = 0;
    CUSEAM_CALL_OR_RETURN(driver, DeviceCanAccessPeer, &can_access, 0, peer);
    if ((can_access != 0) != (first.peer_access && machine.gpus[peer].peer_access))
      machine.peer_access = can_access != 0;
    break;
  }
  return {};
}

Result<> RecordGpus(IDriver& driver, MachineDescription& machine) {
  int gpus = 0;
  CUSEAM_CALL_OR_RETURN(driver, DeviceGetCount, &gpus);
  for (CUdevice device = 0; device < gpus; ++device) {
    CUSEAM_ASSIGN_OR_RETURN(GpuModel gpu, RecordGpu(driver, device, machine.release));
    AddGpu(machine, std::move(gpu));
  }
  CUSEAM_RETURN_IF_ERROR(RecordPeerAccess(driver, machine));
  const bool is_on_a_switch =
      Attribute(driver, 0, CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED).value_or(0) != 0;
  const bool would_have_multicast =
      driver.Version() >= 12010 && machine.gpus.front().compute_capability() >= 90;
  machine.imex_channel = TryFabricHandles(driver, 0).has_value();
  machine.topology = is_on_a_switch
                         ? (*machine.imex_channel ? Topology::kFabric : Topology::kNvSwitch)
                     : would_have_multicast ? Topology::kPcie
                                            : Topology::kAutomatic;

  // A step of multicast that fails here is to fail there.
  const Result<> multicast = TryMulticast(driver, 0);
  if (is_on_a_switch && !multicast && multicast.error().entry_point.starts_with("cuMulticast")) {
    return machine.Set(
        "fail", multicast.error().entry_point + "=" + std::to_string(multicast.error().code));
  }
  return {};
}

// Gives a comment, if the fake cannot be this very release.
std::string RecordRelease(const IDriver& driver, MachineDescription& machine) {
  machine.release = Releases().front();
  for (const Release& release : Releases()) {
    if (release.version <= driver.Version()) machine.release = release;
  }
  for (std::size_t i = 0; i < kEntryPointCount; ++i) {
    const auto entry = static_cast<EntryPoint>(i);
    if (FirstDriverWith(entry) <= machine.release.version && !driver.Supports(entry))
      machine.hidden.emplace(InfoOf(entry).name);
  }
  if (machine.release.version == driver.Version()) return "";
  return "# The driver is " + FormatVersion(driver.Version()) +
         ", and the nearest release stands in for it.\n";
}

void RecordNvml(MachineDescription& machine) {
  RealNvml nvml;
  char version[NVML_SYSTEM_NVML_VERSION_BUFFER_SIZE] = "";  // "13.580.178.04"
  machine.has_nvml = nvml.Supports(NvmlEntryPoint::kInit).has_value();
  const nvmlReturn_t started = nvml.Init();
  if (started == NVML_SUCCESS) nvml.Shutdown();
  if (machine.has_nvml && machine.installation == Installation::kDriver)
    machine.nvml_init_error = started;
  if (nvml.SystemGetNVMLVersion(version, sizeof version) != NVML_SUCCESS) return;
  const std::string_view text = version;
  const Result<Release> release = ParseRelease(text.substr(text.find('.') + 1));
  if (release && (*release != machine.release || machine.installation == Installation::kAbsent))
    machine.nvml = *release;
}

}  // namespace

Result<std::string> Record() {
  MachineDescription machine{.gpus = {}};
  std::string comment;
  if (const auto driver = RealDriver::Open()) {
    comment = RecordRelease(**driver, machine);
    const CUresult started = (*driver)->Init(0);
    if (started == CUDA_SUCCESS) CUSEAM_RETURN_IF_ERROR(RecordGpus(**driver, machine));
    if (started != CUDA_ERROR_NO_DEVICE) machine.init_error = started;
  } else if (IsUnavailable(driver.error()) && driver.error().kind != ErrorKind::kDriverTooOld) {
    machine.installation = driver.error().kind == ErrorKind::kStubLibrary ? Installation::kStub
                                                                          : Installation::kAbsent;
  } else {
    return tl::unexpected(driver.error());
  }
  RecordNvml(machine);
  if (machine.installation == Installation::kDriver)
    machine.unversioned_libraries = dlopen("libcuda.so", RTLD_LAZY) != nullptr;

  std::string text = comment + FormatMachineFile(machine);
  CUSEAM_RETURN_IF_ERROR(
      ParseMachineFile(text, "this machine is beyond what a machine file can say"));
  return text;
}

}  // namespace cuseam::inspect
