#include <gmock/gmock.h>

#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

using testing::HasSubstr;

constexpr char kPartition[] = "docs/examples/partition";

TEST(Partition, PrintsWhatWasGrantedAndLeavesNothing) {
  const Finished finished =
      Execute({"tools/cuseam", "run", "--strict", "--", kPartition, "10", "17"});
  EXPECT_EQ(finished.exit_code, 0) << finished.errors;
  EXPECT_EQ(finished.output, "granted 16 SMs\ngranted 24 SMs\nremainder 92 SMs\n");
  EXPECT_THAT(Execute({"tools/cuseam", "sweep", "--", kPartition, "10", "17"}).output,
              HasSubstr(" 0 findings"));
}

TEST(Partition, GivesTheSamePartsOnADriverThatCannotMergeThem) {
  EXPECT_EQ(
      Execute({"tools/cuseam", "run", "--strict", "--driver", "12.4", "--", kPartition, "10", "17"})
          .output,
      "granted 16 SMs\ngranted 24 SMs\nremainder 92 SMs\n");
}

TEST(Partition, SkipsWithTheReasonWhereItCannotRun) {
  const std::string table =
      Execute({"tools/cuseam", "matrix", "--strict", "--", kPartition, "8"}).output;
  EXPECT_THAT(table, testing::AllOf(HasSubstr("needs driver 12.4 (550)"),
                                    HasSubstr(" passed, 0 failed, 6 skipped")));
  EXPECT_EQ(Execute({"tools/cuseam", "run", "--driver", "absent", "--", kPartition, "8"}).exit_code,
            77);
}

TEST(Partition, GivesTheReportThatTheManualShows) {
  const std::string report = WriteTemporary("report.json", "");
  Execute({"tools/cuseam", "run", "--driver", "13.2", "--report", report, "--fail",
           "cuStreamDestroy=LAUNCH_FAILED", "--", kPartition, "16"});
  EXPECT_THAT(ReadFile("docs/harness.md"), HasSubstr("```json\n" + ReadFile(report) + "```"));
}

TEST(Partition, RefusesBadSizes) {
  for (const char* size : {"0", "200", "-8", "8x", "", "99999999999"}) {
    EXPECT_EQ(Execute({"tools/cuseam", "run", "--", kPartition, "8", size}).exit_code, 2) << size;
  }
}

constexpr char kAllReduce[] = "docs/examples/all_reduce";

TEST(AllReduce, ChoosesMultimemWhereThereIsMulticast) {
  const auto run = [](const char* gpus, const char* ranks) {
    const Finished finished = Execute(
        {"tools/cuseam", "run", "--strict", "--gpus", gpus, "--", kAllReduce, "--ranks", ranks});
    EXPECT_EQ(finished.exit_code, 0) << finished.errors;
    return finished.output;
  };
  EXPECT_EQ(run("8xH100", "8"), "algorithm: multimem\n");
  EXPECT_EQ(run("2xB200", "2"), "algorithm: multimem\n");
  EXPECT_EQ(run("2xA100", "3"), "algorithm: two_shot\n");
  EXPECT_EQ(run("1xL4", "1"), "algorithm: two_shot\n");
}

TEST(AllReduce, RunsFromDriver12AndSaysSoBefore) {
  const std::string table =
      Execute({"tools/cuseam", "matrix", "--gpus", "2", "--", kAllReduce}).output;
  EXPECT_THAT(table, testing::AllOf(HasSubstr("needs driver 12.0 (525)"),
                                    HasSubstr(std::to_string(Releases().size() - 2) +
                                              " passed, 0 failed, 2 skipped")));
  EXPECT_EQ(Execute({kAllReduce, "--ranks", "9"}).exit_code, 2);
}

TEST(Signals, OrderTheHostsCallsWithAKernelOnTwoGpusAndOnOne) {
  for (const char* gpus : {"2xH100", "1xH100"}) {
    const Finished finished =
        Execute({"tools/cuseam", "run", "--strict", "--check", "races,uninitialized", "--gpus",
                 gpus, "--", "docs/examples/signals", "--cuda", "docs/examples/signals.fatbin"});
    EXPECT_EQ(finished.exit_code, 0) << finished.errors;
    EXPECT_EQ(finished.output, "sum: 21\nsum: 21\n");
  }
}

}  // namespace
}  // namespace cuseam::test
