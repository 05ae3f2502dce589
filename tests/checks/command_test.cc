// --check from the command line, on a program of nvcc's.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

constexpr char kProgram[] = "docs/examples/races";

Finished RunStrictly(std::vector<std::string> options, bool is_mended = false) {
  options.insert(options.begin(), {"tools/cuseam", "run", "--strict"});
  options.insert(options.end(), {"--", kProgram});
  if (is_mended) options.emplace_back("mended");
  return Execute(options);
}

TEST(Command, FailsOnlyWithTheCheckAndTheFault) {
  EXPECT_EQ(RunStrictly({}).exit_code, 0);
  for (const char* check : {"--check=races", "--check=uninitialized"}) {
    EXPECT_EQ(RunStrictly({check}).exit_code, 1) << check;
    const Finished mended = RunStrictly({check}, true);
    EXPECT_EQ(mended.exit_code, 0) << mended.errors;
  }
}

TEST(Command, ReportsBothSidesOfARace) {
  const std::string path = WriteTemporary("report.json", "");
  const std::string machine = WriteTemporary("machine.toml", "check = ['races', 'uninitialized']");
  RunStrictly({"--machine", machine, "--report", path});
  const auto report = nlohmann::json::parse(ReadFile(path));
  EXPECT_EQ(report["clean"], false);
  ASSERT_EQ(report["races"].size(), 3);
  const auto& race = report["races"][0];
  EXPECT_EQ(race["first"]["by"], "cuMemsetD8");
  EXPECT_EQ(race["first"]["thread"], nullptr);
  EXPECT_EQ(race["second"]["kind"], "read");
  EXPECT_THAT(race["second"]["line"], EndsWith("races.cu:7"));
  EXPECT_THAT(race["memory"], HasSubstr("allocation of 260 bytes"));
  EXPECT_THAT(race["missing"], HasSubstr("between the two streams"));
  ASSERT_EQ(report["uninitialized"].size(), 1);
  EXPECT_EQ(report["uninitialized"][0]["use"]["kind"], "output");
}

TEST(Command, ASuppressionFileMayBeSavedAnyWay) {
  const std::string rules = "# Known.\r\n\r\nRaces: Reverse  # Why.\r\nuninitialized:cuMemcpyDtoH";
  std::string wide = "\xff\xfe";
  for (const char letter : rules) wide += {letter, '\0'};
  const std::string of_old_mac = "races:Reverse\t# Why.\runinitialized:cuMemcpyDtoH\r";
  for (const std::string& text : {rules, "\xef\xbb\xbf" + rules, wide, of_old_mac}) {
    const Finished finished = RunStrictly(
        {"--check=races,uninitialized", "--suppressions", WriteTemporary("known.txt", text)});
    EXPECT_EQ(finished.exit_code, 0) << finished.errors;
  }
  EXPECT_EQ(RunStrictly({"--check=races", "--suppress=races:races.cu:7"}).exit_code, 1);
}

TEST(Command, ASuppressionTakesTheLineOfACall) {
  const auto status_with = [](const char* rule) {
    return RunStrictly({"--check=uninitialized", "--suppress", rule}).exit_code;
  };
  EXPECT_EQ(status_with("uninitialized:races.cu:22"), 0);
  EXPECT_EQ(status_with("uninitialized:races.cu:19"), 1);
}

TEST(Command, BadInputIsRefusedWithItsPlace) {
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"--check=race"}, "races"},
      {{"--suppress=Reverse"}, "is not races:PATTERN"},
      {{"--suppressions", WriteTemporary("bad.txt", "races:a\nraces:\n")}, "bad.txt:2: "},
      {{"--suppressions=absent.txt"}, "absent.txt"},
      {{"--check=races", "--on-gpu"}, "needs the fake's model"}};
  for (const auto& [options, message] : cases) {
    const Finished finished = RunStrictly(options);
    EXPECT_EQ(finished.exit_code, 2) << options[0];
    EXPECT_THAT(finished.errors, HasSubstr(message));
  }
}

TEST(Command, AMatrixMergesTheReleasesWithOneRace) {
  const Finished finished = Execute({"tools/cuseam", "matrix", "--strict", "--check=races",
                                     "--drivers=13.0-13.2", "--", kProgram});
  EXPECT_THAT(finished.output,
              testing::ContainsRegex("13.0-13.2 +failed.*race between cuMemsetD8 .*and Reverse"));
}

}  // namespace
}  // namespace cuseam::test
