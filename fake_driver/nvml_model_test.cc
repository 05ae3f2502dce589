// What a recording of one H100 cannot show: other models and releases, several GPUs, and faults.

#include <unistd.h>

#include <array>
#include <bit>
#include <future>
#include <mutex>
#include <set>

#include <gmock/gmock.h>

#include "cuseam/driver/check.h"
#include "cuseam/fake_driver/nvml/dispatcher.h"
#include "cuseam/fake_driver/test_libraries.h"

namespace cuseam {
namespace {

using model::NoteKind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A machine whose NVML is initialised.
struct Monitor {
  explicit Monitor(const char* models, const char* driver = "13.2", const char* fault = nullptr) {
    MachineDescription description = ValueOrThrow(DescribeMachine(driver, models));
    if (fault != nullptr) ValueOrThrow(description.Set("fail", fault));
    model::LiveMachine made = model::LiveMachine::Create(description);
    made.trace = [this](std::string_view line) {
      const std::lock_guard lock(tracing);
      last_traced = line;
      return true;
    };
    machine = std::make_shared<model::LiveMachine>(std::move(made));
    nvml = nvml::NewDispatcher(machine);
    EXPECT_EQ(nvml->Init(), NVML_SUCCESS);
    for (unsigned i = 0; i < description.gpus.size(); ++i) {
      EXPECT_EQ(nvml->DeviceGetHandleByIndex(i, &gpus.emplace_back()), NVML_SUCCESS);
    }
  }

  nvml::IAllEntryPoints* operator->() const { return nvml.get(); }

  nvmlFieldValue_t Field(unsigned id, unsigned scope = 0) const {
    nvmlFieldValue_t field{id, scope};
    EXPECT_EQ(nvml->DeviceGetFieldValues(gpus[0], 1, &field), NVML_SUCCESS);
    return field;
  }

  // Retains the GPU's primary context, and makes it current.
  void Use(IDriver& cuda, int gpu) const {
    CUcontext context = nullptr;
    EXPECT_EQ(cuda.Init(0), CUDA_SUCCESS);
    EXPECT_EQ(cuda.DevicePrimaryCtxRetain(&context, gpu), CUDA_SUCCESS);
    EXPECT_EQ(cuda.CtxSetCurrent(context), CUDA_SUCCESS);
  }

  std::mutex tracing;
  std::string last_traced;
  test::MachinePtr machine;
  std::unique_ptr<nvml::IAllEntryPoints> nvml;
  std::vector<nvmlDevice_t> gpus;
};

TEST(NvmlModel, NamesTheBranchOfTheDriver) {
  nvmlSystemDriverBranchInfo_t info{.version = nvmlSystemDriverBranchInfo_v1};
  EXPECT_EQ(Monitor("1xH100", "12.8")->SystemGetDriverBranch(&info, 80), NVML_SUCCESS);
  EXPECT_STREQ(info.branch, "r570_00");
  EXPECT_EQ(Monitor("1xH100", "12.4")->SystemGetDriverBranch(&info, 80),
            NVML_ERROR_FUNCTION_NOT_FOUND);
}

TEST(NvmlModel, EachGpuIsABoardOfItsOwn) {
  const Monitor nvml("8xH100");
  std::set<unsigned> boards;
  for (nvmlDevice_t gpu : nvml.gpus) {
    char serial[NVML_DEVICE_SERIAL_BUFFER_SIZE] = "";
    nvmlDevice_t found = nullptr;
    unsigned board = 0;
    int is_same = -1;
    EXPECT_EQ(nvml->DeviceGetSerial(gpu, serial, sizeof serial), NVML_SUCCESS);
    EXPECT_EQ(nvml->DeviceGetHandleBySerial(serial, &found), NVML_SUCCESS);
    EXPECT_EQ(found, gpu);
    EXPECT_EQ(nvml->DeviceOnSameBoard(gpu, nvml.gpus[0], &is_same), NVML_SUCCESS);
    EXPECT_EQ(is_same, gpu == nvml.gpus[0]);
    EXPECT_EQ(nvml->DeviceGetBoardId(gpu, &board), NVML_SUCCESS);
    boards.insert(board);
  }
  EXPECT_EQ(boards.size(), 8);
}

TEST(NvmlModel, GpusMeetAtTheOneNumaNode) {
  const Monitor nvml("3xH100");
  nvmlDevice_t middle = nvml.gpus[1];
  unsigned level = 0;
  EXPECT_EQ(nvml->DeviceGetTopologyCommonAncestor(nvml.gpus[0], middle, &level), NVML_SUCCESS);
  EXPECT_EQ(level, NVML_TOPOLOGY_NODE);

  std::array<nvmlDevice_t, 3> near{};
  unsigned count = near.size();
  EXPECT_EQ(nvml->DeviceGetTopologyNearestGpus(middle, level, &count, near.data()), NVML_SUCCESS);
  EXPECT_EQ(count, 2);
  EXPECT_THAT(near, ElementsAre(nvml.gpus[0], nvml.gpus[2], nullptr));
  EXPECT_EQ(
      nvml->DeviceGetTopologyNearestGpus(middle, NVML_TOPOLOGY_HOSTBRIDGE, &count, near.data()),
      NVML_SUCCESS);
  EXPECT_EQ(count, 0);

  std::array<unsigned long, 64> mask{};
  EXPECT_EQ(nvml->DeviceGetCpuAffinity(middle, mask.size(), mask.data()), NVML_SUCCESS);
  int cpus = 0;
  for (const unsigned long word : mask) cpus += std::popcount(word);
  EXPECT_EQ(cpus, sysconf(_SC_NPROCESSORS_ONLN));
}

TEST(NvmlModel, ReadingsAreWithinEachModelsLimits) {
  for (const GpuModel& model : BuiltInGpus()) {
    SCOPED_TRACE(model.key);
    const Monitor nvml(("1x" + model.key).c_str(), "13.0");  // It drives them all.
    nvmlDevice_t gpu = nvml.gpus[0];
    unsigned least = 0;
    unsigned most = 0;
    unsigned now = 0;
    EXPECT_EQ(nvml->DeviceGetPowerManagementLimitConstraints(gpu, &least, &most), NVML_SUCCESS);
    EXPECT_LT(least, most);
    EXPECT_EQ(most, model.power_limit_watts * 1000);
    EXPECT_EQ(nvml->DeviceGetPowerUsage(gpu, &now), NVML_SUCCESS);
    EXPECT_EQ(nvml.Field(NVML_FI_DEV_POWER_INSTANT).value.uiVal, now);

    std::vector<unsigned> clocks(256);
    unsigned count = clocks.size();
    EXPECT_EQ(nvml->DeviceGetClockInfo(gpu, NVML_CLOCK_MEM, &now), NVML_SUCCESS);
    ASSERT_EQ(nvml->DeviceGetSupportedGraphicsClocks(gpu, now, &count, clocks.data()),
              NVML_SUCCESS);
    EXPECT_EQ(nvml->DeviceGetMinMaxClockOfPState(gpu, NVML_CLOCK_SM, NVML_PSTATE_0, &least, &most),
              NVML_SUCCESS);
    EXPECT_EQ(clocks[0], most);
    EXPECT_EQ(clocks[count - 1], least);

    nvmlBAR1Memory_t window{};
    EXPECT_EQ(nvml->DeviceGetBAR1MemoryInfo(gpu, &window), NVML_SUCCESS);
    EXPECT_GE(window.bar1Free, model.memory);
  }
}

TEST(NvmlModel, EachKindOfCardHasItsOwnParts) {
  // Whether it has a fan, a serial number, an ECC mode, retired pages, remapped rows, MIG and a
  // GSP.
  const auto parts = [](const char* model) {
    const Monitor nvml(model, "13.0");
    nvmlDevice_t gpu = nvml.gpus[0];
    unsigned it = 0;
    char text[96];
    std::string has;
    for (const nvmlReturn_t result :
         {nvml->DeviceGetFanSpeed(gpu, &it), nvml->DeviceGetSerial(gpu, text, sizeof text),
          nvml->DeviceGetEccMode(gpu, &it, &it), nvml->DeviceGetRetiredPagesPendingStatus(gpu, &it),
          nvml->DeviceGetRemappedRows(gpu, &it, &it, &it, &it),
          nvml->DeviceGetMigMode(gpu, &it, &it), nvml->DeviceGetGspFirmwareVersion(gpu, text)}) {
      has += result == NVML_SUCCESS ? 'y' : result == NVML_ERROR_NOT_SUPPORTED ? '-' : '?';
    }
    return has;
  };
  EXPECT_EQ(parts("V100"), "-yyy---");
  EXPECT_EQ(parts("T4"), "-yyy--y");
  EXPECT_EQ(parts("L40S"), "-yy-y-y");
  EXPECT_EQ(parts("B300"), "-yy-yyy");
  EXPECT_EQ(parts("RTX4090"), "y-y-y-y");
  EXPECT_EQ(parts("RTX5090"), "y---y-y");
}

TEST(NvmlModel, EnergyRises) {
  const Monitor nvml("1xH100");
  std::uint64_t before = 0;
  ASSERT_EQ(nvml->DeviceGetTotalEnergyConsumption(nvml.gpus[0], &before), NVML_SUCCESS);
  usleep(10'000);
  EXPECT_GT(nvml.Field(NVML_FI_DEV_TOTAL_ENERGY_CONSUMPTION).value.ullVal, before + 1000);
}

TEST(NvmlModel, MigIsOffWhereThereIsAny) {
  const Monitor nvml("1xH100,1xL4");
  nvmlDevice_t instance = nullptr;
  unsigned most = 0;
  EXPECT_EQ(nvml->DeviceGetMaxMigDeviceCount(nvml.gpus[0], &most), NVML_SUCCESS);
  EXPECT_EQ(nvml->DeviceGetMigDeviceHandleByIndex(nvml.gpus[0], most - 1, &instance),
            NVML_ERROR_NOT_FOUND);
  EXPECT_EQ(nvml->DeviceGetMigDeviceHandleByIndex(nvml.gpus[0], most, &instance),
            NVML_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(nvml->DeviceGetMaxMigDeviceCount(nvml.gpus[1], &most), NVML_SUCCESS);
  EXPECT_EQ(most, 0);
  EXPECT_EQ(nvml->DeviceGetMigDeviceHandleByIndex(nvml.gpus[1], 0, &instance),
            NVML_ERROR_NOT_SUPPORTED);
}

TEST(NvmlModel, AnOlderReleaseKnowsFewerFields) {
  EXPECT_EQ(Monitor("1xH100", "12.1").Field(NVML_FI_DEV_POWER_INSTANT).nvmlReturn,
            NVML_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(Monitor("1xH100", "12.2").Field(NVML_FI_DEV_POWER_INSTANT).nvmlReturn, NVML_SUCCESS);
}

TEST(NvmlModel, SaysSoOnlyWhenARealGpuMightHaveAnswered) {
  const auto ask = [](const Monitor& nvml) {
    nvmlNvlinkGetBwMode_t mode{.version = nvmlNvlinkGetBwMode_v1};
    unsigned percent = 0;
    EXPECT_EQ(nvml->DeviceGetFanSpeed(nvml.gpus[0], &percent), NVML_ERROR_NOT_SUPPORTED);
    EXPECT_EQ(nvml->DeviceGetNvlinkBwMode(nvml.gpus[0], &mode), NVML_ERROR_NOT_SUPPORTED);
    EXPECT_EQ(nvml.Field(NVML_FI_DEV_NVLINK_COUNT_XMIT_BYTES).nvmlReturn, NVML_ERROR_NOT_SUPPORTED);
    return test::Journalled(nvml.machine, NoteKind::kNotModelled);
  };
  EXPECT_THAT(ask(Monitor("1xH100")), IsEmpty());
  EXPECT_THAT(ask(Monitor("2xB200")),
              ElementsAre("nvmlDeviceGetNvlinkBwMode", "nvmlDeviceGetFieldValues of field 202"));
}

TEST(NvmlModel, ReportsWhatWouldCrashTheRealLibrary) {
  const Monitor nvml("1xH100");
  unsigned number = 0;
  EXPECT_EQ(nvml->DeviceGetIndex(nullptr, &number), NVML_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(nvml->DeviceGetPowerUsage(nvml.gpus[0], nullptr), NVML_ERROR_INVALID_ARGUMENT);
  EXPECT_THAT(test::Journalled(nvml.machine, NoteKind::kMisuse), IsEmpty());
  EXPECT_EQ(nvml->DeviceGetPowerUsage(nullptr, &number), NVML_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(nvml->DeviceGetGpcClkVfOffset(nvml.gpus[0], nullptr), NVML_ERROR_INVALID_ARGUMENT);
  EXPECT_THAT(test::Journalled(nvml.machine, NoteKind::kMisuse),
              ElementsAre("nvmlDeviceGetPowerUsage was given an invalid `device`",
                          "nvmlDeviceGetGpcClkVfOffset was given an invalid `offset`"));
}

TEST(NvmlModel, QueriesAreFailedByDeviceAndTraced) {
  const Monitor nvml("2xH100", "13.2", "nvmlDeviceGetSupportedMemoryClocks=TIMEOUT,device=1");
  std::array<unsigned, 4> clocks{};
  unsigned count = clocks.size();
  EXPECT_EQ(nvml->DeviceGetSupportedMemoryClocks(nvml.gpus[1], &count, clocks.data()),
            NVML_ERROR_TIMEOUT);
  EXPECT_EQ(nvml->DeviceGetSupportedMemoryClocks(nvml.gpus[0], &count, clocks.data()),
            NVML_SUCCESS);
  EXPECT_THAT(nvml.last_traced, HasSubstr(R"("count":2,"clocks":[2619,1593])"));
}

TEST(NvmlModel, DetailsNameTheProcessThatUsesAGpu) {
  const Monitor nvml("2xH100");
  const auto cuda = test::DriverOn(nvml.machine);
  nvml.Use(*cuda, 1);
  nvmlProcessDetail_v1_t process{};
  nvmlProcessDetailList_t list{nvmlProcessDetailList_v1, 0, 1, &process};
  EXPECT_EQ(nvml->DeviceGetRunningProcessDetailList(nvml.gpus[1], &list), NVML_SUCCESS);
  EXPECT_EQ(process.pid, getpid());
  EXPECT_GT(process.usedGpuMemory, 0);
  EXPECT_EQ(process.gpuInstanceId, ~0U);
  EXPECT_EQ(nvml->DeviceGetRunningProcessDetailList(nvml.gpus[0], &list), NVML_SUCCESS);
  EXPECT_EQ(list.numProcArrayEntries, 0);
}

TEST(NvmlModel, AWaitLetsOthersCallAndEndsWithTheXidOfALostGpu) {
  Monitor nvml("2xH100", "13.2", "gpu-lost@2,device=1");
  nvmlEventSet_t set = nullptr;
  nvmlEventData_t event{};
  ASSERT_EQ(nvml->EventSetCreate(&set), NVML_SUCCESS);
  for (nvmlDevice_t gpu : nvml.gpus) {
    ASSERT_EQ(nvml->DeviceRegisterEvents(gpu, nvmlEventTypeXidCriticalError, set), NVML_SUCCESS);
  }
  EXPECT_EQ(nvml->EventSetWaitV2(set, &event, 1), NVML_ERROR_TIMEOUT);

  auto wait = std::async([&] { return nvml->EventSetWaitV2(set, &event, 30'000); });
  EXPECT_EQ(wait.wait_for(std::chrono::milliseconds(30)), std::future_status::timeout);
  unsigned count = 0;
  EXPECT_EQ(nvml->DeviceGetCount(&count), NVML_SUCCESS);
  const auto cuda = test::DriverOn(nvml.machine);
  nvml.Use(*cuda, 1);
  for (int call = 0; call < 2; ++call) std::ignore = cuda->CtxSynchronize();

  ASSERT_EQ(wait.get(), NVML_SUCCESS);
  EXPECT_EQ(event.device, nvml.gpus[1]);
  EXPECT_EQ(event.eventData, 79);
  EXPECT_EQ(nvml->EventSetWaitV2(set, &event, 0), NVML_ERROR_TIMEOUT);
  EXPECT_EQ(nvml->EventSetFree(set), NVML_SUCCESS);
  EXPECT_EQ(nvml->EventSetFree(set), NVML_ERROR_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace cuseam
