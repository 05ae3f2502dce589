// PCI, NVLink and the fabric. No recorded machine had an active NVLink: that part follows nvml.h.

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <span>
#include <utility>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/nvml/session.h"
#include "cuseam/fake_driver/profiles/behaviours.h"

namespace cuseam::nvml {
namespace {

// Older toolkits lack these.
constexpr unsigned kFieldLinkSpeed = 164;
constexpr unsigned kFieldLinkState = 165;
constexpr unsigned kFieldLinkVersion = 166;
constexpr unsigned kLastField = 300;

struct ExtendedPciInfo {
  unsigned domain, bus, device, device_id, subsystem_id, base_class, subclass;
  char bus_id[NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE];
};

struct FabricInfo {
  unsigned char cluster_uuid[16];
  nvmlReturn_t status;
  unsigned clique;
  unsigned char state;
  unsigned health_mask;
  unsigned char health_summary;
};

struct PlatformInfo {
  unsigned char place_in_a_rack[36];
  unsigned char module;
};

nvmlPciInfo_t Describe(const model::PciAddress& address, unsigned id, unsigned subsystem) {
  nvmlPciInfo_t pci{{}, address.domain, address.bus, address.device, id, subsystem, {}};
  std::snprintf(pci.busIdLegacy, sizeof pci.busIdLegacy, "%04X:%02X:%02X.0", pci.domain & 0xffff,
                pci.bus & 0xff, pci.device & 0xff);
  std::snprintf(pci.busId, sizeof pci.busId, "%08X:%02X:%02X.0", pci.domain, pci.bus, pci.device);
  return pci;
}

nvmlPciInfo_t PciOf(Session& session, nvmlDevice_t device) {
  const GpuModel& gpu = session.ModelOf(device);
  return Describe(model::PciAddressOf(session.IndexOf(device)),
                  gpu.Attribute(internal::kAttributePciDeviceId),
                  gpu.Attribute(internal::kAttributePciSubsystemId));
}

void WriteShort(nvmlPciInfo_t* output, const nvmlPciInfo_t& pci) {
  RequireOutput(output);
  std::memcpy(output, &pci, offsetof(nvmlPciInfo_t, busId));
}

unsigned ActiveLinks(Session& session, nvmlDevice_t device) {
  return model::IsOnNvSwitch(session.machine(), session.IndexOf(device))
             ? session.ModelOf(device).nvlinks
             : 0;
}

void RequireLink(Session& session, nvmlDevice_t device, unsigned link) {
  Require(link < ActiveLinks(session, device), NVML_ERROR_NOT_SUPPORTED,
          "the GPU has no active NVLink of that number");
}

// Links go to the four switches in turn.
nvmlPciInfo_t SwitchOf(Session& session, nvmlDevice_t device, unsigned link) {
  RequireLink(session, device, link);
  return Describe({.bus = 5 + link % 4}, 0x22a310de, 0);
}

// The first twelve links also have a speed field each.
std::optional<unsigned> LinkOfSpeedField(unsigned field) {
  if (field >= NVML_FI_DEV_NVLINK_SPEED_MBPS_L0 && field <= NVML_FI_DEV_NVLINK_SPEED_MBPS_L5)
    return field - NVML_FI_DEV_NVLINK_SPEED_MBPS_L0;
  if (field >= NVML_FI_DEV_NVLINK_SPEED_MBPS_L6 && field <= NVML_FI_DEV_NVLINK_SPEED_MBPS_L11)
    return field - NVML_FI_DEV_NVLINK_SPEED_MBPS_L6 + 6;
  return std::nullopt;
}

unsigned FieldOf(Session& session, nvmlDevice_t device, unsigned field, unsigned link) {
  if (const std::optional<unsigned> numbered = LinkOfSpeedField(field)) {
    field = kFieldLinkSpeed;
    link = *numbered;
  }
  if (field == NVML_FI_DEV_NVSWITCH_CONNECTED_LINK_COUNT) return ActiveLinks(session, device);
  Require(field > 0 && field <= kLastField, "the field is unknown");
  RequireLink(session, device, field >= kFieldLinkSpeed ? link : 0);
  unsigned version = 0;
  switch (field) {
    case NVML_FI_DEV_NVLINK_LINK_COUNT:
      return ActiveLinks(session, device);
    case NVML_FI_DEV_NVLINK_SPEED_MBPS_COMMON:
    case kFieldLinkSpeed:
      return session.ModelOf(device).compute_capability() >= 100 ? 50000 : 25000;
    case kFieldLinkState:
      return NVML_FEATURE_ENABLED;
    default:
      Require(field == kFieldLinkVersion, NVML_ERROR_NOT_SUPPORTED,
              "the fake does not model the field");
      DeviceGetNvLinkVersion(session, device, link, &version);
      return version;
  }
}

// A single node that has registered with Fabric Manager is in no cluster.
FabricInfo DescribeFabric(Session& session, nvmlDevice_t device) {
  const MachineDescription& machine = session.machine();
  const bool registers = model::SupportsMulticast(machine, session.IndexOf(device));
  const bool clustered = registers && machine.topology == Topology::kFabric;
  FabricInfo info{.status = NVML_SUCCESS, .clique = clustered ? 1u : 0u};
  std::memset(info.cluster_uuid, clustered ? 0x5e : 0, sizeof info.cluster_uuid);
  info.state = !registers ? NVML_GPU_FABRIC_STATE_NOT_SUPPORTED
               : machine.init_error == CUDA_ERROR_SYSTEM_NOT_READY
                   ? NVML_GPU_FABRIC_STATE_IN_PROGRESS
                   : NVML_GPU_FABRIC_STATE_COMPLETED;
  return info;
}

}  // namespace

void DeviceGetPciInfo(Session& session, nvmlDevice_t device, nvmlPciInfo_t* pci) {
  Write(pci, PciOf(session, device));
}

void DeviceGetPciInfoV1(Session& session, nvmlDevice_t device, nvmlPciInfo_t* pci) {
  WriteShort(pci, PciOf(session, device));
}

void DeviceGetPciInfoV2(Session& session, nvmlDevice_t device, nvmlPciInfo_t* pci) {
  DeviceGetPciInfoV1(session, device, pci);
}

void DeviceGetPciInfoExt(Session& session, nvmlDevice_t device, nvmlPciInfoExt_t* pci) {
  constexpr unsigned kDisplayClass = 3;
  constexpr unsigned k3dController = 2;
  const nvmlPciInfo_t plain = PciOf(session, device);
  RevisionOf(pci, 1, 1);
  ExtendedPciInfo info{plain.domain,         plain.bus,     plain.device, plain.pciDeviceId,
                       plain.pciSubSystemId, kDisplayClass, k3dController};
  std::memcpy(info.bus_id, plain.busId, sizeof plain.busId);
  WriteAfterVersion(pci, info);
}

void DeviceGetMaxPcieLinkGeneration(Session& session, nvmlDevice_t device, unsigned* generation) {
  Write(generation, session.ModelOf(device).compute_capability() >= 90 ? 5 : 4);
}

void DeviceGetCurrPcieLinkGeneration(Session& session, nvmlDevice_t device, unsigned* generation) {
  DeviceGetMaxPcieLinkGeneration(session, device, generation);
}

// NVML numbers speeds as it does generations.
void DeviceGetPcieLinkMaxSpeed(Session& session, nvmlDevice_t device, unsigned* speed) {
  DeviceGetMaxPcieLinkGeneration(session, device, speed);
}

void DeviceGetMaxPcieLinkWidth(Session& session, nvmlDevice_t device, unsigned* lanes) {
  session.IndexOf(device);
  Write(lanes, 16);
}

void DeviceGetCurrPcieLinkWidth(Session& session, nvmlDevice_t device, unsigned* lanes) {
  DeviceGetMaxPcieLinkWidth(session, device, lanes);
}

void DeviceGetP2PStatus(Session& session, nvmlDevice_t device, nvmlDevice_t peer,
                        nvmlGpuP2PCapsIndex_t capability, nvmlGpuP2PStatus_t* status) {
  const bool needs_nvlink =
      capability == NVML_P2P_CAPS_INDEX_NVLINK || capability == NVML_P2P_CAPS_INDEX_ATOMICS;
  const bool works =
      model::ArePeers(session.machine(), session.IndexOf(device), session.IndexOf(peer)) &&
      (!needs_nvlink || ActiveLinks(session, device) > 0);
  Write(status, works ? NVML_P2P_STATUS_OK : NVML_P2P_STATUS_NOT_SUPPORTED);
}

void DeviceGetNvLinkState(Session& session, nvmlDevice_t device, unsigned link,
                          nvmlEnableState_t* state) {
  RequireLink(session, device, link);
  Write(state, NVML_FEATURE_ENABLED);
}

// The values of nvmlNvlinkVersion_t for NVLink 3, 4 and 5.
void DeviceGetNvLinkVersion(Session& session, nvmlDevice_t device, unsigned link,
                            unsigned* version) {
  RequireLink(session, device, link);
  const int capability = session.ModelOf(device).compute_capability();
  Write(version, capability >= 100 ? 7 : capability >= 90 ? 6 : 4);
}

void DeviceGetNvLinkCapability(Session& session, nvmlDevice_t device, unsigned link,
                               nvmlNvLinkCapability_t capability, unsigned* has) {
  session.IndexOf(device);
  Require(link < NVML_NVLINK_MAX_LINKS, "no GPU has a link of that number");
  Require(static_cast<unsigned>(capability) < NVML_NVLINK_CAP_COUNT, "the capability is unknown");
  RequireLink(session, device, link);
  Write(has, capability != NVML_NVLINK_CAP_SLI_BRIDGE);
}

void DeviceGetNvLinkRemoteDeviceType(Session& session, nvmlDevice_t device, unsigned link,
                                     nvmlIntNvLinkDeviceType_t* type) {
  RequireLink(session, device, link);
  Write(type, NVML_NVLINK_DEVICE_TYPE_SWITCH);
}

void DeviceGetNvLinkRemotePciInfo(Session& session, nvmlDevice_t device, unsigned link,
                                  nvmlPciInfo_t* pci) {
  Write(pci, SwitchOf(session, device, link));
}

void DeviceGetNvLinkRemotePciInfoV1(Session& session, nvmlDevice_t device, unsigned link,
                                    nvmlPciInfo_t* pci) {
  WriteShort(pci, SwitchOf(session, device, link));
}

// Each field has a result of its own. Only those about NVLink are modelled.
void DeviceGetFieldValues(Session& session, nvmlDevice_t device, int count,
                          nvmlFieldValue_t* values) {
  session.IndexOf(device);
  Require(count > 0, "the count is not positive");
  Require(values != nullptr, "the array of fields is null");
  const auto now =
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  for (nvmlFieldValue_t& field : std::span(values, count)) {
    field = {field.fieldId, field.scopeId, now, 0, NVML_VALUE_TYPE_UNSIGNED_INT, NVML_SUCCESS};
    try {
      field.value.uiVal = FieldOf(session, device, field.fieldId, field.scopeId);
    } catch (const Failure& failure) {
      field.nvmlReturn = failure.code;
      field.valueType = {};
    }
  }
}

void DeviceGetGpuFabricInfo(Session& session, nvmlDevice_t device, nvmlGpuFabricInfo_t* fabric) {
  const FabricInfo info = DescribeFabric(session, device);
  RequireOutput(fabric);
  std::memcpy(fabric, &info, offsetof(FabricInfo, health_mask));
}

// The revisions differ only in how much follows the state, and zeros there mean "not supported".
void DeviceGetGpuFabricInfoV(Session& session, nvmlDevice_t device, nvmlGpuFabricInfoV_t* fabric) {
  const FabricInfo info = DescribeFabric(session, device);
  const bool has_third = behaviour::kFabricInfoRevision3.IsIn(session.release().version);
  const unsigned revision = RevisionOf(fabric, 2, has_third ? 3 : 2);
  WriteAfterVersion(fabric, info,
                    revision == 2 ? offsetof(FabricInfo, health_summary) : sizeof info);
}

void DeviceGetPlatformInfo(Session& session, nvmlDevice_t device, nvmlPlatformInfo_t* platform) {
  const int gpu = session.IndexOf(device);
  RevisionOf(platform, 1, 2);
  WriteAfterVersion(platform, PlatformInfo{.module = static_cast<unsigned char>(gpu + 1)});
}

}  // namespace cuseam::nvml
