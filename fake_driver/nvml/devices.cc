// A device's identity, firmware and modes.

#include <algorithm>
#include <cstring>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/nvml/board.h"
#include "cuseam/fake_driver/nvml/dates.h"
#include "cuseam/fake_driver/nvml/layouts.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {

namespace {

void RequireMig(const GpuModel& gpu) {
  Require(board::MostInstances(gpu) > 0, NVML_ERROR_NOT_SUPPORTED, "the GPU does not have MIG");
}

void RequireDatacentre(const GpuModel& gpu) {
  Require(!board::IsGeForce(gpu), NVML_ERROR_NOT_SUPPORTED, "a GeForce card does not tell");
}

}  // namespace

void DeviceGetIndex(Session& session, nvmlDevice_t device, unsigned* index) {
  Write(index, std::ranges::find(session.gpus, session.IndexOf(device)) - session.gpus.begin());
}

void DeviceGetMinorNumber(Session& session, nvmlDevice_t device, unsigned* minor) {
  DeviceGetIndex(session, device, minor);
}

void DeviceGetName(Session& session, nvmlDevice_t device, char* name, unsigned length) {
  WriteText(name, length, session.ModelOf(device).name);
}

void DeviceGetUUID(Session& session, nvmlDevice_t device, char* uuid, unsigned length) {
  WriteText(uuid, length,
            model::FormatUuid(model::UuidOf(session.machine(), session.IndexOf(device))));
}

void DeviceGetArchitecture(Session& session, nvmlDevice_t device,
                           nvmlDeviceArchitecture_t* architecture) {
  // The compute capability at which Turing, Ampere, Ada, Hopper and Blackwell each begin.
  constexpr int kFirst[] = {75, 80, 89, 90, 100};
  const int capability = session.ModelOf(device).compute_capability();
  Write(architecture,
        NVML_DEVICE_ARCH_VOLTA + (std::ranges::upper_bound(kFirst, capability) - kFirst));
}

void DeviceGetCudaComputeCapability(Session& session, nvmlDevice_t device, int* major, int* minor) {
  Write(major, session.ModelOf(device).compute_capability() / 10);
  Write(minor, session.ModelOf(device).compute_capability() % 10);
}

void DeviceGetComputeMode(Session& session, nvmlDevice_t device, nvmlComputeMode_t* mode) {
  Write(mode, session.ModelOf(device).Attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE));
}

void DeviceGetSerial(Session& session, nvmlDevice_t device, char* serial, unsigned length) {
  RequireDatacentre(session.ModelOf(device));
  WriteText(serial, length, board::SerialOf(session.IndexOf(device)));
}

void DeviceGetPdi(Session& session, nvmlDevice_t device, void* id) {
  const CUuuid uuid = model::UuidOf(session.machine(), session.IndexOf(device));
  std::memcpy(&Versioned<layout::WideNumber>(id).value, uuid.bytes, sizeof(std::uint64_t));
}

void DeviceGetBoardPartNumber(Session& session, nvmlDevice_t device, char* part, unsigned length) {
  RequireDatacentre(session.ModelOf(device));
  WriteText(part, length, board::kPartNumber);
}

void DeviceOnSameBoard(Session& session, nvmlDevice_t device, nvmlDevice_t other, int* is_same) {
  session.RequireInitialized();
  Require(device != nullptr && other != nullptr, NVML_ERROR_NOT_SUPPORTED, "a handle is null");
  Write(is_same, session.IndexOf(device) == session.IndexOf(other));
}

void DeviceGetVbiosVersion(Session& session, nvmlDevice_t device, char* version, unsigned length) {
  session.IndexOf(device);
  WriteText(version, length, board::kVbios);
}

void DeviceGetInforomVersion(Session& session, nvmlDevice_t device, unsigned object, char* version,
                             unsigned length) {
  session.IndexOf(device);
  RequireOutput(version);
  RequireBelow(object, session.IsAtLeast(date::kEncryptionInforom) ? 4 : 3,
               "the object is unknown");
  Require(object <= NVML_INFOROM_ECC, NVML_ERROR_NOT_SUPPORTED, "the infoROM has no such object");
  WriteText(version, length, object == NVML_INFOROM_OEM ? board::kOemObject : board::kEccObject);
}

void DeviceGetInforomImageVersion(Session& session, nvmlDevice_t device, char* version,
                                  unsigned length) {
  session.IndexOf(device);
  WriteText(version, length, board::kInforomImage);
}

void DeviceValidateInforom(Session& session, nvmlDevice_t device) { session.IndexOf(device); }

void DeviceGetGspFirmwareVersion(Session& session, nvmlDevice_t device, char* version) {
  Require(board::HasGsp(session.ModelOf(device)), NVML_ERROR_NOT_SUPPORTED, "the GPU has no GSP");
  WriteText(version, NVML_GSP_FIRMWARE_VERSION_BUF_SIZE, session.machine().release.driver);
}

void DeviceGetAPIRestriction(Session& session, nvmlDevice_t device, unsigned api,
                             unsigned* is_restricted) {
  session.IndexOf(device);
  RequireOutput(is_restricted);
  RequireBelow(api, NVML_RESTRICTED_API_COUNT, "the API is unknown");
  Require(api == NVML_RESTRICTED_API_SET_AUTO_BOOSTED_CLOCKS, NVML_ERROR_NOT_SUPPORTED,
          "the API cannot be restricted");
  Write(is_restricted, NVML_FEATURE_DISABLED);
}

// A real Hopper has performance monitoring. The fake does not advertise what it does not model.
void GpmQueryDeviceSupport(Session& session, nvmlDevice_t device, void* support) {
  session.IndexOf(device);
  RequireVersion(support, layout::kGpmSupport);
  WriteAs(support, layout::Number{layout::kGpmSupport, 0});
}

// MIG is off, so no handle is that of an instance.
void DeviceGetMigMode(Session& session, nvmlDevice_t device, unsigned* current, unsigned* pending) {
  RequireMig(session.ModelOf(device));
  Write(current, NVML_DEVICE_MIG_DISABLE);
  Write(pending, NVML_DEVICE_MIG_DISABLE);
}

void DeviceGetMigDeviceHandleByIndex(Session& session, nvmlDevice_t device, unsigned index,
                                     nvmlDevice_t* instance) {
  const GpuModel& gpu = session.ModelOf(device);
  RequireOutput(instance);
  RequireMig(gpu);
  RequireBelow(index, board::MostInstances(gpu), "the GPU cannot have so many instances");
  throw Failure{NVML_ERROR_NOT_FOUND, "MIG is off"};
}

}  // namespace cuseam::nvml
