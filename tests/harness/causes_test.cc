// A failure is given its true cause, and no other.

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

std::string CauseOn(const std::string& release, const std::string& control,
                    const std::string& command) {
  const json report = json::parse(
      Shell(kCrashesShow + "cuseam matrix --json --drivers $1,$2 -- " + command, {release, control})
          .output);
  return report["runs"][report["runs"][0]["driver"] == release ? 0 : 1]["cause"];
}

TEST(Blame, FallsOnNoLookupThatNobodyCalled) {
  EXPECT_EQ(CauseOn("12.0", "13.0", "lookups unrelated"), "exit 1");
  EXPECT_EQ(CauseOn("12.0", "12.0", "lookups unrelated"), "exit 1");
}

TEST(Blame, FallsOnNoLookupIfAReleaseWithItFailsAlike) {
  EXPECT_EQ(CauseOn("12.0", "13.0", "lookups probe"), "exit 1");
}

TEST(Blame, FallsOnNothingThatAPassingTestDid) {
  EXPECT_EQ(CauseOn("12.0", "13.0", "mishaps --gtest_filter=Mixed.*"), "exit 1; 1 test failed");
}

TEST(Blame, PicksTheOneThatWasCalledOutOfMany) {
  EXPECT_EQ(CauseOn("12.0", "13.0", "lookups one-of-many"),
            "SIGSEGV; failed lookup: cuStreamGetDevice, called where it passes");
}

TEST(Blame, NamesARevisionThatDiffers) {
  EXPECT_EQ(CauseOn("12.5", "12.4", "lookups revision"),
            "SIGSEGV; another revision than where it passes: cuStreamGetCtx_v2 in place of "
            "cuStreamGetCtx");
}

TEST(Blame, NamesADlsymThatFailedInSilence) {
  EXPECT_EQ(CauseOn("12.3", "12.4", "lookups dlsym"), "exit 1; failed dlsym: cuGreenCtxCreate");
}

TEST(Blame, NamesARuntimeThatIsTooNew) {
  const std::string command =
      "sh -c 'tests/runtime/describe_runtime libcudart.so.13 | grep -q \" 0$\"'";
  EXPECT_THAT(Shell("cuseam matrix --runtime 13.0 --drivers 12.9,13.0 -- " + command).output,
              AllOf(HasSubstr("12.9    failed  exit 1; "), HasSubstr("runtime 13.0"),
                    HasSubstr("13.0    passed")));
}

TEST(Blame, NamesAHostAccessToDeviceMemory) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer keeps SIGSEGV to itself";
#endif
  EXPECT_EQ(CauseOn("13.0", "13.0", "habits read-device"),
            "SIGSEGV; the host accessed device memory");
}

TEST(Reasons, ArePrintedOnlyOnRequest) {
  EXPECT_EQ(Shell("cuseam run -- habits map-twice").errors, "");
  EXPECT_THAT(Shell("cuseam run --explain -- habits map-twice").errors,
              AllOf(HasSubstr("cuMemMap gave CUDA_ERROR_INVALID_VALUE: "),
                    EndsWith("is already mapped\n")));
}

TEST(Leaks, NameTheirCaller) {
  const Finished finished = Shell("cuseam run --report /dev/stdout -- habits leak");
  EXPECT_EQ(json::parse(finished.output)["leaks"][0]["caller"], "habits::Leak()");
  EXPECT_THAT(finished.errors, HasSubstr("from cuMemAddressReserve@1 in habits::Leak()"));
}

TEST(SingleTests, GroupReleasesAndAreNamed) {
  const Finished finished = Shell("cuseam matrix -- floors");
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(
      finished.output,
      AllOf(HasSubstr("11.4-12.1  failed  SIGABRT; 2 tests failed\n"),
            HasSubstr(" Floors.Aborts: the process ended during this test\n"),
            HasSubstr("12.2-12.3  failed  exit 1; 2 tests failed\n"),
            HasSubstr("12.4-12.7  failed  exit 1; 1 test failed\n"), HasSubstr(" Floors.Newer: "),
            HasSubstr("12.8-12.9  passed  1 of 5 tests skipped\n"),
            HasSubstr("13.0-" + NewestRelease().name() + "  passed\n")));
}

TEST(SingleTests, FailAReleaseWhoseWrapperHidesThem) {
  EXPECT_THAT(Shell("cuseam matrix --driver 12.4 -- sh -c 'floors >/dev/null; true'").output,
              AllOf(HasSubstr("failed  exit 0; 1 test failed"), HasSubstr("Floors.Newer")));
}

TEST(SingleTests, IncludeASuitesSetUp) {
  EXPECT_THAT(
      Shell("cuseam matrix --driver 13.0 -- sh -c 'mishaps --gtest_filter=Fixture.*; true'").output,
      AllOf(HasSubstr("failed  exit 0; 1 test failed\n"),
            HasSubstr(" Fixture: SetUpTestSuite or TearDownTestSuite: "), HasSubstr("no device")));
}

TEST(SingleTests, LeaveAUsersOwnResultsAlone) {
  const std::string own = WriteTemporary("own.xml", "");
  EXPECT_THAT(Shell("cuseam matrix --driver 12.4 -- floors --gtest_output=xml:$1", {own}).output,
              HasSubstr("Floors.Newer"));
  EXPECT_THAT(ReadFile(own), HasSubstr("<testsuites"));
}

TEST(SingleTests, AreInEachReportAsText) {
  const std::string stem = WriteTemporary("report", "");
  Shell(
      "cuseam matrix --drivers 12.3,13.0 --junit $1.xml --html $1.html --markdown $1.md -- floors",
      {stem});
  EXPECT_THAT(ReadFile(stem + ".xml"),
              AllOf(HasSubstr(R"(<testcase classname="driver 12.3" name="Floors.Markup" time=")"),
                    HasSubstr(R"(<testcase classname="driver 13.0" name="Floors.Markup" time=")"),
                    HasSubstr("&lt;b&gt;é&lt;/b&gt; | `x` ]]&gt;\n\n</failure>")));
  EXPECT_THAT(ReadFile(stem + ".html"),
              AllOf(HasSubstr("&lt;script&gt;alert(1)"), HasSubstr("&lt;b&gt;é"),
                    Not(HasSubstr("<script>alert")), Not(HasSubstr("src="))));
  EXPECT_THAT(ReadFile(stem + ".md"),
              AllOf(HasSubstr("| 12.3 | **failed** | "), HasSubstr("Floors.Markup"),
                    Not(HasSubstr("<b>")), Not(HasSubstr(" | `x`"))));
}

TEST(Releases, ComeInRangesAndAreToldToTheCommand) {
  const json report = json::parse(
      Shell("cuseam matrix --json --drivers 12.8-13.0,stub -- printenv CUSEAM_DRIVER").output);
  std::string seen;
  for (const json& run : report["runs"]) seen += run["stdout"];
  EXPECT_EQ(seen, "12.8\n12.9\n13.0\nstub\n");
  EXPECT_EQ(Shell("cuseam run --driver r535 -- printenv CUSEAM_DRIVER").output, "12.2\n");
}

TEST(Releases, BelowTheMinimumAreShownAndAreNoFinding) {
  const Finished excused = Shell("cuseam matrix --drivers 12.7-12.8 --min-driver 12.8 -- floors");
  EXPECT_EQ(excused.exit_code, 0);
  EXPECT_THAT(excused.output, AllOf(HasSubstr("12.7    failed, too old"),
                                    EndsWith("1 passed, 0 failed, 1 too old\n")));
  EXPECT_EQ(Shell("cuseam matrix --drivers 12.7-12.8 --min-driver 12.7 -- floors").exit_code, 1);
}

}  // namespace
}  // namespace cuseam::test
