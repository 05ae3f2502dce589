// What the fake's libnvidia-ml has and INvml lacks, in the columns of
// nvml_entry_points.inc. So that the rows are the same on every toolkit, an enumeration is
// `unsigned`, and a structure that some lack is `void`: layouts.h has those.

#include "cuseam/fake_driver/nvml/entry_points/device.inc"
#include "cuseam/fake_driver/nvml/entry_points/readings.inc"
#include "cuseam/fake_driver/nvml/entry_points/system.inc"

// Older revisions of INvml's. The two older kinds of nvmlPciInfo_t end before its busId.
CUSEAM_NVML_ROW(InitV1, nvmlInit, 11040, (), ())
CUSEAM_NVML_ROW(SystemGetCudaDriverVersionV1, nvmlSystemGetCudaDriverVersion, 11040,
    (int* version), (version))
CUSEAM_NVML_ROW(DeviceGetCountV1, nvmlDeviceGetCount, 11040, (unsigned* count), (count))
CUSEAM_NVML_ROW(DeviceGetHandleByIndexV1, nvmlDeviceGetHandleByIndex, 11040,
    (unsigned index, nvmlDevice_t* device), (index, device))
CUSEAM_NVML_ROW(DeviceGetHandleByPciBusIdV1, nvmlDeviceGetHandleByPciBusId, 11040,
    (const char* bus_id, nvmlDevice_t* device), (bus_id, device))
CUSEAM_NVML_ROW(DeviceGetPciInfoV1, nvmlDeviceGetPciInfo, 11040,
    (nvmlDevice_t device, nvmlPciInfo_t* pci), (device, pci))
CUSEAM_NVML_ROW(DeviceGetPciInfoV2, nvmlDeviceGetPciInfo_v2, 11040,
    (nvmlDevice_t device, nvmlPciInfo_t* pci), (device, pci))
CUSEAM_NVML_ROW(DeviceGetNvLinkRemotePciInfoV1, nvmlDeviceGetNvLinkRemotePciInfo, 11040,
    (nvmlDevice_t device, unsigned link, nvmlPciInfo_t* pci), (device, link, pci))
CUSEAM_NVML_ROW(DeviceGetComputeRunningProcessesV1, nvmlDeviceGetComputeRunningProcesses, 11040,
    (nvmlDevice_t device, unsigned* count, nvmlProcessInfo_v1_t* processes),
    (device, count, processes))
CUSEAM_NVML_ROW(DeviceGetComputeRunningProcessesV2, nvmlDeviceGetComputeRunningProcesses_v2, 11040,
    (nvmlDevice_t device, unsigned* count, nvmlProcessInfo_t* processes),
    (device, count, processes))

#undef CUSEAM_NVML_ROW
