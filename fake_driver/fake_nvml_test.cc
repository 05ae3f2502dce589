// The fake has its own layouts of NVML's structures. These tests read them through NVIDIA's.

#include "cuseam/fake_driver/fake_nvml.h"

#include <cstring>
#include <set>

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

FakeMachine TwoH100s(Topology topology) {
  MachineDescription machine = ValueOrThrow(DescribeMachine("13.2", "2xH100"));
  machine.topology = topology;
  return FakeMachine(machine);
}

class FakeNvmlTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(nvml.Init(), NVML_SUCCESS);
    ASSERT_EQ(nvml.DeviceGetHandleByIndex(1, &device), NVML_SUCCESS);
  }

  FakeMachine machine = TwoH100s(Topology::kFabric);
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
    EXPECT_EQ(field.value.uiVal, 26562) << field.fieldId;
  }
}

TEST_F(FakeNvmlTest, EighteenLinksLeadToFourSwitches) {
  std::set<unsigned> switches;
  nvmlEnableState_t state = NVML_FEATURE_DISABLED;
  nvmlPciInfo_t remote{};
  unsigned has = 0;
  for (unsigned link = 0; link < 18; ++link) {
    EXPECT_EQ(nvml.DeviceGetNvLinkState(device, link, &state), NVML_SUCCESS);
    EXPECT_EQ(state, NVML_FEATURE_ENABLED);
    EXPECT_EQ(nvml.DeviceGetNvLinkRemotePciInfo(device, link, &remote), NVML_SUCCESS);
    switches.insert(remote.bus);
  }
  EXPECT_EQ(switches.size(), 4);
  EXPECT_EQ(nvml.DeviceGetNvLinkState(device, 18, &state), NVML_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(nvml.DeviceGetNvLinkCapability(device, 0, NVML_NVLINK_CAP_P2P_SUPPORTED, &has),
            NVML_SUCCESS);
  EXPECT_EQ(has, 1);
  EXPECT_EQ(nvml.DeviceGetNvLinkCapability(device, 0, NVML_NVLINK_CAP_COUNT, &has),
            NVML_ERROR_INVALID_ARGUMENT);
}

TEST_F(FakeNvmlTest, EachFieldHasItsOwnResult) {
  nvmlFieldValue_t fields[] = {{.fieldId = 0},
                               {.fieldId = NVML_FI_DEV_NVLINK_GET_STATE, .scopeId = 18},
                               {.fieldId = NVML_FI_DEV_NVLINK_GET_VERSION},
                               {.fieldId = NVML_FI_DEV_NVLINK_LINK_COUNT}};
  ASSERT_EQ(nvml.DeviceGetFieldValues(device, std::size(fields), fields), NVML_SUCCESS);
  EXPECT_EQ(fields[0].nvmlReturn, NVML_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(fields[1].nvmlReturn, NVML_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(fields[2].value.uiVal, NVML_NVLINK_VERSION_4_0);
  EXPECT_EQ(fields[3].value.uiVal, 18);
}

TEST(FakeNvml, OverPcieThereIsNoNvLinkPath) {
  for (const Topology topology : {Topology::kPcie, Topology::kNvSwitch}) {
    FakeMachine machine = TwoH100s(topology);
    FakeNvml nvml(machine);
    nvmlDevice_t first = nullptr;
    nvmlDevice_t second = nullptr;
    nvmlGpuP2PStatus_t status = NVML_P2P_STATUS_UNKNOWN;
    ASSERT_EQ(nvml.Init(), NVML_SUCCESS);
    ASSERT_EQ(nvml.DeviceGetHandleByIndex(0, &first), NVML_SUCCESS);
    ASSERT_EQ(nvml.DeviceGetHandleByIndex(1, &second), NVML_SUCCESS);
    EXPECT_EQ(nvml.DeviceGetP2PStatus(first, second, NVML_P2P_CAPS_INDEX_NVLINK, &status),
              NVML_SUCCESS);
    EXPECT_EQ(status,
              topology == Topology::kPcie ? NVML_P2P_STATUS_NOT_SUPPORTED : NVML_P2P_STATUS_OK);
  }
}

TEST(FakeNvml, AnOlderReleaseLacksNewerCalls) {
  FakeMachine machine(ValueOrThrow(DescribeMachine("11.4", "1xH100")));
  FakeNvml nvml(machine);
  nvmlMemory_v2_t memory{.version = nvmlMemory_v2};
  ASSERT_EQ(nvml.Init(), NVML_SUCCESS);
  EXPECT_FALSE(nvml.Supports(NvmlEntryPoint::kDeviceGetMemoryInfoV2));
  EXPECT_EQ(nvml.DeviceGetMemoryInfoV2(nullptr, &memory), NVML_ERROR_FUNCTION_NOT_FOUND);
}

}  // namespace
}  // namespace cuseam
