// The order of tear-down, and every failure on the way.

#include "cuseam/driver/check.h"
#include "cuseam/driver/mock_driver.h"
#include "cuseam/fake_driver/testing/fixtures.h"
#include "cuseam/fake_driver/testing/matchers.h"
#include "cuseam/fake_driver/testing/sweep.h"
#include "cuseam/green_context/partition.h"
#include "cuseam/green_context/scope.h"

namespace cuseam {
namespace {

using testing::_;
using testing::Return;

class TearDownOrder : public FakeDriverTest {
 protected:
  TearDownOrder() { mock.DelegateTo(driver()); }

  testing::NiceMock<MockDriver> mock;
};

TEST_F(TearDownOrder, IsWorkThenStreamsThenTheContextThenThePrimary) {
  GreenContext green = ValueOrThrow(GreenContext::Create(mock, 0, 16));
  CUstream usual = ValueOrThrow(green.NextStream());
  CUstream urgent = ValueOrThrow(green.NextStream(-1));

  const testing::InSequence in_order;
  EXPECT_CALL(mock, CtxPushCurrent(green.context()));
  EXPECT_CALL(mock, CtxSynchronize()).WillOnce(Return(CUDA_ERROR_ILLEGAL_ADDRESS));
  EXPECT_CALL(mock, StreamDestroy(usual));
  EXPECT_CALL(mock, StreamDestroy(urgent));
  EXPECT_CALL(mock, GreenCtxDestroy(green.handle()));
  EXPECT_CALL(mock, DevicePrimaryCtxRelease(0));
  EXPECT_THAT(green.Reset(), FailsWith(CUDA_ERROR_ILLEGAL_ADDRESS));
}

TEST_F(TearDownOrder, WaitsForAnOwnedStream) {
  const GreenStream stream =
      ValueOrThrow(ValueOrThrow(GreenContext::Create(mock, 0, 16)).CreateStream());

  const testing::InSequence in_order;
  EXPECT_CALL(mock, StreamSynchronize(stream.get()));
  EXPECT_CALL(mock, StreamDestroy(stream.get()));
  EXPECT_CALL(mock, GreenCtxDestroy(_));
}

TEST_F(FakeDriverTest, APooledStreamCostsNoCallOnceItExists) {
  RecordingDriver recording(driver());
  const GreenContext green =
      ValueOrThrow(GreenContext::Create(recording, 0, 16, {.streams_per_priority = 1}));
  recording.TakeCalls();
  for (int i = 0; i < 100; ++i) ValueOrThrow(green.NextStream());
  EXPECT_THAT(recording.TakeCalls(), CallsAre({EntryPoint::kGreenCtxStreamCreate}));
}

TEST_F(FakeDriverTest, SizesComeFromTheDriverOnAnotherChip) {
  Configure("gpus", "A100");
  EXPECT_THAT(PlanBySizes({driver(), 0}, {1, 5, 17}), SucceedsWith(Layout{{4, 6, 18}, 80}));
}

// Only a pop that fails can leave another context current.
class WatchingTheContext : public ForwardingDriver {
 public:
  using ForwardingDriver::ForwardingDriver;
  ~WatchingTheContext() override { EXPECT_EQ(depth_, 0); }

  CUresult CtxPushCurrent(CUcontext context) override {
    const CUresult result = target().CtxPushCurrent(context);
    depth_ += static_cast<int>(result == CUDA_SUCCESS);
    return result;
  }

  CUresult CtxPopCurrent(CUcontext* context) override {
    --depth_;
    return target().CtxPopCurrent(context);
  }

 private:
  int depth_ = 0;
};

void UseEverything(IDriver& fake) {
  WatchingTheContext driver(fake);
  GreenOptions options{.allow_fallback = true};
  if (driver.Version() >= 13010) options.workqueues.emplace();
  const Partition top = ValueOrThrow(PartitionBySizes({driver, 0}, {72, 56}, options));
  const Partition halves = ValueOrThrow(PartitionEqually(top.parts[1], 2, options));
  const GreenStream owned = ValueOrThrow(halves.parts[0].CreateStream());
  const GreenScope outer = ValueOrThrow(GreenScope::Enter(top.parts[0], owned.get()));
  const GreenScope inner = ValueOrThrow(GreenScope::Enter(halves.parts[1]));
  const OwnedEvent event = ValueOrThrow(CreateEvent(driver));
  ValueOrThrow(top.parts[0].RecordEvent(event.get()));
  ValueOrThrow(top.remainder.WaitEvent(event.get()));
}

TEST(GreenContext, TheSweepFindsNothing) {
  for (const char* release : {"12.2", "12.4", "13.2"}) {
    testing::internal::CaptureStderr();  // Destructors say so when a release fails.
    const SweepResult result = Sweep(UseEverything, {ValueOrThrow(DescribeMachine(release))});
    testing::internal::GetCapturedStderr();
    EXPECT_TRUE(FoundNothing(result)) << release;
  }
}

}  // namespace
}  // namespace cuseam
