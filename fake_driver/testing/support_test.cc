// The fixtures, matchers and RunRanks.

#include <unistd.h>

#include <csignal>

#include <gtest/gtest-spi.h>

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"
#include "cuseam/fake_driver/testing/fixtures.h"
#include "cuseam/fake_driver/testing/matchers.h"
#include "cuseam/fake_driver/testing/ranks.h"

namespace cuseam {
namespace {

using testing::Not;
using testing::PrintToString;
using enum EntryPoint;

// Runs a body as the fixture's test.
class Inner : public FakeDriverTest {
 public:
  explicit Inner(const std::function<void(IDriver&)>& body) {
    UsePrimaryContext();
    body(driver());
  }

  void TestBody() override {}
};

TEST(Fixture, FailsOnALeakOrMisuseAndNotOtherwise) {
  const Inner clean{[](IDriver& driver) { EXPECT_THAT(CreateStream(driver), Succeeds()); }};
  EXPECT_NONFATAL_FAILURE(
      Inner{[](IDriver& driver) { (void)AllocateDeviceMemory(driver, 64)->Detach(); }},
      "(64 bytes) from cuMemAlloc@1");
  EXPECT_NONFATAL_FAILURE(Inner{[](IDriver& driver) {
                            CUevent stale = CreateEvent(driver)->get();
                            driver.EventQuery(stale);
                          }},
                          "misuse: cuEventQuery was given a handle that is stale");
}

using OnRecentReleases = EachRelease;
CUSEAM_INSTANTIATE_FOR_RELEASES(OnRecentReleases, "13.0");

TEST_P(OnRecentReleases, TheDriverIsTheOneInTheTestsName) {
  const std::string minor = std::to_string(driver().Version() % 1000 / 10);
  EXPECT_THAT(testing::UnitTest::GetInstance()->current_test_info()->name(),
              testing::EndsWith("/13_" + minor));
  EXPECT_THROW(Configure("gpus", "2"), DriverException);
}

TEST(Matchers, TellResultsApartAndPrintNames) {
  const Result<int> failed = BadArgument("too big");
  EXPECT_THAT(Result<int>(3), testing::AllOf(Succeeds(), SucceedsWith(3), Not(SucceedsWith(4)),
                                             Not(FailsSaying(""))));
  EXPECT_THAT(failed, testing::AllOf(Not(Succeeds()), FailsWith(CUDA_ERROR_INVALID_VALUE),
                                     FailsSaying("big"), FailsWith(ErrorKind::kBadArgument),
                                     Not(FailsWith(ErrorKind::kNoDevice))));
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(CUDA_ERROR_OUT_OF_MEMORY, Succeeds()),
                          "Actual: CUDA_ERROR_OUT_OF_MEMORY");
  EXPECT_EQ(PrintToString(failed), "the error \"too big\"");
  EXPECT_EQ(PrintToString(Calls{kMemAlloc}), "{ cuMemAlloc }");
}

TEST_F(FakeDriverTest, MatchersOfCallsLookAtTheirOrder) {
  UsePrimaryContext();
  RecordingDriver recording(driver());
  for (int i = 0; i < 2; ++i) ASSERT_THAT(AllocateDeviceMemory(recording, 4), Succeeds());
  recording.CtxSynchronize();
  const Calls calls = recording.TakeCalls();
  EXPECT_THAT(calls, CallsAre({kMemAlloc, kMemFree, kMemAlloc, kMemFree, kCtxSynchronize}));
  EXPECT_THAT(calls, HasCallsInOrder({kMemFree, kMemFree}));
  EXPECT_THAT(calls, Not(HasCallsInOrder({kMemFree, kMemAlloc, kMemAlloc})));
  EXPECT_THAT(calls, CallsAllBefore(kMemFree, kCtxSynchronize));
  EXPECT_THAT(calls, Not(CallsAllBefore(kMemAlloc, kMemFree)));
  EXPECT_THAT(recording.TakeCalls(), CallsAre({}));
}

TEST(Ranks, EachFailureNamesItsRank) {
  for (const RanksAs as : {RanksAs::kThreads, RanksAs::kProcesses}) {
    EXPECT_NONFATAL_FAILURE(RunRanks(3, [](int rank) { EXPECT_NE(rank, 2); }, {as}), "rank 2: ");
    const auto throws = [](int rank) { ValueOrThrow(rank == 1 ? BadArgument("no") : Result<>()); };
    EXPECT_NONFATAL_FAILURE(RunRanks(2, throws, {as}), "rank 1: uncaught exception: no");
  }
  const auto dies = [](int rank) { raise(rank == 1 ? SIGKILL : 0); };
  EXPECT_NONFATAL_FAILURE(RunRanks(2, dies, {RanksAs::kProcesses}), "rank 1: Killed");
  EXPECT_NONFATAL_FAILURE(
      RunRanks(1, [](int) { pause(); }, {RanksAs::kProcesses, std::chrono::milliseconds(20)}),
      "rank 0: it did not finish");
}

TEST(Ranks, FaultsAndLeaksGoByRank) {
  MachineDescription description;
  ValueOrThrow(description.Set("fail", "cuMemAlloc=OUT_OF_MEMORY,rank=1"));
  for (const RanksAs as : {RanksAs::kThreads, RanksAs::kProcesses}) {
    const FakeMachine machine(description);
    const auto body = [](int rank, IDriver& driver) {
      ValueOrThrow(Initialize(driver));
      const PrimaryContext primary = ValueOrThrow(PrimaryContext::Retain(driver, 0));
      const ScopedContext scope = ValueOrThrow(ScopedContext::Enter(driver, primary.get()));
      EXPECT_EQ(AllocateDeviceMemory(driver, 4).has_value(), rank != 1);
      CUgraph graph = nullptr;
      if (rank == 2) driver.GraphCreate(&graph, 0);
    };
    RunRanks(machine, 3, body, {as});
    EXPECT_THAT(machine.Inspect().Summary(),
                testing::ElementsAre(testing::HasSubstr("cuGraphCreate@1 on rank 2")));
  }
}

}  // namespace
}  // namespace cuseam
