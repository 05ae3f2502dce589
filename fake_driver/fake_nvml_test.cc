// The fake has its own layouts of NVML's structures. These tests read them through NVIDIA's.

#include "cuseam/fake_driver/fake_nvml.h"

#include <cstring>

#include <gtest/gtest.h>

#include "cuseam/driver/check.h"

namespace cuseam {
namespace {

constexpr unsigned char kUnwritten = 0xab;

// Expects that nothing is written past the structure.
template <class T>
struct Output {
  Output() { std::memset(&value, kUnwritten, sizeof value); }
  explicit Output(unsigned version) : Output() { value.version = version; }
  ~Output() { EXPECT_EQ(after, kUnwritten); }

  T value;
  unsigned char after = kUnwritten;
};

FakeMachine FabricMachine() {
  MachineDescription machine = ValueOrThrow(DescribeMachine("13.2", "2xH100"));
  machine.topology = Topology::kFabric;
  return FakeMachine(machine);
}

class FakeNvmlTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(nvml.Init(), NVML_SUCCESS);
    ASSERT_EQ(nvml.DeviceGetHandleByIndex(1, &device), NVML_SUCCESS);
  }

  FakeMachine machine = FabricMachine();
  FakeNvml nvml{machine};
  nvmlDevice_t device = nullptr;
};

TEST_F(FakeNvmlTest, ExtendedPciInfoAgreesWithThePlainOne) {
  nvmlPciInfo_t plain{};
  Output<nvmlPciInfoExt_t> extended(nvmlPciInfoExt_v1);
  ASSERT_EQ(nvml.DeviceGetPciInfo(device, &plain), NVML_SUCCESS);
  ASSERT_EQ(nvml.DeviceGetPciInfoExt(device, &extended.value), NVML_SUCCESS);
  EXPECT_EQ(extended.value.version, nvmlPciInfoExt_v1);
  EXPECT_EQ(extended.value.bus, plain.bus);
  EXPECT_EQ(extended.value.pciSubSystemId, plain.pciSubSystemId);
  EXPECT_EQ(extended.value.baseClass, 3);
  EXPECT_STREQ(extended.value.busId, plain.busId);
}

TEST_F(FakeNvmlTest, EachRevisionOfFabricInfoNamesTheSameCluster) {
  Output<nvmlGpuFabricInfo_t> first;
  Output<nvmlGpuFabricInfo_v2_t> second(nvmlGpuFabricInfo_v2);
  Output<nvmlGpuFabricInfo_v3_t> third(nvmlGpuFabricInfo_v3);
  ASSERT_EQ(nvml.DeviceGetGpuFabricInfo(device, &first.value), NVML_SUCCESS);
  ASSERT_EQ(
      nvml.DeviceGetGpuFabricInfoV(device, reinterpret_cast<nvmlGpuFabricInfoV_t*>(&second.value)),
      NVML_SUCCESS);
  ASSERT_EQ(nvml.DeviceGetGpuFabricInfoV(device, &third.value), NVML_SUCCESS);
  const auto expect_registered = [&](const auto& info) {
    EXPECT_EQ(std::memcmp(info.clusterUuid, first.value.clusterUuid, sizeof info.clusterUuid), 0);
    EXPECT_EQ(info.status, NVML_SUCCESS);
    EXPECT_EQ(info.cliqueId, 1);
    EXPECT_EQ(info.state, NVML_GPU_FABRIC_STATE_COMPLETED);
  };
  expect_registered(first.value);
  expect_registered(second.value);
  expect_registered(third.value);
  EXPECT_EQ(second.value.healthMask, 0);
  EXPECT_EQ(third.value.healthSummary, 0);
}

TEST_F(FakeNvmlTest, ModulesAreNumberedFromOne) {
  Output<nvmlPlatformInfo_t> platform(nvmlPlatformInfo_v2);
  ASSERT_EQ(nvml.DeviceGetPlatformInfo(device, &platform.value), NVML_SUCCESS);
  EXPECT_EQ(platform.value.peerType, 0);
  EXPECT_EQ(platform.value.moduleId, 2);
}

TEST_F(FakeNvmlTest, ConfidentialComputingIsOff) {
  Output<nvmlConfComputeSystemState_t> state;
  Output<nvmlSystemConfComputeSettings_t> settings(nvmlSystemConfComputeSettings_v1);
  ASSERT_EQ(nvml.SystemGetConfComputeState(&state.value), NVML_SUCCESS);
  ASSERT_EQ(nvml.SystemGetConfComputeSettings(&settings.value), NVML_SUCCESS);
  EXPECT_EQ(state.value.ccFeature | state.value.devToolsMode, 0);
  EXPECT_EQ(settings.value.ccFeature | settings.value.multiGpuMode, 0);
}

TEST_F(FakeNvmlTest, EachFieldForTheSpeedOfALinkAgrees) {
  nvmlFieldValue_t fields[] = {{.fieldId = NVML_FI_DEV_NVLINK_SPEED_MBPS_COMMON},
                               {.fieldId = NVML_FI_DEV_NVLINK_SPEED_MBPS_L0},
                               {.fieldId = NVML_FI_DEV_NVLINK_SPEED_MBPS_L11},
                               {.fieldId = NVML_FI_DEV_NVLINK_GET_SPEED, .scopeId = 17}};
  ASSERT_EQ(nvml.DeviceGetFieldValues(device, std::size(fields), fields), NVML_SUCCESS);
  for (const nvmlFieldValue_t& field : fields) {
    EXPECT_EQ(field.nvmlReturn, NVML_SUCCESS) << field.fieldId;
    EXPECT_EQ(field.value.uiVal, 25000) << field.fieldId;
  }
}

}  // namespace
}  // namespace cuseam
