#include <unistd.h>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

class Nvml : public Conformance {
 protected:
  void SetUp() override {
    ASSERT_EQ(nvml->Init(), NVML_SUCCESS);
    ASSERT_OK(cu.DeviceGetPCIBusId(text, sizeof text, 0));
    ASSERT_EQ(nvml->DeviceGetHandleByPciBusId(text, &device), NVML_SUCCESS);
  }
  void TearDown() override { nvml->Shutdown(); }

  std::unique_ptr<INvml> nvml = OpenNvml();
  nvmlDevice_t device = nullptr;
  char text[96] = "";
  unsigned number = 0;
};

TEST_F(Nvml, CountsItsInitialisationsInEachProcess) {
  Child([&](const Channel&) {
    EXPECT_EQ(nvml->DeviceGetCount(&number), NVML_ERROR_UNINITIALIZED);
  }).Join();
  ASSERT_EQ(nvml->InitWithFlags(0), NVML_SUCCESS);
  EXPECT_EQ(nvml->Shutdown(), NVML_SUCCESS);
  EXPECT_EQ(nvml->DeviceGetCount(&number), NVML_SUCCESS);
  EXPECT_EQ(nvml->DeviceGetHandleByIndex(number, &device), NVML_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(nvml->Shutdown(), NVML_SUCCESS);
  EXPECT_EQ(nvml->DeviceGetCount(&number), NVML_ERROR_UNINITIALIZED);
}

TEST_F(Nvml, AgreesWithTheDriverOnIdentity) {
  CUuuid uuid{};
  nvmlPciInfo_t pci{};
  nvmlDevice_t again = nullptr;
  EXPECT_EQ(nvml->DeviceGetPciInfo(device, &pci), NVML_SUCCESS);
  EXPECT_STREQ(pci.busIdLegacy, text);
  ASSERT_OK(cu.DeviceGetUuid(&uuid, 0));
  EXPECT_EQ(nvml->DeviceGetUUID(device, text, sizeof text), NVML_SUCCESS);
  EXPECT_EQ(text, model::FormatUuid(uuid));
  EXPECT_EQ(nvml->DeviceGetHandleByUUID(text, &again), NVML_SUCCESS);
  EXPECT_EQ(again, device);
  EXPECT_EQ(nvml->DeviceGetHandleByUUID("junk", &again), NVML_ERROR_NOT_FOUND);
  EXPECT_EQ(nvml->DeviceGetName(device, text, 4), NVML_ERROR_INSUFFICIENT_SIZE);
  EXPECT_EQ(nvml->DeviceGetName(nullptr, text, sizeof text), NVML_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(nvml->DeviceGetMaxClockInfo(device, NVML_CLOCK_MEM, &number), NVML_SUCCESS);
  EXPECT_EQ(number * 1000, Attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE));
}

TEST_F(Nvml, AgreesWithTheDriverOnMemoryAndSeesThisProcess) {
  nvmlMemory_t memory{};
  Allocate(64 * kMiB);
  EXPECT_EQ(nvml->DeviceGetMemoryInfo(device, &memory), NVML_SUCCESS);
  EXPECT_EQ(memory.free, FreeMemory());
  EXPECT_EQ(memory.free + memory.used, memory.total);
  if (!nvml->Supports(NvmlEntryPoint::kDeviceGetComputeRunningProcesses))
    GTEST_SKIP() << "needs 12.0";
  nvmlProcessInfo_t process{};
  EXPECT_EQ(nvml->DeviceGetComputeRunningProcesses(device, &number, nullptr),
            NVML_ERROR_INSUFFICIENT_SIZE);
  ASSERT_EQ(number, 1);
  EXPECT_EQ(nvml->DeviceGetComputeRunningProcesses(device, &number, &process), NVML_SUCCESS);
  EXPECT_EQ(process.pid, getpid());
  EXPECT_GT(process.usedGpuMemory, 64 * kMiB);
}

TEST_F(Nvml, ReportsLinksOnlyWhereThereIsASwitch) {
  nvmlFieldValue_t links{.fieldId = NVML_FI_DEV_NVSWITCH_CONNECTED_LINK_COUNT};
  nvmlIntNvLinkDeviceType_t remote = NVML_NVLINK_DEVICE_TYPE_UNKNOWN;
  ASSERT_EQ(nvml->DeviceGetFieldValues(device, 1, &links), NVML_SUCCESS);
  ASSERT_EQ(links.nvmlReturn, NVML_SUCCESS);
  const bool on_switch = links.value.uiVal > 0;
  EXPECT_EQ(nvml->DeviceGetNvLinkRemoteDeviceType(device, 0, &remote),
            on_switch ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(remote == NVML_NVLINK_DEVICE_TYPE_SWITCH, on_switch);
  if (!nvml->Supports(NvmlEntryPoint::kDeviceGetGpuFabricInfoV)) GTEST_SKIP() << "needs 12.4";
  nvmlGpuFabricInfoV_t fabric{};
  EXPECT_EQ(nvml->DeviceGetGpuFabricInfoV(device, &fabric), NVML_ERROR_ARGUMENT_VERSION_MISMATCH);
  fabric.version = nvmlGpuFabricInfo_v2;
  EXPECT_EQ(nvml->DeviceGetGpuFabricInfoV(device, &fabric), NVML_SUCCESS);
  EXPECT_EQ(fabric.state == NVML_GPU_FABRIC_STATE_COMPLETED, on_switch);
}

TEST_F(Nvml, DescribesTheCardAndRefusesUnknownSensors) {
  nvmlComputeMode_t mode = NVML_COMPUTEMODE_COUNT;
  unsigned most = 0;
  EXPECT_EQ(nvml->DeviceGetComputeMode(device, &mode), NVML_SUCCESS);
  EXPECT_EQ(mode, Attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE));
  EXPECT_EQ(nvml->DeviceGetMaxClockInfo(device, NVML_CLOCK_SM, &most), NVML_SUCCESS);
  EXPECT_EQ(nvml->DeviceGetClockInfo(device, NVML_CLOCK_SM, &number), NVML_SUCCESS);
  EXPECT_LE(number, most);
  EXPECT_EQ(nvml->DeviceGetMaxPcieLinkWidth(device, &most), NVML_SUCCESS);
  EXPECT_EQ(nvml->DeviceGetCurrPcieLinkWidth(device, &number), NVML_SUCCESS);
  EXPECT_LE(number, most);
  EXPECT_EQ(nvml->DeviceGetClockInfo(device, NVML_CLOCK_COUNT, &number), NVML_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(nvml->DeviceGetMaxClockInfo(device, NVML_CLOCK_COUNT, &number),
            NVML_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(nvml->DeviceGetTemperature(device, static_cast<nvmlTemperatureSensors_t>(9), &number),
            NVML_ERROR_INVALID_ARGUMENT);
}

TEST_F(Nvml, AgreesWithTheDriverOnTheModelAndTheRelease) {
  char name[96] = "";
  int major = 0;
  int minor = 0;
  nvmlDevice_t again = nullptr;
  ASSERT_OK(cu.DeviceGetName(name, sizeof name, 0));
  EXPECT_EQ(nvml->DeviceGetName(device, text, sizeof text), NVML_SUCCESS);
  EXPECT_STREQ(text, name);
  EXPECT_EQ(nvml->DeviceGetCudaComputeCapability(device, &major, &minor), NVML_SUCCESS);
  EXPECT_EQ(major, Attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR));
  EXPECT_EQ(nvml->DeviceGetIndex(device, &number), NVML_SUCCESS);
  EXPECT_EQ(nvml->DeviceGetHandleByIndex(number, &again), NVML_SUCCESS);
  EXPECT_EQ(again, device);
  EXPECT_EQ(nvml->SystemGetCudaDriverVersion(&major), NVML_SUCCESS);
  EXPECT_EQ(major, cu.Version());
  EXPECT_EQ(nvml->SystemGetDriverVersion(name, sizeof name), NVML_SUCCESS);
  EXPECT_EQ(nvml->SystemGetNVMLVersion(text, sizeof text), NVML_SUCCESS);
  EXPECT_EQ(text, std::to_string(major / 1000) + "." + name);
}

}  // namespace
}  // namespace cuseam::test
