// Faults and traces of NVML and the runtime.

#include <gmock/gmock.h>

#include "cuseam/fake_driver/harness/run_record.h"
#include "cuseam/fake_driver/harness/sweep_plan.h"
#include "cuseam/fake_driver/nvml/dispatcher.h"
#include "cuseam/fake_driver/test_libraries.h"
#include "cuseam/tests/support/printers.h"

namespace cuseam::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class Watched : public testing::Test {
 protected:
  MachinePtr MachineThatFails(std::initializer_list<const char*> rules) {
    MachineDescription description = ValueOrThrow(DescribeMachine("13.0", "2xH100"));
    for (const char* rule : rules) ValueOrThrow(description.Set("fail", rule));
    model::LiveMachine live_machine = model::LiveMachine::Create(description);
    live_machine.trace = [lines = trace](std::string_view line) {
      lines->emplace_back(line);
      return true;
    };
    return std::make_shared<model::LiveMachine>(std::move(live_machine));
  }

  static model::RunRecord Read(const MachinePtr& machine) {
    return model::ReadRun(machine->description, *machine->file, machine->journal);
  }

  const std::shared_ptr<std::vector<std::string>> trace =
      std::make_shared<std::vector<std::string>>();
};

TEST_F(Watched, RuntimeFailsWithNoEffectAndKeepsTheLastError) {
  const MachinePtr machine =
      MachineThatFails({"cudaMalloc=cudaErrorMemoryAllocation@2", "cudaFreeHost=1"});
  const RuntimeOn cuda(13000, machine);
  CUdeviceptr addresses[3] = {};
  EXPECT_OK(cuda->cudaMalloc(kLegacy, &addresses[0], 8));
  EXPECT_ERROR(cuda->cudaMalloc(kLegacy, &addresses[1], 8), OUT_OF_MEMORY);
  EXPECT_OK(cuda->cudaMalloc(kLegacy, &addresses[2], 8));
  EXPECT_ERROR(cuda->GetLastError(), OUT_OF_MEMORY);
  const Report report = Read(machine).report;
  EXPECT_EQ(report.leaks.size(), 2);
  EXPECT_THAT(report.unfired_rules, ElementsAre("cudaFreeHost=cudaErrorInvalidValue"));
  EXPECT_THAT(*trace,
              Contains(HasSubstr(R"("size":8,"injected":true,"revision":"cudaMalloc",)"
                                 R"("result":"cudaErrorMemoryAllocation","reason":"a fault)")));
  EXPECT_THAT(*trace, Contains(HasSubstr(R"("name":"cuMemAlloc")")).Times(2));
  EXPECT_THAT(trace->back(), HasSubstr(R"("name":"cudaGetLastError")"));
}

TEST_F(Watched, RuntimesDeviceIsTheOneNamedOrElseTheThreads) {
  const RuntimeOn cuda(13000, MachineThatFails({"cudaDeviceSynchronize=719,device=1",
                                                "cudaGetDeviceProperties_v2=101,device=1"}));
  std::vector<char> properties(4096);
  EXPECT_ERROR(cuda->cudaGetDeviceProperties(kLegacy, properties.data(), 1), INVALID_DEVICE);
  EXPECT_OK(cuda->cudaSetDevice(kLegacy, 1));
  EXPECT_OK(cuda->cudaGetDeviceProperties(kLegacy, properties.data(), 0));
  EXPECT_ERROR(cuda->cudaDeviceSynchronize(kLegacy), LAUNCH_FAILED);
  EXPECT_OK(cuda->cudaSetDevice(kLegacy, 0));
  EXPECT_OK(cuda->cudaDeviceSynchronize(kLegacy));
}

TEST_F(Watched, TraceShowsALaunchsShapeAndTheDriversReason) {
  const RuntimeOn cuda(13000, MachineThatFails({}));
  cuda->cudaLaunchKernel(kLegacy, nullptr, {4, 2, 1}, {32, 1, 1}, nullptr, 0, nullptr);
  EXPECT_THAT(trace->back(), HasSubstr(R"("grid":[4,2,1],"block":[32,1,1])"));
  cuda->cudaStreamDestroy(kLegacy, nullptr);
  EXPECT_THAT(trace->back(), HasSubstr(R"(ResourceHandle","reason":"the stream is null")"));
}

TEST_F(Watched, NvmlFailsInAnyRevisionByDeviceAndByRank) {
  const auto nvml = nvml::NewDispatcher(
      MachineThatFails({"nvmlInit_v2=DRIVER_NOT_LOADED@1", "nvmlShutdown=999,rank=2",
                        "nvmlDeviceGetPowerUsage=NOT_SUPPORTED,device=1,rank=3"}),
      3);
  unsigned number = 0;
  EXPECT_EQ(nvml->InitV1(), NVML_ERROR_DRIVER_NOT_LOADED);
  EXPECT_EQ(nvml->DeviceGetCount(&number), NVML_ERROR_UNINITIALIZED);
  ASSERT_EQ(nvml->Init(), NVML_SUCCESS);
  for (const unsigned index : {0, 1}) {
    nvmlDevice_t device = nullptr;
    ASSERT_EQ(nvml->DeviceGetHandleByIndex(index, &device), NVML_SUCCESS);
    EXPECT_EQ(nvml->DeviceGetPowerUsage(device, &number),
              index == 1 ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS);
  }
  EXPECT_EQ(nvml->DeviceGetCount(&number), NVML_SUCCESS);
  EXPECT_THAT(trace->back(), HasSubstr(R"({"count":2,"revision":"nvmlDeviceGetCount_v2",)"
                                       R"("result":"NVML_SUCCESS"})"));
  EXPECT_EQ(nvml->Shutdown(), NVML_SUCCESS);
}

TEST_F(Watched, SweepFailsNvmlAndOnlyTheDriverUnderTheRuntime) {
  const MachinePtr machine = MachineThatFails({});
  ASSERT_EQ(nvml::NewDispatcher(machine)->Init(), NVML_SUCCESS);
  int count = 0;
  ASSERT_OK(RuntimeOn(13000, machine)->cudaGetDeviceCount(kLegacy, &count));
  std::vector<std::string> rules;
  for (const FaultRule& rule : model::PlanSweep(Read(machine), 1)) {
    if (rule.persistent) rules.push_back(rule.ToString());
  }
  EXPECT_THAT(rules, ElementsAre("cuInit=NO_DEVICE", "cuDeviceGetCount=DEINITIALIZED",
                                 "nvmlInit=DRIVER_NOT_LOADED"));
}

}  // namespace
}  // namespace cuseam::test
