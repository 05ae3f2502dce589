// A refusal has a reason, which reaches errors, traces and runs that explain.

#include <thread>

#include <gmock/gmock.h>

#include "cuseam/driver/check.h"
#include "cuseam/driver/tracing_driver.h"
#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/fake_driver/nvml/dispatcher.h"
#include "cuseam/fake_driver/test_libraries.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

using model::NoteKind;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

std::string MessageOf(const Result<>& result) { return result ? "" : result.error().message; }

TEST(Reasons, TellApartTheChecksThatShareACode) {
  Session gpu(std::make_unique<FakeDriver>());
  const auto memory = gpu.Create(kPage, Session::OnDevice());
  const CUdeviceptr range = gpu.Reserve(2 * kPage);
  const auto map = [&](CUdeviceptr at) {
    return MessageOf(CUSEAM_CALL(gpu.cu, MemMap, at, kPage, 0, memory, 0));
  };
  EXPECT_EQ(map(range), "");
  EXPECT_EQ(map(range),
            "cuMemMap failed with CUDA_ERROR_INVALID_VALUE (1: invalid argument): the range is "
            "already mapped");
  EXPECT_THAT(map(range + 512), EndsWith("the address is not a multiple of 2 MiB"));
  EXPECT_THAT(map(range + 2 * kPage), EndsWith("the address is not in a reservation"));
  EXPECT_THAT(MessageOf(CUSEAM_CALL(gpu.cu, MemsetD8, gpu.Allocate(100) + 96, 0, 8)),
              EndsWith("8 bytes at offset 96 go past the end of an allocation of 100"));
  EXPECT_THAT(MessageOf(CUSEAM_CALL(gpu.cu, StreamDestroy, nullptr)),
              EndsWith("the stream is null"));
}

TEST(Reasons, NameTheRevisionThatALookUpsSignatureDoesNotSuit) {
  FakeDriver fake;
  const ForwardingDriver driver(static_cast<IDriver&>(fake));
  EXPECT_EQ(driver.LookUp<CUresult(CUstream, CUcontext*)>("cuStreamGetCtx", 13020).error().message,
            "cuStreamGetCtx at version 13.2 is cuStreamGetCtx_v2(CUstream stream, CUcontext* "
            "context, CUgreenCtx* green), which the signature that was given does not suit");
  EXPECT_ERROR(ValueOrThrow(driver.LookUp<CUresult(int)>("cuCheckpointProcessLock", 12080))(0),
               NOT_SUPPORTED);
  EXPECT_THAT(fake.machine().Inspect().unmodelled,
              ElementsAre(HasSubstr("cuCheckpointProcessLock")));
}

TEST(Reasons, BelongToOneThreadsLatestCallOfAnEntryPoint) {
  Session gpu(std::make_unique<FakeDriver>());
  const auto why = [&] {
    return gpu.cu.WhyRefused(EntryPoint::kMemAlloc, CUDA_ERROR_INVALID_VALUE);
  };
  CUdeviceptr address = 0;
  EXPECT_ERROR(gpu.cu.MemAlloc(&address, 0), INVALID_VALUE);
  gpu.NewStream();
  EXPECT_EQ(why(), "the size is 0");
  EXPECT_EQ(gpu.cu.WhyRefused(EntryPoint::kMemFree, CUDA_ERROR_INVALID_VALUE), "");
  EXPECT_EQ(gpu.cu.WhyRefused(EntryPoint::kMemAlloc, CUDA_ERROR_OUT_OF_MEMORY), "");
  std::thread([&] { EXPECT_EQ(why(), ""); }).join();
  gpu.Allocate(4);
  EXPECT_EQ(why(), "");
}

TEST(Reasons, NameWhatSpoiledACaptureOrAContextEarlier) {
  Session gpu(std::make_unique<FakeDriver>(MachineDescription{.hang_after_seconds = 0.01}));
  CUstream stream = gpu.NewStream();
  CUdeviceptr address = 0;
  CUgraph graph = nullptr;
  ASSERT_OK(gpu.cu.StreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  EXPECT_ERROR(gpu.cu.MemAlloc(&address, 4), STREAM_CAPTURE_UNSUPPORTED);
  EXPECT_THAT(MessageOf(CUSEAM_CALL(gpu.cu, StreamEndCapture, stream, &graph)),
              HasSubstr("invalidated earlier: the call may synchronise"));

  gpu.Block(stream);
  EXPECT_ERROR(gpu.cu.StreamSynchronize(stream), LAUNCH_TIMEOUT);
  EXPECT_THAT(MessageOf(CUSEAM_CALL(gpu.cu, MemAlloc, &address, 4)),
              EndsWith("the context has faulted: its work hung"));
}

TEST(Reasons, SayThatAFaultWasInjected) {
  MachineDescription machine;
  ValueOrThrow(machine.Set("fail", "cuMemAlloc=OUT_OF_MEMORY"));
  Session gpu(std::make_unique<FakeDriver>(machine));
  CUdeviceptr address = 0;
  EXPECT_THAT(MessageOf(CUSEAM_CALL(gpu.cu, MemAlloc, &address, 4)),
              EndsWith("a fault rule says so: cuMemAlloc=OUT_OF_MEMORY"));
}

TEST(Reasons, AreInBothKindsOfTrace) {
  std::string inner;
  const std::string outer = WriteTemporary("outer.json", "");
  const auto fake = DriverOn(NewMachine("13.0", false, [&](std::string_view line) {
    inner += line;
    return true;
  }));
  const auto traced = ValueOrThrow(TracingDriver::Create(*fake, outer));
  EXPECT_ERROR(traced->Init(1), INVALID_VALUE);
  EXPECT_OK(traced->Init(0));
  for (const std::string& trace : {inner, ReadFile(outer)}) {
    EXPECT_THAT(trace, HasSubstr(R"(_INVALID_VALUE","reason":"the flags must be 0"})"));
    EXPECT_THAT(trace, HasSubstr(R"("result":"CUDA_SUCCESS"})"));
  }
}

TEST(Reasons, AreToldOnceAndOnlyIfTheRunExplains) {
  for (const bool explains : {false, true}) {
    const MachinePtr live_machine = NewMachine("13.0", explains);
    Session gpu(DriverOn(live_machine));
    CUstream stream = gpu.NewStream();
    gpu.Block(stream);
    EXPECT_ERROR(gpu.cu.StreamQuery(stream), NOT_READY);
    CUdevice device = 0;
    for (int turn = 0; turn < 2; ++turn) EXPECT_ERROR(gpu.cu.DeviceGet(&device, 3), INVALID_DEVICE);
    EXPECT_EQ(Journalled(live_machine, NoteKind::kRefused),
              std::vector<std::string>(explains ? 1 : 0,
                                       "cuDeviceGet gave CUDA_ERROR_INVALID_DEVICE: there is no "
                                       "device 3: the process sees 1 device"));
  }
}

TEST(Reasons, OfNvmlLeaveOutTheQuestionHowMany) {
  const MachinePtr live_machine = NewMachine("13.0", true);
  const auto nvml = nvml::NewDispatcher(live_machine);
  nvmlDevice_t device = nullptr;
  unsigned count = 0;
  EXPECT_EQ(nvml->DeviceGetCount(&count), NVML_ERROR_UNINITIALIZED);
  ASSERT_EQ(nvml->Init(), NVML_SUCCESS);
  ASSERT_EQ(nvml->DeviceGetHandleByIndex(0, &device), NVML_SUCCESS);
  const Session user(DriverOn(live_machine));
  EXPECT_EQ(nvml->DeviceGetComputeRunningProcesses(device, &count, nullptr),
            NVML_ERROR_INSUFFICIENT_SIZE);
  EXPECT_THAT(
      Journalled(live_machine, NoteKind::kRefused),
      ElementsAre(
          R"(nvmlDeviceGetCount_v2 gave "Uninitialized": NVML is not initialised in this process)"));
}

TEST(Reasons, OfTheRuntimeAreItsOwnOrTheDrivers) {
  const MachinePtr live_machine = NewMachine("13.0", true);
  const RuntimeOn cuda(13000, live_machine);
  EXPECT_ERROR(cuda->cudaGetDevice(kLegacy, nullptr), INVALID_VALUE);
  EXPECT_ERROR(cuda->cudaSetDevice(kLegacy, 1), INVALID_DEVICE);
  EXPECT_ERROR(cuda->cudaStreamDestroy(kLegacy, nullptr), INVALID_HANDLE);
  EXPECT_THAT(
      Journalled(live_machine, NoteKind::kRefused),
      ElementsAre("cudaGetDevice gave cudaErrorInvalidValue: the pointer for a result is null",
                  "cudaSetDevice gave cudaErrorInvalidDevice: there is no device 1: the process "
                  "sees 1 device",
                  "cuStreamDestroy_v2 gave CUDA_ERROR_INVALID_HANDLE: the stream is null",
                  "cudaStreamDestroy gave cudaErrorInvalidResourceHandle: the stream is null"));
  EXPECT_THAT(Journalled(live_machine, NoteKind::kRuntimeTooNew), IsEmpty());
}

TEST(RuntimeTooNew, IsJournalledInSilenceOnceACallFailsForIt) {
  const MachinePtr live_machine = NewMachine("12.2", false);
  int number = 0;
  testing::internal::CaptureStderr();
  const RuntimeOn major(13010, live_machine);
  EXPECT_OK(major->cudaDriverGetVersion(kLegacy, &number));
  EXPECT_THAT(Journalled(live_machine, NoteKind::kRuntimeTooNew), IsEmpty());
  EXPECT_EQ(major->cudaGetDeviceCount(kLegacy, &number), runtime::kInsufficientDriver);
  EXPECT_EQ(major->cudaGetDevice(kLegacy, &number), runtime::kInsufficientDriver);

  const RuntimeOn minor(12090, live_machine);
  EXPECT_OK(minor->cudaGetDevice(kLegacy, &number));
  EXPECT_EQ(minor->cudaStreamGetDevice(kLegacy, nullptr, &number),
            runtime::kCallRequiresNewerDriver);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_THAT(Journalled(live_machine, NoteKind::kRuntimeTooNew),
              ElementsAre("runtime 13.1 needs driver 13.0 or later",
                          "cudaStreamGetDevice of runtime 12.9 needs driver 12.8 or later"));
}

TEST(KernelNames, AreDemangledForPeopleAndNotInTheReportsKeys) {
  const auto launch = [](Session& gpu) {
    CUmodule module = nullptr;
    CUfunction function = nullptr;
    Must(gpu.cu.ModuleLoadData(&module, ".version 7.8 .target sm_80 .entry _Z4workv() {}"));
    EXPECT_THAT(MessageOf(CUSEAM_CALL(gpu.cu, ModuleGetFunction, &function, module, "work")),
                EndsWith("no kernel work, but there is one whose mangled name is _Z4workv"));
    Must(gpu.cu.ModuleGetFunction(&function, module, "_Z4workv"));
    return MessageOf(CUSEAM_CALL(gpu.cu, LaunchKernel, function, 1, 1, 1, 1, 1, 1, 0, nullptr,
                                 nullptr, nullptr));
  };
  const FakeMachine failing({.kernels = KernelPolicy::kFail});
  Session gpu(std::make_unique<FakeDriver>(failing));
  testing::internal::CaptureStderr();
  EXPECT_THAT(launch(gpu), HasSubstr("kernel work() has no stand-in"));
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::AllOf(testing::StartsWith("cuseam: work() has no stand-in"),
                             EndsWith("needs the name _Z4workv\n")));
  EXPECT_THAT(failing.Inspect().unmodelled, ElementsAre("kernel _Z4workv"));
  EXPECT_THAT(failing.Inspect().Summary(), testing::Contains("not modelled: kernel work()"));

  static_cast<FakeDriver&>(gpu.cu).AddStandIn(
      "_Z4workv", [](const KernelLaunch&) { throw std::runtime_error("trap"); });
  launch(gpu);
  EXPECT_THAT(MessageOf(CUSEAM_CALL(gpu.cu, CtxSynchronize)), HasSubstr("kernel work() faulted"));

  const FakeMachine skipping({.kernels = KernelPolicy::kSkip});
  Session other(std::make_unique<FakeDriver>(skipping));
  launch(other);
  EXPECT_THAT(skipping.Inspect().skipped_kernels, ElementsAre(testing::Key("_Z4workv")));
  EXPECT_THAT(skipping.Inspect().Summary(), testing::Contains("skipped kernel: work() x1"));
}

}  // namespace
}  // namespace cuseam::test
