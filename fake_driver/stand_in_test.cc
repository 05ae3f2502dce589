#include "cuseam/fake_driver/stand_in.h"

#include <gmock/gmock.h>

#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;
using Body = std::function<void(const KernelLaunch&, std::uint64_t address)>;

class OneKernel : public Session {
 public:
  explicit OneKernel(MachineDescription machine = {})
      : Session(std::make_unique<FakeDriver>(std::move(machine))) {
    CUmodule module = nullptr;
    Must(cu.ModuleLoadData(&module, ".version 7.8 .target sm_80 .entry work(.param .u64 p) {}"));
    Must(cu.ModuleGetFunction(&function_, module, "work"));
  }

  FakeDriver& fake() { return static_cast<FakeDriver&>(cu); }

  CUresult Launch(CUdeviceptr address, CUstream stream = nullptr) {
    void* arguments[] = {&address};
    return cu.LaunchKernel(function_, 3, 1, 1, 32, 1, 1, 0, stream, arguments, nullptr);
  }

  void Start(CUdeviceptr address, const Body& body, CUstream stream = nullptr) {
    fake().AddStandIn("work", [body](const KernelLaunch& launch) {
      body(launch, launch.Argument<std::uint64_t>(0));
    });
    Must(Launch(address, stream));
  }

 private:
  CUfunction function_ = nullptr;
};

TEST(StandIn, GetsItsGridAndItsMemory) {
  OneKernel gpu;
  const CUdeviceptr memory = gpu.Allocate(8);
  gpu.Start(memory, [](const KernelLaunch& launch, std::uint64_t address) {
    launch.View<unsigned>(address, 2)[1] = launch.grid()[0] * launch.block()[0];
  });
  EXPECT_EQ(gpu.Read(memory + 4), 96);
}

TEST(StandIn, AFaultIsSticky) {
  const std::pair<Body, CUresult> cases[] = {
      {[](auto& launch, auto at) { launch.template View<char>(at, 9); },
       CUDA_ERROR_ILLEGAL_ADDRESS},
      {[](auto& launch, auto at) { launch.template View<char>(at, 4)[4] = 0; },
       CUDA_ERROR_ILLEGAL_ADDRESS},
      {[](auto& launch, auto at) { launch.MulticastStore(at, 1); }, CUDA_ERROR_ILLEGAL_ADDRESS},
      {[](auto& launch, auto at) { launch.template View<int>(at + 1, 1); },
       CUDA_ERROR_MISALIGNED_ADDRESS},
      {[](auto& launch, auto) { launch.template Argument<int>(0); }, CUDA_ERROR_LAUNCH_FAILED},
      {[](auto&, auto) { throw std::runtime_error("trap"); }, CUDA_ERROR_LAUNCH_FAILED},
  };
  for (const auto& [body, error] : cases) {
    OneKernel gpu;
    CUdeviceptr memory = gpu.Allocate(8);
    gpu.Start(memory, body);
    EXPECT_EQ(gpu.cu.CtxSynchronize(), error);
    EXPECT_EQ(gpu.cu.MemAlloc(&memory, 8), error);
  }
}

TEST(StandIn, AWaitLetsOtherStreamsRunAndHonoursItsDeadline) {
  OneKernel gpu;
  const CUdeviceptr flag = gpu.Allocate(4);
  gpu.Write(flag, 0);
  std::vector<bool> met;
  const auto is_set = [](unsigned value) { return value == 1; };
  gpu.Start(flag, [&](const KernelLaunch& launch, std::uint64_t address) {
    met.push_back(launch.WaitUntil<unsigned>(address, [](unsigned) { return false; }, 1ms));
    met.push_back(launch.WaitUntil<unsigned>(address, is_set, 30s));
  });
  EXPECT_OK(gpu.cu.StreamWriteValue32(gpu.NewStream(), flag, 1, 0));
  EXPECT_OK(gpu.cu.CtxSynchronize());
  EXPECT_THAT(met, testing::ElementsAre(false, true));
}

TEST(StandIn, UnderTheLazyScheduleTheNewestStreamsKernelRunsFirst) {
  OneKernel gpu({.schedule = ScheduleKind::kLazy, .flush_after_seconds = 30});
  std::vector<std::uint64_t> order;
  gpu.Start(
      1, [&](const KernelLaunch&, std::uint64_t id) { order.push_back(id); }, gpu.NewStream());
  for (const int id : {2, 3}) ASSERT_OK(gpu.Launch(id, gpu.NewStream()));
  EXPECT_THAT(order, testing::IsEmpty());
  EXPECT_OK(gpu.cu.CtxSynchronize());
  EXPECT_THAT(order, testing::ElementsAre(3, 2, 1));
}

TEST(StandIn, OneThatWaitsInVainIsAHang) {
  OneKernel gpu({.hang_after_seconds = 1});
  const CUdeviceptr flag = gpu.Allocate(4);
  gpu.Write(flag, 7);
  gpu.Start(flag, [](const KernelLaunch& launch, std::uint64_t address) {
    (void)launch.WaitUntil<unsigned>(address, [](unsigned) { return false; }, 60s);
  });
  EXPECT_ERROR(gpu.cu.CtxSynchronize(), LAUNCH_TIMEOUT);
  EXPECT_THAT(
      gpu.fake().machine().Inspect().hangs,
      testing::ElementsAre(testing::ContainsRegex("waits in work for the word at .* and it is 7")));
}

TEST(StandIn, StoresToAndReducesOverAMulticastGroup) {
  OneKernel gpu(ValueOrThrow(DescribeMachine("13.0", "3xH100")));
  const auto [all, members] = gpu.NewMulticast(3);
  gpu.Start(all, [](const KernelLaunch& launch, std::uint64_t address) {
    launch.MulticastStore(address + 4, launch.MulticastReduce<unsigned>(address));
  });
  for (const CUdeviceptr member : members) EXPECT_EQ(gpu.Read(member + 4), 7);
}

TEST(StandIn, AKernelWithoutOneFailsByNameOrIsCounted) {
  testing::internal::CaptureStderr();
  EXPECT_ERROR(OneKernel({.kernels = KernelPolicy::kFail}).Launch(0), NOT_SUPPORTED);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("work has no stand-in"));

  OneKernel skipping({.kernels = KernelPolicy::kSkip});
  EXPECT_OK(skipping.Launch(0));
  EXPECT_OK(skipping.Launch(0));
  EXPECT_OK(skipping.cu.CtxSynchronize());
  EXPECT_THAT(skipping.fake().machine().Inspect().skipped_kernels,
              testing::ElementsAre(testing::Pair("work", 2)));
}

}  // namespace
}  // namespace cuseam::test
