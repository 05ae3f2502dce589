#include "cuseam/fake_driver/testing/sweep.h"

#include <csignal>

#include <gmock/gmock.h>

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"

// Outside the namespace, or it would be no caller.
void AllocateTwice(cuseam::IDriver& driver) {
  CUdeviceptr first = 0;
  CUdeviceptr second = 0;
  if (driver.MemAlloc(&first, 64) != CUDA_SUCCESS) return;
  if (driver.MemAlloc(&second, 64) != CUDA_SUCCESS) return;
  driver.MemFree(first);
  driver.MemFree(second);
}

namespace cuseam {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// "<rule> <what>" for each finding of a body that has a context.
std::vector<std::string> FindingsOf(const std::function<void(IDriver&)>& body,
                                    const SweepOptions& options = {}) {
  const auto scenario = [&](IDriver& driver) {
    CUcontext context = nullptr;
    ValueOrThrow(Initialize(driver));
    CUSEAM_CALL_OR_THROW(driver, DevicePrimaryCtxRetain, &context,
                         0);  // Leaked without faults too.
    CUSEAM_CALL_OR_THROW(driver, CtxSetCurrent, context);
    body(driver);
  };
  const SweepResult result = Sweep(scenario, options);
  EXPECT_THAT(FoundNothing(result).message(), HasSubstr("without faults: leak: primary context"));
  std::vector<std::string> findings;
  findings.reserve(result.findings.size());
  for (const auto& [rule, what] : result.findings) findings.push_back(rule.ToString() + " " + what);
  return findings;
}

TEST(Sweep, FindsALeakOnAnErrorPathButNotOneOfAFailedRelease) {
  const auto faulty = [](IDriver& driver) {
    CUdeviceptr first = 0;
    CUSEAM_CALL_OR_THROW(driver, MemAlloc, &first, 64);
    const OwnedStream stream = ValueOrThrow(CreateStream(driver));
    driver.MemFree(first);
  };
  EXPECT_THAT(
      FindingsOf(faulty),
      ElementsAre(StartsWith("cuStreamCreateWithPriority=OUT_OF_MEMORY@1 leak: device memory")));

  const auto corrected = [](IDriver& driver) {
    const OwnedDeviceMemory first = ValueOrThrow(AllocateDeviceMemory(driver, 64));
    const OwnedStream stream = ValueOrThrow(CreateStream(driver));
  };
  EXPECT_THAT(FindingsOf(corrected), ElementsAre());
}

TEST(Sweep, NamesTheCallerOfALeak) {
  for (const bool isolate : {false, true}) {
    EXPECT_THAT(FindingsOf(AllocateTwice, {.isolate = isolate}),
                ElementsAre(HasSubstr(" in AllocateTwice(cuseam::IDriver&)")));
  }
}

TEST(Sweep, AFailedReleaseExcusesOnlyItsOwnHandle) {
  const auto gives_up = [](IDriver& driver) {
    OwnedDeviceMemory first = ValueOrThrow(AllocateDeviceMemory(driver, 64));
    const CUdeviceptr second = ValueOrThrow(AllocateDeviceMemory(driver, 64)).Detach();
    if (first.Reset()) driver.MemFree(second);
  };
  EXPECT_THAT(FindingsOf(gives_up), ElementsAre(StartsWith("cuMemFree=LAUNCH_FAILED@1 leak")));
}

TEST(Sweep, FindsAWaitForWorkThatWasNeverQueued) {
  const auto ignores_an_error = [](IDriver& driver) {
    const OwnedDeviceMemory flag = ValueOrThrow(AllocateDeviceMemory(driver, 4));
    driver.StreamWriteValue32(nullptr, flag.get(), 1, 0);
    driver.StreamWaitValue32(nullptr, flag.get(), 1, CU_STREAM_WAIT_VALUE_EQ);
  };
  SweepOptions options;
  options.machine.hang_after_seconds = 0.02;
  EXPECT_THAT(FindingsOf(ignores_an_error, options),
              ElementsAre(StartsWith("cuStreamWriteValue32=LAUNCH_FAILED@1 hang")));
}

TEST(Sweep, InIsolationItSurvivesACrashAndAnEndlessRetry) {
  const auto fragile = [](IDriver& driver) {
    if (driver.CtxSynchronize() != CUDA_SUCCESS) raise(SIGKILL);
    while (driver.StreamQuery(nullptr) != CUDA_SUCCESS) continue;
  };
  EXPECT_THAT(FindingsOf(fragile, {.isolate = true, .timeout = std::chrono::seconds(3)}),
              ElementsAre("cuCtxSynchronize=LAUNCH_FAILED@1 crash: Killed",
                          StartsWith("cuStreamQuery=LAUNCH_FAILED hang")));
}

TEST(Sweep, OfNothingIsNoPass) {
  EXPECT_FALSE(FoundNothing(Sweep([](IDriver&) {})));
}

}  // namespace
}  // namespace cuseam
