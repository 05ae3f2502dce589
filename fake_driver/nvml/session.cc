// Initialisation, and finding devices.

#include "cuseam/fake_driver/nvml/session.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <string_view>
#include <thread>
#include <utility>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/nvml/board.h"
#include "cuseam/fake_driver/nvml/layouts.h"

namespace cuseam::nvml {
namespace {

constexpr std::uintptr_t kFirstHandle = 0x5ea1'0000'0000;
constexpr std::uintptr_t kHandleStep = 0x100;

template <class Matches>
void FindDevice(Session& session, nvmlDevice_t* device, Matches matches) {
  RequireOutput(device);
  const auto gpu = std::ranges::find_if(session.gpus, matches);
  Require(gpu != session.gpus.end(), NVML_ERROR_NOT_FOUND, "no GPU of the machine matches");
  Write(device, session.HandleOf(*gpu));
}

// The prefix may be left out.
void FindByUuid(Session& session, std::string_view uuid, nvmlDevice_t* device) {
  FindDevice(session, device, [&](int gpu) {
    const std::string own = model::FormatUuid(model::UuidOf(session.machine(), gpu));
    return own == uuid || own.substr(std::strlen("GPU-")) == uuid;
  });
}

}  // namespace

Session::Session(std::shared_ptr<const model::LiveMachine> running)
    : live_machine(std::move(running)),
      notices(live_machine->journal, live_machine->explains),
      gpus(model::DrivenGpus(machine())) {}

void Session::NotModelled(const std::string& subject) {
  notices.NotModelled(subject);
  throw Failure{NVML_ERROR_NOT_SUPPORTED, "the fake does not model it"};
}

void Session::SleepUnlocked(std::chrono::steady_clock::duration duration) {
  mutex.unlock();
  std::this_thread::sleep_for(duration);
  mutex.lock();
}

void Session::RequireInitialized() const {
  Require(init_count > 0 && initialized_by == getpid(), NVML_ERROR_UNINITIALIZED,
          "NVML is not initialised in this process");
}

nvmlDevice_t Session::HandleAt(int gpu) {
  return reinterpret_cast<nvmlDevice_t>(kFirstHandle + gpu * kHandleStep);
}

nvmlDevice_t Session::HandleOf(int gpu) {
  Require(!live_machine->HasLost(gpu), NVML_ERROR_GPU_IS_LOST, "a fault rule lost the GPU");
  opened.insert(gpu);
  return HandleAt(gpu);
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
  Require(opened.contains(*gpu), "the handle is from before NVML was shut down");
  Require(!live_machine->HasLost(*gpu), NVML_ERROR_GPU_IS_LOST, "a fault rule lost the GPU");
  return *gpu;
}

unsigned Session::ActiveLinksOf(nvmlDevice_t device) const {
  return model::IsOnNvSwitch(machine(), IndexOf(device)) ? ModelOf(device).nvlinks : 0;
}

void Init(Session& session) {
  Require(session.machine().installation == Installation::kDriver, NVML_ERROR_DRIVER_NOT_LOADED,
          "the machine has no driver");
  const auto error = static_cast<nvmlReturn_t>(session.machine().nvml_init_error);
  Require(error == NVML_SUCCESS, error, "the fake machine is set up to fail initialisation so");
  Require(!session.gpus.empty() || session.machine().gpus.empty(), NVML_ERROR_DRIVER_NOT_LOADED,
          "the kernel module knows none of the machine's GPUs, and so is not loaded");
  if (session.initialized_by != getpid()) {
    Result<model::SharedFile> file =
        session.live_machine->file.and_then(&model::SharedFile::Reopen);
    Require(file.has_value(), NVML_ERROR_OPERATING_SYSTEM,
            "the process cannot open the fake machine's shared file");
    session.accounts.emplace(*std::move(file));
    session.initialized_by = getpid();
    session.init_count = 0;
    session.event_sets.clear();
  }
  if (session.init_count++ == 0) session.opened.clear();
}

void InitV1(Session& session) { Init(session); }
void InitWithFlags(Session& session, unsigned /*flags*/) { Init(session); }

void Shutdown(Session& session) {
  session.RequireInitialized();
  --session.init_count;
}

void DeviceGetCount(Session& session, unsigned* count) {
  session.RequireInitialized();
  Write(count, session.gpus.size());
}

void DeviceGetCountV1(Session& session, unsigned* count) { DeviceGetCount(session, count); }

void DeviceGetHandleByIndex(Session& session, unsigned index, nvmlDevice_t* device) {
  session.RequireInitialized();
  Require(index < session.gpus.size(), "the machine has no GPU of that index");
  Write(device, session.HandleOf(session.gpus[index]));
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
  FindByUuid(session, uuid, device);
}

void DeviceGetHandleByUUIDV(Session& session, const void* uuid, nvmlDevice_t* device) {
  session.RequireInitialized();
  RequireOutput(device);
  const auto& wanted = Versioned<layout::Uuid>(uuid);
  if (wanted.form == layout::Uuid::kText) {
    return FindByUuid(session, {wanted.value, strnlen(wanted.value, sizeof wanted.value)}, device);
  }
  Require(wanted.form == layout::Uuid::kBytes, "the form of the UUID is unknown");
  FindDevice(session, device, [&](int gpu) {
    const CUuuid own = model::UuidOf(session.machine(), gpu);
    return std::memcmp(own.bytes, wanted.value, sizeof own.bytes) == 0;
  });
}

void DeviceGetHandleBySerial(Session& session, const char* serial, nvmlDevice_t* device) {
  session.RequireInitialized();
  Require(serial != nullptr, "the serial number is null");
  FindDevice(session, device, [&](int gpu) { return board::SerialOf(gpu) == serial; });
}

}  // namespace cuseam::nvml
