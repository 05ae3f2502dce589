// The built-in GPUs, and the drivers that each needs.

#include <numeric>

#include <nlohmann/json.hpp>

#include "cuseam/fake_driver/fake_nvml.h"
#include "cuseam/tests/machines/support.h"

namespace cuseam::test {
namespace {

FakeMachine OnLastDriver(const std::string& gpu) {
  return MachineOf("driver = 13.0\ngpus = '" + gpu + "'");
}

TEST(Gpus, EachRunsFromItsFirstDriverToItsLast) {
  constexpr int kNone = 99000;
  const std::map<std::string, std::pair<int, int>> drivers = {
      {"H100", {11040, kNone}},    {"H200", {12020, kNone}},    {"A100", {11040, kNone}},
      {"L4", {12000, kNone}},      {"B200", {12080, kNone}},    {"T4", {11040, kNone}},
      {"V100", {11040, 13000}},    {"A10G", {11040, kNone}},    {"L40S", {12020, kNone}},
      {"RTX4090", {11080, kNone}}, {"RTX5090", {12080, kNone}}, {"B300", {13000, kNone}}};
  for (const GpuModel& gpu : BuiltInGpus()) {
    const auto [first, last] = drivers.at(gpu.key);
    for (const Release& release : Releases()) {
      const bool runs = first <= release.version && release.version <= last;
      const FakeMachine machine({.release = release, .gpus = {gpu}});
      SCOPED_TRACE(gpu.key + " on " + release.name());
      EXPECT_EQ(FakeDriver(machine).Init(0), runs ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE);
      EXPECT_EQ(FakeNvml(machine).Init(), runs ? NVML_SUCCESS : NVML_ERROR_DRIVER_NOT_LOADED);
    }
  }
}

TEST(Gpus, EachHasItsGpcsFilledByItsSms) {
  for (const GpuModel& gpu : BuiltInGpus()) {
    if (gpu.recorded) continue;
    EXPECT_EQ(std::reduce(gpu.gpcs.begin(), gpu.gpcs.end()), gpu.sm_count()) << gpu.key;
  }
}

TEST(Gpus, ADriverSeesOnlyThoseThatItDrives) {
  const FakeMachine machine = MachineOf("driver = 12.4\ngpus = 'B200,T4'");
  Session session(DriverOn(machine));
  EXPECT_EQ(session.DeviceCount(), 1);
  EXPECT_EQ(session.Attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT), 40);

  FakeNvml nvml(machine);
  nvmlDevice_t device = nullptr;
  unsigned index = 9;
  char name[96] = "";
  ASSERT_EQ(nvml.Init(), NVML_SUCCESS);
  EXPECT_EQ(nvml.DeviceGetHandleByIndex(1, &device), NVML_ERROR_INVALID_ARGUMENT);
  ASSERT_EQ(nvml.DeviceGetHandleByIndex(0, &device), NVML_SUCCESS);
  nvml.DeviceGetName(device, name, sizeof name);
  nvml.DeviceGetIndex(device, &index);
  EXPECT_STREQ(name, "Tesla T4");
  EXPECT_EQ(index, 0);
}

TEST(Gpus, OnesOwnHasTheDriversOfItsBaseOrItsArchitectureUnlessItSays) {
  const auto why = [](const std::string& keys) {
    const MachineDescription read =
        MachineOf("driver = 12.4\ngpus = 'own'\n[gpu.own]\n" + keys).description();
    const std::string reason = read.WhyGpusAreIgnored();
    EXPECT_EQ(MachineOf(FormatMachineFile(read)).description().WhyGpusAreIgnored(), reason);
    return reason;
  };
  EXPECT_EQ(why(""), "");
  EXPECT_EQ(why("base = 'B300'"), "the own needs driver 13.0 (r580) or later");
  EXPECT_EQ(why("compute_capability = 12.0"), "the own needs driver 12.8 (r570) or later");
  EXPECT_EQ(why("base = 'B300'\ncompute_capability = 8.6"), "");
  EXPECT_EQ(why("compute_capability = 12.0\nfirst_driver = 11.4"), "");
  EXPECT_EQ(why("last_driver = 'r535'"), "the own needs driver 12.2 (r535) or earlier");
}

TEST(Gpus, EachLoadsThePtxOfItsTargets) {
  const std::map<std::string, std::string> loads = {
      {"V100", "sm_70 "},
      {"T4", "sm_70 sm_75 "},
      {"A10G", "sm_70 sm_75 sm_86 "},
      {"L40S", "sm_70 sm_75 sm_86 sm_89 "},
      {"RTX4090", "sm_70 sm_75 sm_86 sm_89 "},
      {"B300", "sm_70 sm_75 sm_86 sm_89 sm_100f sm_103a "},
      {"RTX5090", "sm_70 sm_75 sm_86 sm_89 sm_120a "}};
  for (const auto& [gpu, expected] : loads) {
    Session session(DriverOn(OnLastDriver(gpu)));
    std::string loaded;
    for (const std::string target : {"sm_70", "sm_75", "sm_86", "sm_89", "sm_90a", "sm_100a",
                                     "sm_100f", "sm_103a", "sm_120a"}) {
      CUfunction kernel = nullptr;
      if (LoadKernel(session.cu, &kernel, target) == CUDA_SUCCESS) loaded += target + " ";
    }
    EXPECT_EQ(loaded, expected) << gpu;
  }
}

TEST(Gpus, EachSplitsAsFinelyAsItsArchitecture) {
  for (const auto& [gpu, sms] : std::map<std::string, unsigned>{
           {"V100", 2}, {"T4", 2}, {"A10G", 4}, {"RTX4090", 4}, {"RTX5090", 8}, {"B300", 8}}) {
    Session session(DriverOn(OnLastDriver(gpu)));
    CUdevResource whole;
    CUdevResource part;
    unsigned count = 1;
    Must(session.cu.DeviceGetDevResource(0, &whole, CU_DEV_RESOURCE_TYPE_SM));
    Must(session.cu.DevSmResourceSplitByCount(&part, &count, &whole, nullptr, 0, 1));
    EXPECT_EQ(part.sm.smCount, sms) << gpu;
  }
}

TEST(Gpus, BeforeAmpereABlockReservesNoSharedMemory) {
  Session session(DriverOn(OnLastDriver("T4")));
  CUfunction kernel = nullptr;
  int blocks = 0;
  Must(LoadKernel(session.cu, &kernel));
  Must(session.cu.OccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 64, 32 << 10));
  EXPECT_EQ(blocks, 2);
}

TEST(Gpus, LinksRunAtTheSpeedOfTheirGeneration) {
  for (const auto& [gpus, speed] : std::map<std::string, unsigned>{
           {"2xV100", 25781}, {"2xA100", 25000}, {"2xH100", 26562}, {"2xH200", 26562}}) {
    FakeNvml nvml(OnLastDriver(gpus));
    nvmlDevice_t device = nullptr;
    nvmlFieldValue_t field{.fieldId = NVML_FI_DEV_NVLINK_SPEED_MBPS_COMMON};
    nvml.Init();
    nvml.DeviceGetHandleByIndex(0, &device);
    nvml.DeviceGetFieldValues(device, 1, &field);
    EXPECT_EQ(field.value.uiVal, speed) << gpus;
  }
}

TEST(Gpus, AB200OnR550IsNoGpu) {
  const Finished run =
      Shell("cuseam run --driver r550 --gpus 1xB200 --runtime 12.4 -- client init runtime nvml");
  EXPECT_EQ(run.output, "100 100 9 ");
  EXPECT_THAT(run.errors, HasSubstr("the B200 needs driver 12.8 (r570) or later"));
}

TEST(Gpus, AMatrixSkipsTheReleasesThatDoNotDriveThem) {
  constexpr char kReason[] = "the B200 needs driver 12.8 (r570) or later";
  const std::string matrix = "cuseam matrix --gpus B200,V100 --drivers 12.4,12.7,12.8,13.1 ";
  const Finished table = Shell(matrix + "-- client init");
  EXPECT_EQ(table.exit_code, 0);
  EXPECT_THAT(table.output, AllOf(HasSubstr(std::string("12.4, 12.7  skipped  ") + kReason),
                                  HasSubstr("the V100 needs driver 13.0 (r580) or earlier"),
                                  HasSubstr("1 passed, 0 failed, 3 skipped")));
  for (const char* format : {"--junit", "--html", "--markdown"}) {
    EXPECT_THAT(Shell(matrix + format + " /dev/stderr -- client init").errors,
                testing::ContainsRegex("the B200 needs driver 12.8 .*r570.* or later"))
        << format;
  }
  const auto skipped =
      nlohmann::json::parse(Shell(matrix + "--json -- client init").output)["runs"][0];
  EXPECT_EQ(skipped["result"], "skipped");
  EXPECT_EQ(skipped["cause"], kReason);
  EXPECT_TRUE(skipped["exit_code"].is_null());
  EXPECT_THAT(Shell("cuseam matrix --gpus B200 --drivers 12.4 -- false").errors,
              HasSubstr("the command never ran"));
}

}  // namespace
}  // namespace cuseam::test
