// Initialisation, the system, and finding devices.

#include "cuseam/fake_driver/nvml/session.h"

#include <unistd.h>

#include <array>
#include <cstring>

#include "cuseam/fake_driver/hardware/hardware.h"

namespace cuseam::nvml {
namespace {

constexpr std::uintptr_t kFirstHandle = 0x5ea1'0000'0000;
constexpr std::uintptr_t kHandleStep = 0x100;

template <class Matches>
void FindDevice(Session& session, nvmlDevice_t* device, Matches matches) {
  const auto count = static_cast<int>(session.machine().gpus.size());
  int gpu = 0;
  while (gpu < count && !matches(gpu)) ++gpu;
  Require(gpu < count, NVML_ERROR_NOT_FOUND, "no GPU of the machine matches");
  Write(device, session.HandleOf(gpu));
}

}  // namespace

unsigned RevisionOf(const void* versioned, unsigned first, unsigned last) {
  RequireOutput(versioned);
  const unsigned revision = *static_cast<const unsigned*>(versioned) >> 24;
  Require(revision >= first && revision <= last, NVML_ERROR_ARGUMENT_VERSION_MISMATCH,
          "this release does not take the structure's version");
  return revision;
}

void WriteText(char* output, unsigned room, const std::string& text) {
  RequireOutput(output);
  Require(text.size() < room, NVML_ERROR_INSUFFICIENT_SIZE, "the buffer is too short for the text");
  std::memcpy(output, text.c_str(), text.size() + 1);
}

void Session::RequireInitialized() const {
  Require(init_count > 0 && initialized_by == getpid(), NVML_ERROR_UNINITIALIZED,
          "NVML is not initialised in this process");
}

nvmlDevice_t Session::HandleOf(int gpu) const {
  Require(!live_machine->HasLost(gpu), NVML_ERROR_GPU_IS_LOST, "a fault rule lost the GPU");
  return reinterpret_cast<nvmlDevice_t>(kFirstHandle + gpu * kHandleStep);
}

std::optional<int> Session::FindGpu(nvmlDevice_t device) const {
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(device) - kFirstHandle;
  if (offset % kHandleStep != 0 || offset / kHandleStep >= machine().gpus.size())
    return std::nullopt;
  return offset / kHandleStep;
}

int Session::IndexOf(nvmlDevice_t device) const {
  RequireInitialized();
  const std::optional<int> gpu = FindGpu(device);
  Require(gpu.has_value(), "the handle is not that of a device");
  Require(!live_machine->HasLost(*gpu), NVML_ERROR_GPU_IS_LOST, "a fault rule lost the GPU");
  return *gpu;
}

void Init(Session& session) {
  Require(session.machine().installation == Installation::kDriver, NVML_ERROR_DRIVER_NOT_LOADED,
          "the machine has no driver");
  if (session.initialized_by != getpid()) {
    Result<model::SharedFile> file =
        session.live_machine->file.and_then(&model::SharedFile::Reopen);
    Require(file.has_value(), NVML_ERROR_OPERATING_SYSTEM,
            "the process cannot open the fake machine's shared file");
    session.accounts.emplace(*std::move(file));
    session.initialized_by = getpid();
    session.init_count = 0;
  }
  ++session.init_count;
}

void InitV1(Session& session) { Init(session); }
void InitWithFlags(Session& session, unsigned /*flags*/) { Init(session); }

void Shutdown(Session& session) {
  session.RequireInitialized();
  --session.init_count;
}

void SystemGetDriverVersion(Session& session, char* version, unsigned length) {
  session.RequireInitialized();
  WriteText(version, length, session.machine().release.driver);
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

// Confidential computing is off, which is all zeros.
void SystemGetConfComputeState(Session& session, nvmlConfComputeSystemState_t* state) {
  session.RequireInitialized();
  RequireOutput(state);
  std::memset(state, 0, 3 * sizeof(unsigned));
}

void SystemGetConfComputeSettings(Session& session, nvmlSystemConfComputeSettings_t* settings) {
  session.RequireInitialized();
  RevisionOf(settings, 1, 1);
  WriteAfterVersion(settings, std::array<unsigned, 4>{});
}

void DeviceGetCount(Session& session, unsigned* count) {
  session.RequireInitialized();
  Write(count, session.machine().gpus.size());
}

void DeviceGetCountV1(Session& session, unsigned* count) { DeviceGetCount(session, count); }

void DeviceGetHandleByIndex(Session& session, unsigned index, nvmlDevice_t* device) {
  session.RequireInitialized();
  Require(index < session.machine().gpus.size(), "the machine has no GPU of that index");
  Write(device, session.HandleOf(static_cast<int>(index)));
}

void DeviceGetHandleByIndexV1(Session& session, unsigned index, nvmlDevice_t* device) {
  DeviceGetHandleByIndex(session, index, device);
}

void DeviceGetHandleByPciBusId(Session& session, const char* bus_id, nvmlDevice_t* device) {
  session.RequireInitialized();
  const auto pci = bus_id != nullptr ? model::ParsePciAddress(bus_id) : std::nullopt;
  Require(pci.has_value(), "the bus id is null, or not of the form domain:bus:device.function");
  FindDevice(session, device, [&](int gpu) { return model::PciAddressOf(gpu) == pci; });
}

void DeviceGetHandleByPciBusIdV1(Session& session, const char* bus_id, nvmlDevice_t* device) {
  DeviceGetHandleByPciBusId(session, bus_id, device);
}

void DeviceGetHandleByUUID(Session& session, const char* uuid, nvmlDevice_t* device) {
  session.RequireInitialized();
  Require(uuid != nullptr, "the UUID is null");
  FindDevice(session, device, [&](int gpu) {
    return model::FormatUuid(model::UuidOf(session.machine(), gpu)) == uuid;
  });
}

}  // namespace cuseam::nvml
