// PCI, NVLink and the fabric. No recorded machine had an active NVLink: that part follows nvml.h.

#include <cstddef>
#include <cstdio>
#include <cstring>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/nvml/board.h"
#include "cuseam/fake_driver/nvml/layouts.h"
#include "cuseam/fake_driver/nvml/session.h"
#include "cuseam/fake_driver/profiles/behaviours.h"

namespace cuseam::nvml {
namespace {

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

void RequireLink(Session& session, nvmlDevice_t device, unsigned link, const void* output) {
  const unsigned active = session.ActiveLinksOf(device);
  RequireOutput(output);
  Require(link < active, NVML_ERROR_NOT_SUPPORTED, "the GPU has no active NVLink of that number");
}

// Links go to the four switches in turn.
nvmlPciInfo_t SwitchOf(unsigned link) { return Describe({.bus = 5 + link % 4}, 0x22a310de, 0); }

// A single node that has registered with Fabric Manager is in no cluster.
layout::Fabric DescribeFabric(Session& session, nvmlDevice_t device) {
  const MachineDescription& machine = session.machine();
  const bool registers = model::IsOnNvSwitch(machine, session.IndexOf(device)) &&
                         session.ModelOf(device).compute_capability() >= 90;
  const bool clustered = registers && machine.topology == Topology::kFabric;
  layout::Fabric info{.status = NVML_SUCCESS, .clique = clustered ? 1u : 0u};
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
  constexpr unsigned kVgaController = 0;
  constexpr unsigned k3dController = 2;
  const nvmlPciInfo_t plain = PciOf(session, device);
  layout::ExtendedPci info{
      0,
      plain.domain,
      plain.bus,
      plain.device,
      plain.pciDeviceId,
      plain.pciSubSystemId,
      kDisplayClass,
      board::IsGeForce(session.ModelOf(device)) ? kVgaController : k3dController};
  std::memcpy(info.bus_id, plain.busId, sizeof plain.busId);
  WriteVersioned(pci, info);
}

void DeviceGetP2PStatus(Session& session, nvmlDevice_t device, nvmlDevice_t peer,
                        nvmlGpuP2PCapsIndex_t capability, nvmlGpuP2PStatus_t* status) {
  const bool needs_nvlink =
      capability == NVML_P2P_CAPS_INDEX_NVLINK || capability == NVML_P2P_CAPS_INDEX_ATOMICS;
  const bool works =
      model::ArePeers(session.machine(), session.IndexOf(device), session.IndexOf(peer)) &&
      (!needs_nvlink || session.ActiveLinksOf(device) > 0);
  // The real library finds nothing against a capability that it does not know.
  const bool is_unknown = static_cast<unsigned>(capability) > NVML_P2P_CAPS_INDEX_PROP;
  // Toolkits spell its name in two ways.
  constexpr auto kChipsetNotSupported = static_cast<nvmlGpuP2PStatus_t>(1);
  const bool is_disabled = device != peer && capability <= NVML_P2P_CAPS_INDEX_WRITE &&
                           !(session.machine().HasPeerAccess(session.ModelOf(device)) &&
                             session.machine().HasPeerAccess(session.ModelOf(peer)));
  Write(status, works || is_unknown ? NVML_P2P_STATUS_OK
                : is_disabled       ? kChipsetNotSupported
                                    : NVML_P2P_STATUS_NOT_SUPPORTED);
}

void DeviceGetNvLinkState(Session& session, nvmlDevice_t device, unsigned link,
                          nvmlEnableState_t* state) {
  RequireLink(session, device, link, state);
  Write(state, NVML_FEATURE_ENABLED);
}

// The values of nvmlNvlinkVersion_t for NVLink 5, 4, 3 and 2.
void DeviceGetNvLinkVersion(Session& session, nvmlDevice_t device, unsigned link,
                            unsigned* version) {
  RequireLink(session, device, link, version);
  const int capability = session.ModelOf(device).compute_capability();
  Write(version, capability >= 100 ? 7 : capability >= 90 ? 6 : capability >= 80 ? 4 : 2);
}

void DeviceGetNvLinkCapability(Session& session, nvmlDevice_t device, unsigned link,
                               nvmlNvLinkCapability_t capability, unsigned* has) {
  session.IndexOf(device);
  Require(link < NVML_NVLINK_MAX_LINKS, "no GPU has a link of that number");
  RequireLink(session, device, link, has);
  RequireBelow(capability, NVML_NVLINK_CAP_COUNT, "the capability is unknown");
  Write(has, capability != NVML_NVLINK_CAP_SLI_BRIDGE);
}

void DeviceGetNvLinkRemoteDeviceType(Session& session, nvmlDevice_t device, unsigned link,
                                     nvmlIntNvLinkDeviceType_t* type) {
  RequireLink(session, device, link, type);
  Write(type, NVML_NVLINK_DEVICE_TYPE_SWITCH);
}

void DeviceGetNvLinkRemotePciInfo(Session& session, nvmlDevice_t device, unsigned link,
                                  nvmlPciInfo_t* pci) {
  RequireLink(session, device, link, pci);
  Write(pci, SwitchOf(link));
}

void DeviceGetNvLinkRemotePciInfoV1(Session& session, nvmlDevice_t device, unsigned link,
                                    nvmlPciInfo_t* pci) {
  RequireLink(session, device, link, pci);
  WriteShort(pci, SwitchOf(link));
}

void DeviceGetNvLinkErrorCounter(Session& session, nvmlDevice_t device, unsigned link,
                                 unsigned counter, std::uint64_t* errors) {
  RequireLink(session, device, link, errors);
  RequireBelow(counter, NVML_NVLINK_ERROR_COUNT, "the counter is unknown");
  Write(errors, 0);
}

void DeviceGetNvLinkInfo(Session& session, nvmlDevice_t device, void* info) {
  const unsigned active = session.ActiveLinksOf(device);
  if (VersionIn(info) != layout::kNvLinkInfo2) RequireVersion(info, layout::kNvLinkInfo1);
  Require(active > 0, NVML_ERROR_NOT_SUPPORTED, "the GPU has no active NVLink");
  session.NotModelled("nvmlDeviceGetNvLinkInfo");
}

void DeviceGetGpuFabricInfo(Session& session, nvmlDevice_t device, nvmlGpuFabricInfo_t* fabric) {
  const layout::Fabric info = DescribeFabric(session, device);
  RequireOutput(fabric);
  std::memcpy(fabric, &info, offsetof(layout::Fabric, state) + sizeof info.state);
}

// The revisions differ only in how much follows the state, and zeros there mean "not supported".
// With no fabric, nothing but the state is written.
void DeviceGetGpuFabricInfoV(Session& session, nvmlDevice_t device, nvmlGpuFabricInfoV_t* fabric) {
  const layout::Fabric info = DescribeFabric(session, device);
  const bool is_third = behaviour::kFabricInfoRevision3.IsIn(session.release().version) &&
                        VersionIn(fabric) == layout::kFabric3;
  if (!is_third) RequireVersion(fabric, layout::kFabric2);
  std::byte* const output = reinterpret_cast<std::byte*>(fabric) + sizeof(unsigned);
  if (info.state == NVML_GPU_FABRIC_STATE_NOT_SUPPORTED) {
    output[offsetof(layout::Fabric, state)] = std::byte{info.state};
  } else {
    std::memcpy(output, &info, is_third ? sizeof info : offsetof(layout::Fabric, health_summary));
  }
}

// The real library takes any version here, and replaces one that it does not know.
void DeviceGetPlatformInfo(Session& session, nvmlDevice_t device, nvmlPlatformInfo_t* platform) {
  const auto module = static_cast<unsigned char>(session.IndexOf(device) + 1);
  constexpr unsigned kFirst = VersionOf(sizeof(layout::Platform), 1);
  const unsigned version =
      VersionIn(platform) == kFirst ? kFirst : VersionOf(sizeof(layout::Platform), 2);
  WriteAs(platform, layout::Platform{.version = version, .host = 1, .module = module});
}

}  // namespace cuseam::nvml
