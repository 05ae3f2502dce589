#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cuseam/driver/faulty_driver.h"
#include "cuseam/driver/text.h"
#include "cuseam/driver/tracing_driver.h"
#include "cuseam/fake_driver/testing/fixtures.h"
#include "cuseam/fake_driver/testing/matchers.h"
#include "cuseam/tests/support/printers.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam {
namespace {

using testing::ElementsAre;

FaultRule Rule(const char* text) { return ValueOrThrow(FaultRule::Parse(text)); }

TEST(FaultRule, HasOneSpellingForMany) {
  for (const char* text :
       {"cuMemAlloc=OUT_OF_MEMORY@3+,device=1,rank=2", "cuMemAlloc_v2=2@3+,rank=2,device=1",
        " CUMEMALLOC = cuda_error_out_of_memory @ 3+ , Device=1, rank = 2"}) {
    EXPECT_EQ(Rule(text).ToString(), "cuMemAlloc=OUT_OF_MEMORY@3+,device=1,rank=2");
  }
  EXPECT_EQ(Rule("cuInit=100@1+").ToString(), "cuInit=NO_DEVICE");
  EXPECT_EQ(Rule("cuInit=100@1").ToString(), "cuInit=NO_DEVICE@1");
}

TEST(FaultRule, TakesTheErrorsOfItsFunctionsLibrary) {
  for (const char* text : {"cudaMalloc=cudaErrorMemoryAllocation", "cudamalloc=memoryallocation",
                           "cudaMalloc=2", "cudaMalloc=OUT_OF_MEMORY"}) {
    EXPECT_EQ(Rule(text).ToString(), "cudaMalloc=cudaErrorMemoryAllocation");
  }
  for (const char* text : {"nvmlInit_v2=NVML_ERROR_DRIVER_NOT_LOADED", "nvmlInit=9"})
    EXPECT_EQ(Rule(text).ToString(), "nvmlInit=DRIVER_NOT_LOADED");
  EXPECT_NE(Rule("nvmlInit=1"), Rule("cuInit=1"));
}

TEST(FaultRule, SaysWhatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "is not a rule"},
      {"cuInit=1=2", "is not a rule"},
      {"cuStreamSynchronise=1", "The nearest is cuStreamSynchronize"},
      {"cuInit=CUDA_ERROR_NO_DEVICES", "The nearest is NO_DEVICE"},
      {"cuInit=12345", "unknown error '12345'"},
      {"cudaMaloc=2", "The nearest is cudaMalloc"},
      {"cudaMalloc=GPU_IS_LOST", "Give a cudaError_t"},
      {"nvmlInit=LAUNCH_FAILED", "Give an nvmlReturn_t"},
      {"cuInit=0", "not success"},
      {"cuInit=1@0", "is not an occurrence"},
      {"cuInit=1@99999999999999999999", "is not an occurrence"},
      {"cuInit=1,gpu=1", "is neither device"},
      {"cuInit=1,rank=-1", "is neither device"},
      {"cuInit=1,rank=1,rank=2", "rank is given twice"},
  };
  for (const auto& [text, message] : cases)
    EXPECT_THAT(FaultRule::Parse(text), FailsSaying(message)) << text;
}

class Decorator : public FakeDriverTest {
 protected:
  Decorator() : FakeDriverTest(ValueOrThrow(DescribeMachine("13.0", "2xH100"))) {
    UsePrimaryContext();
  }

  const std::string path = test::WriteTemporary("trace.json", "");
};

TEST_F(Decorator, FailsByOccurrenceDeviceAndRank) {
  FaultyDriver faulty(driver(),
                      {Rule("cuCtxSynchronize=700@2"), Rule("cuCtxSynchronize=719@4+,device=0"),
                       Rule("cuDeviceTotalMem=101,device=1"), Rule("cuCtxSynchronize=1,rank=4"),
                       Rule("cuCtxSynchronize=1,device=1"), Rule("cuInit=100,rank=3")},
                      3);
  std::vector<int> results(5);
  for (int& result : results) result = faulty.CtxSynchronize();
  EXPECT_THAT(results, ElementsAre(0, 700, 0, 719, 719));
  std::size_t bytes = 0;
  EXPECT_ERROR(faulty.DeviceTotalMem(&bytes, 1), INVALID_DEVICE);
  EXPECT_EQ(bytes, 0);
  EXPECT_OK(faulty.DeviceTotalMem(&bytes, 0));
  EXPECT_THAT(faulty.UnfiredRules(),
              ElementsAre(Rule("cuCtxSynchronize=1,device=1"), Rule("cuInit=100,rank=3")));
}

TEST_F(Decorator, WarnsOfARuleThatNeverFired) {
  testing::internal::CaptureStderr();
  EXPECT_OK(FaultyDriver(driver(), {Rule("cuMemFree=1")}).CtxSynchronize());
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "cuseam: rule never fired: cuMemFree=INVALID_VALUE\n");
}

TEST_F(Decorator, TracesArgumentsOutputsAndResults) {
  CUdeviceptr address = 0;
  {
    const auto traced = ValueOrThrow(TracingDriver::Create(driver(), path));
    CUmodule module = nullptr;
    traced->MemAlloc(&address, 64);
    traced->ModuleLoad(&module, "a\"b\\\n\xff é");
    traced->MemFreeAsync(address, CU_STREAM_LEGACY);
    traced->SetEnabled(false);
    traced->CtxSynchronize();
  }
  const auto events = nlohmann::json::parse(test::ReadFile(path));
  ASSERT_EQ(events.size(), 7);
  EXPECT_EQ(events[1]["args"], nlohmann::json({{"address", internal::Hex(address)},
                                               {"size", 64},
                                               {"revision", "cuMemAlloc_v2"},
                                               {"result", "CUDA_SUCCESS"}}));
  EXPECT_EQ(events[2]["args"]["path"], "a\"b\\\n\uFFFD é");
  EXPECT_EQ(events[2]["args"]["result"], "CUDA_ERROR_FILE_NOT_FOUND");
  EXPECT_EQ(events[4]["args"]["name"], "the legacy stream");
  EXPECT_EQ(events[5]["tid"], events[4]["tid"]);
  EXPECT_THAT(TracingDriver::Create(driver(), "/no/such/trace"), FailsSaying("No such file"));
}

TEST_F(Decorator, TracesArraysAsFarAsTheirCounts) {
  CUgraph graph = nullptr;
  CUgraphNode nodes[3] = {};
  ASSERT_OK(driver().GraphCreate(&graph, 0));
  {
    const auto traced = ValueOrThrow(TracingDriver::Create(driver(), path));
    std::size_t count = std::size(nodes);
    traced->GraphAddEmptyNode(&nodes[0], graph, std::end(nodes), 0);
    traced->GraphAddEmptyNode(&nodes[1], graph, nodes, 1);
    traced->GraphGetNodes(graph, nodes, &count);
  }
  EXPECT_OK(driver().GraphDestroy(graph));
  const auto events = nlohmann::json::parse(test::ReadFile(path));
  const auto node_of = [&](int call) { return events.at(call)["args"]["node"]; };
  EXPECT_EQ(events.at(1)["args"]["dependencies"], nlohmann::json::array());
  EXPECT_EQ(events.at(2)["args"]["dependencies"], nlohmann::json::array({node_of(1)}));
  EXPECT_EQ(events.at(3)["args"]["nodes"], nlohmann::json::array({node_of(1), node_of(2)}));
}

TEST_F(Decorator, TracesTheMembersOfStructuresOnlyAfterASuccess) {
  CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location = {CU_MEM_LOCATION_TYPE_DEVICE, 1}};
  char bytes[2][8] = {};
  const CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_HOST,
                           .srcHost = bytes[0],
                           .srcPitch = 4,
                           .dstMemoryType = CU_MEMORYTYPE_HOST,
                           .dstHost = bytes[1],
                           .dstPitch = 4,
                           .WidthInBytes = 3,
                           .Height = 2};
  {
    const auto traced = ValueOrThrow(TracingDriver::Create(driver(), path));
    std::size_t granularity = 0;
    CUdevResource resource{};
    traced->MemGetAllocationGranularity(&granularity, &properties,
                                        CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    traced->Memcpy2D(&copy);
    traced->DeviceGetDevResource(0, &resource, CU_DEV_RESOURCE_TYPE_SM);
    traced->DeviceGetDevResource(9, &resource, CU_DEV_RESOURCE_TYPE_SM);
  }
  const auto events = nlohmann::json::parse(test::ReadFile(path));
  EXPECT_EQ(events.at(1)["args"]["properties"]["location"]["id"], 1);
  EXPECT_EQ(events.at(2)["args"]["copy"]["WidthInBytes"], 3);
  EXPECT_EQ(events.at(3)["args"]["resource"]["smCount"], 132);
  EXPECT_TRUE(events.at(4)["args"]["resource"].is_string());
}

}  // namespace
}  // namespace cuseam
