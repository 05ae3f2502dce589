// Faults with green contexts that real projects shipped: the faulty client, and then cuseam.

#include <algorithm>
#include <set>

#include "cuseam/driver/check.h"
#include "cuseam/fake_driver/testing/fixtures.h"
#include "cuseam/fake_driver/testing/matchers.h"
#include "cuseam/green_context/partition.h"
#include "cuseam/green_context/scope.h"
#include "cuseam/tests/support/printers.h"

namespace cuseam::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

class GreenRegression : public FakeDriverTest {
 protected:
  GreenRegression() : FakeDriverTest({.schedule = ScheduleKind::kLazy, .flush_after_seconds = 30}) {
    UsePrimaryContext();
    CUSEAM_CALL_OR_THROW(cu, DeviceGetDevResource, 0, &all, CU_DEV_RESOURCE_TYPE_SM);
  }

  // Into `groups` and `rest`.
  CUresult Split(const CUdevResource input, unsigned wanted, unsigned size) {
    count = wanted;
    return cu.DevSmResourceSplitByCount(groups, &count, &input, &rest, 0, size);
  }

  OwnedGreenContext ByHand(unsigned size) {
    CUdevResourceDesc description = nullptr;
    CUgreenCtx green = nullptr;
    Split(all, 1, size);
    cu.DevResourceGenerateDesc(&description, groups, 1);
    cu.GreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
    return {cu, green};
  }

  OwnedStream StreamIn(CUgreenCtx green) {
    CUstream stream = nullptr;
    cu.GreenCtxStreamCreate(&stream, green, CU_STREAM_NON_BLOCKING, 0);
    return {cu, stream};
  }

  std::size_t SmsReachedFrom(std::initializer_list<CUgreenCtx> contexts) {
    std::set<unsigned> sms;
    cu.AddStandIn("look", [&](const KernelLaunch& launch) {
      sms.insert(launch.sms().begin(), launch.sms().end());
    });
    CUmodule module = nullptr;
    CUfunction look = nullptr;
    cu.ModuleLoadData(&module, ".version 7.8 .target sm_80 .entry look() {}");
    cu.ModuleGetFunction(&look, module, "look");
    for (CUgreenCtx green : contexts) {
      cu.LaunchKernel(look, 1, 1, 1, 1, 1, 1, 0, StreamIn(green).get(), nullptr, nullptr);
      cu.CtxSynchronize();
    }
    cu.ModuleUnload(module);
    return sms.size();
  }

  std::ptrdiff_t Live(const char* kind) {
    return std::ranges::count(machine().Inspect().leaks, kind, &Leak::kind);
  }

  FakeDriver& cu = driver();
  CUdevResource all{};
  CUdevResource rest{};
  CUdevResource groups[16] = {};
  unsigned count = 0;
};

// pytorch#195378
TEST_F(GreenRegression, ContextsFromSeparateSplitsShareSms) {
  EXPECT_EQ(SmsReachedFrom({ByHand(10).get(), ByHand(17).get()}), 24);

  const Partition siblings = ValueOrThrow(PartitionBySizes({cu, 0}, {10, 17}));
  EXPECT_EQ(SmsReachedFrom({siblings.parts[0].handle(), siblings.parts[1].handle()}), 16 + 24);
  EXPECT_EQ(siblings.parts[0].sm_count(), 16);
}

// flashinfer#1190
TEST_F(GreenRegression, ARemainderIsSplitAgain) {
  ASSERT_OK(Split(all, 1, 56));
  EXPECT_ERROR(Split(rest, 1, 72), INVALID_RESOURCE_CONFIGURATION);

  RecordingDriver recording(cu);
  EXPECT_THAT(PlanBySizes({recording, 0}, {56, 72}), SucceedsWith(Layout{{56, 72}, 4}));
  EXPECT_THAT(recording.TakeCalls(), Contains(EntryPoint::kGreenCtxCreate));
  EXPECT_EQ(Live("green context"), 0);
}

// cuda-python#2025
TEST_F(GreenRegression, ASplitThatAddsUpDoesNotFitTheChip) {
  EXPECT_OK(Split(all, 16, 8));
  EXPECT_EQ(count, 15);
  CU_DEV_SM_RESOURCE_GROUP_PARAMS halves[] = {{64}, {64}};
  EXPECT_ERROR(cu.DevSmResourceSplit(groups, 2, &all, &rest, 0, halves),
               INVALID_RESOURCE_CONFIGURATION);

  EXPECT_THAT(PartitionBySizes({cu, 0}, std::vector(16, 8U)), FailsSaying("room for 15 x 8"));
}

// pytorch#171116
TEST_F(GreenRegression, EachRequestMakesANewStream) {
  static_assert(std::is_nothrow_move_constructible_v<GreenContext> &&
                std::is_nothrow_move_assignable_v<GreenContext> &&
                std::is_nothrow_move_assignable_v<GreenStream> &&
                std::is_nothrow_move_constructible_v<GreenScope>);
  const GreenContext green = ValueOrThrow(GreenContext::Create(cu, 0, 8));
  std::vector<OwnedStream> by_hand(100);
  for (OwnedStream& stream : by_hand) stream = StreamIn(green.handle());
  EXPECT_EQ(Live("stream"), 100);
  by_hand.clear();

  for (int i = 0; i < 100; ++i) ValueOrThrow(green.NextStream());
  EXPECT_EQ(Live("stream"), 32);
}

// pytorch#170317
TEST_F(GreenRegression, LeavingTheContextDoesNotRestoreTheStream) {
  const GreenContext green = ValueOrThrow(GreenContext::Create(cu, 0, 8));
  const OwnedStream caller = ValueOrThrow(CreateStream(cu));
  CUstream left_current = ValueOrThrow(green.NextStream());
  ASSERT_OK(cu.StreamBeginCapture(caller.get(), CU_STREAM_CAPTURE_MODE_GLOBAL));
  EXPECT_ERROR(cu.StreamEndCapture(left_current, nullptr), ILLEGAL_STATE);

  CUstream before = GreenScope::CurrentStream();
  ASSERT_THAT(GreenScope::Enter(green, caller.get()), Succeeds());
  EXPECT_EQ(GreenScope::CurrentStream(), before);
  EXPECT_OK(cu.StreamEndCapture(caller.get(), nullptr));
}

// imp#1692
TEST_F(GreenRegression, ItIsDestroyedWithWorkQueued) {
  bool ran = false;
  const auto run = [](void* flag) { *static_cast<bool*>(flag) = true; };
  {
    const GreenContext green = ValueOrThrow(GreenContext::Create(cu, 0, 8));
    ASSERT_OK(cu.LaunchHostFunc(ValueOrThrow(green.NextStream()), run, &ran));
    EXPECT_FALSE(ran);
  }
  EXPECT_TRUE(ran);
  EXPECT_THAT(machine().Inspect().misuse, IsEmpty());

  AllowFindings();
  OwnedGreenContext careless = ByHand(8);
  const OwnedStream stream = StreamIn(careless.get());
  ASSERT_OK(cu.LaunchHostFunc(stream.get(), run, &ran));
  ValueOrThrow(careless.Reset());
  EXPECT_ERROR(cu.StreamSynchronize(stream.get()), STREAM_DETACHED);
  EXPECT_THAT(machine().Inspect().misuse, Contains(HasSubstr("before its streams")));
}

}  // namespace
}  // namespace cuseam::test
