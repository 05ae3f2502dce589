// A pass needs evidence, and no finding is lost or given to another run.

#include <filesystem>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cuseam/tests/harness/command.h"

namespace cuseam::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr char kStale[] = "misuse: cuStreamQuery was given a handle that is stale";

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kIsSanitized = true;
#else
constexpr bool kIsSanitized = false;
#endif

TEST(Evidence, ARefusedKernelFailsEachRelease) {
  const Finished finished = Shell("cuseam matrix -- habits launch 1");
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.output,
              AllOf(HasSubstr("11.4-" + NewestRelease().name() +
                              "  failed  exit 0; could not run kernel image::Sharpen()"),
                    EndsWith("0 passed, " + std::to_string(Releases().size()) + " failed\n")));
}

TEST(Evidence, WhatDidNotRunIsCountedBesideAPass) {
  EXPECT_THAT(Shell("cuseam matrix --drivers 13.0 --kernels skip -- habits launch 1").output,
              HasSubstr("passed  1 kernel skipped (1 launch)\n"));
  EXPECT_THAT(Shell("cuseam matrix --drivers 13.0 -- habits unmodelled").output,
              HasSubstr("passed  1 call not modelled (cuDestroyExternalMemory)\n"));
  EXPECT_THAT(Shell("cuseam matrix --drivers 13.0 --gpus 0 -- sh -c '! habits clean'").output,
              HasSubstr("passed  cuInit gave CUDA_ERROR_NO_DEVICE\n"));
  EXPECT_THAT(
      Shell("cuseam matrix --runtime 13.0 -- tests/runtime/describe_runtime libcudart.so.13")
          .output,
      HasSubstr("11.4-12.9  passed  runtime 13.0 needs driver 13.0 or later\n"));
}

TEST(Evidence, ARunCanRequireItsKernels) {
  EXPECT_EQ(Shell("cuseam run -- habits launch 1").exit_code, 0);
  EXPECT_EQ(Shell("cuseam run --require-kernels -- habits launch 1").exit_code, 1);
  EXPECT_EQ(Shell("cuseam run --require-kernels -- habits leak").exit_code, 0);
}

TEST(Evidence, ASkipExcusesALeakAndNoMisuse) {
  const std::string skips = R"( --strict --driver 13.0 -- sh -c "habits $1; exit 77")";
  EXPECT_EQ(Shell("cuseam run" + skips, {"leak"}).exit_code, 77);
  EXPECT_EQ(Shell("cuseam run" + skips, {"stale"}).exit_code, 1);
  EXPECT_EQ(Shell("cuseam matrix" + skips, {"leak"}).exit_code, 0);
  EXPECT_EQ(Shell("cuseam matrix" + skips, {"stale"}).exit_code, 1);
}

TEST(Evidence, ARunIsIncompleteWhileAProcessLingers) {
  const Finished finished =
      Shell("cuseam run --strict --ignore leaks -- bash -c 'read < <(habits linger $PPID)'");
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.errors, HasSubstr("was still running when the run ended"));
}

TEST(Evidence, ManyEventsCrowdOutNoFinding) {
  const json report = json::parse(
      Shell("cuseam run --kernels skip --report /dev/stdout -- habits launch 100000").output);
  EXPECT_EQ(report["skipped_kernels"]["_ZN5image7SharpenEv"], 100000);
  EXPECT_EQ(report["misuse"].size(), 1);
  EXPECT_TRUE(report["incomplete"].empty());
}

TEST(Evidence, AReplayOnFreedMemoryIsFoundThoughANeighbourKeepsThePage) {
  for (const char* is_copy : {"0", "1"}) {
    const Finished finished = Shell("cuseam run --strict -- habits replay $1", {is_copy});
    EXPECT_EQ(finished.exit_code, 1);
    EXPECT_THAT(finished.errors, AllOf(HasSubstr("misuse: "), HasSubstr("freed")));
  }
}

TEST(Evidence, LeaksCanBeIgnoredAndNothingElse) {
  EXPECT_EQ(Shell("cuseam run --strict -- habits leak").exit_code, 1);
  EXPECT_EQ(Shell("cuseam run --strict --ignore leaks -- habits leak").exit_code, 0);
  EXPECT_EQ(Shell("cuseam matrix --driver 13.0 --strict --ignore leaks -- habits leak").exit_code,
            0);
  EXPECT_EQ(Shell("cuseam run --strict --ignore leaks -- habits stale").exit_code, 1);
}

// The first release's daemon waits for the second to start, and the second for the leak.
TEST(Evidence, ADaemonsLeakIsNotTheNextReleases) {
  const std::string script = WriteTemporary("daemon.sh", R"(
    await() { for _ in $(seq 100); do [ -e "$1" ] || sleep 0.02; done; }
    if [ "$CUSEAM_DRIVER" = 12.0 ]; then
      (await "$0.next"; setsid habits leak; touch "$0.leaked") >/dev/null 2>&1 &
    else
      touch "$0.next"; await "$0.leaked"
    fi
    habits clean)");
  EXPECT_THAT(
      Shell("cuseam matrix --drivers 12.0,12.1 --jobs 1 --strict -- sh $1", {script}).output,
      HasSubstr("12.1  passed"));
}

TEST(Evidence, AProcessThatOutlivesItsRunSaysSo) {
  const std::string script =
      R"((while kill -0 $PPID 2>/dev/null; do sleep 0.01; done; habits leak) &)";
  EXPECT_THAT(Shell(R"(cuseam run -- sh -c "$1" 2>&1 | cat)", {script}).output,
              HasSubstr("habits has outlived its run"));
}

TEST(Descriptors, ClosedStandardStreamsStayClosed) {
  for (const std::string closing : {">&-", "2>&-", "<&- >&- 2>&-"}) {
    EXPECT_EQ(Shell("cuseam run --strict -- habits print " + closing).exit_code, 0) << closing;
  }
  EXPECT_EQ(Shell("cuseam run -- sh -c 'echo x' >&-").exit_code, 1);
}

TEST(Descriptors, AProgramMayCloseThemAll) {
  const Finished finished = Shell("cuseam run --strict -- habits close");
  EXPECT_EQ(finished.exit_code, 0);
  EXPECT_EQ(finished.errors, "");
}

TEST(Descriptors, AFileThatTakesTheirNumbersIsUntouched) {
  const std::string victim = WriteTemporary("victim", "mine");
  const std::string trace = WriteTemporary("trace.json", "");
  const Finished finished =
      Shell("VICTIM=$1 cuseam run --strict --trace $2 -- habits reuse", {victim, trace});
  EXPECT_THAT(finished.errors, HasSubstr(kStale));
  EXPECT_EQ(std::filesystem::file_size(victim), 4);
  EXPECT_EQ(ReadFile(victim), "mine");
  EXPECT_THAT(json::parse(ReadFile(trace)).dump(), HasSubstr("cuStreamQuery"));
}

TEST(Outputs, AReportSurvivesAReaderThatHasGone) {
  const std::string report = WriteTemporary("report.json", "");
  Shell("exec 2> >(true); wait $!; cuseam run --report $1 -- habits leak", {report});
  EXPECT_EQ(json::parse(ReadFile(report))["leaks"].size(), 1);
}

TEST(Outputs, TheFakesOwnWordsDoNotKillAProgram) {
  const std::string report = WriteTemporary("report.json", "");
  EXPECT_EQ(
      Shell("exec 2> >(true); wait $!; cuseam run --report $1 -- habits stale", {report}).exit_code,
      0);
  EXPECT_EQ(json::parse(ReadFile(report))["misuse"].size(), 1);
}

TEST(Outputs, ThatNameAnOpenStreamAreAppendedToIt) {
  for (const char* name : {"/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"}) {
    const std::string log = WriteTemporary("log", "earlier\n");
    Shell("cuseam run --report $1 -- echo ran >>$2", {name, log});
    EXPECT_THAT(ReadFile(log), AllOf(StartsWith("earlier\nran\n{"), EndsWith("}\n"))) << name;
  }
}

TEST(Limits, AddressSpaceIsEnoughOrIsNamed) {
  if (kIsSanitized) GTEST_SKIP() << "a sanitizer reserves terabytes";
  EXPECT_EQ(Shell("ulimit -v 16000000; cuseam run --strict -- habits clean").exit_code, 0);
  EXPECT_THAT(Shell("ulimit -v 16000000; cuseam run -- habits compete").errors,
              HasSubstr("ulimit -v"));
  const Finished starved = Shell("cuseam run --strict -- sh -c 'ulimit -v 60000; habits stale; :'");
  EXPECT_EQ(starved.exit_code, 1);
  EXPECT_THAT(starved.errors, HasSubstr("cannot reach its run, for want of address space"));
}

TEST(Limits, AThreadMayHaveASmallStack) {
  if (kIsSanitized) GTEST_SKIP() << "a sanitizer chooses the sizes of stacks";
  EXPECT_EQ(Shell("cuseam run --strict -- habits small-thread").exit_code, 0);
  const Finished misused = Shell("cuseam run --strict -- habits small-thread 1");
  EXPECT_EQ(misused.exit_code, 1);
  EXPECT_THAT(misused.errors, HasSubstr(kStale));
}

TEST(Sweeps, SeeACrashThatAHandlerCaught) {
#if defined(__SANITIZE_ADDRESS__) && !defined(__clang__)
  const std::string crash = "a sanitizer's report";  // g++'s UBSan stops the store first.
#else
  const std::string crash = "SIGSEGV";
#endif
  for (const char* program : {"early-handler", "late-handler"}) {
    EXPECT_THAT(Shell("cuseam sweep --ignore leaks -- habits $1", {program}).output,
                AllOf(StartsWith("cuMemAllocHost=OUT_OF_MEMORY@1: crash: " + crash),
                      EndsWith(" 1 finding\n")));
  }
}

TEST(Sweeps, SeeAnOverflowOrATrapThatAParentHides) {
  if (kIsSanitized) GTEST_SKIP() << "a sanitizer handles these itself";
  const std::string sweep =
      R"(cuseam sweep --ignore leaks -- sh -c "habits die-oddly $1 || exit 1")";
  EXPECT_THAT(Shell("ulimit -s 1024; " + sweep, {"0"}).output, HasSubstr("crash: SIGSEGV"));
  EXPECT_THAT(Shell(sweep, {"1"}).output, HasSubstr("crash: SIGTRAP"));
}

TEST(Sweeps, SeeAUseAfterFreeOnAnErrorPath) {
  EXPECT_THAT(Shell("cuseam sweep --ignore leaks -- habits replay 2").output,
              AllOf(StartsWith("cuMemAlloc=OUT_OF_MEMORY@3: misuse: "), EndsWith(" 1 finding\n")));
}

TEST(Sweeps, BySiteFailTheFirstTwoCallsAndTheLast) {
  const Finished finished = Shell("cuseam sweep --by-site -- habits loop 500");
  EXPECT_THAT(finished.errors, StartsWith("cuseam: sweeping with 14 runs, "));
  EXPECT_THAT(finished.errors, HasSubstr("should take about"));
  for (const char* occurrence : {"1", "2", "500"}) {
    EXPECT_THAT(finished.output, HasSubstr(std::string("=OUT_OF_MEMORY@") + occurrence + ": leak"));
  }
  EXPECT_THAT(finished.output, Not(HasSubstr("@3")));
}

TEST(Sweeps, CanIgnoreWhatAnExitAtTheFirstErrorLeaves) {
  EXPECT_EQ(Shell("cuseam sweep -- habits loop 1").exit_code, 1);
  EXPECT_THAT(Shell("cuseam sweep --ignore leaks -- habits loop 1").output,
              EndsWith(" 0 findings\n"));
}

}  // namespace
}  // namespace cuseam::test
