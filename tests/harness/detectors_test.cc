// Each detector of the cuseam command catches its fault in client.cc, and passes the twin.

#include <csignal>
#include <map>
#include <set>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cuseam/driver/text.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using Words = std::vector<std::string>;

Finished Cuseam(Words words, const std::string& program, const std::string& twin) {
  words.insert(words.begin(), "tools/cuseam");
  words.insert(words.end(), {"--", "tests/harness/client", program, twin});
  return Execute(words);
}

// Gives what cuseam said of the fault.
std::string Caught(const std::string& program, Words options = {}) {
  options.insert(options.begin(), {"run", "--strict"});
  const Finished correct = Cuseam(options, program, "correct");
  EXPECT_EQ(correct.exit_code, 0);
  EXPECT_EQ(correct.errors, "");
  const Finished faulty = Cuseam(options, program, "faulty");
  EXPECT_EQ(faulty.exit_code, 1);
  return faulty.errors;
}

const Words kLazy = {"--schedule", "lazy", "--flush-after", "30"};

TEST(Ledger, FindsALeakAndOnlyStrictFailsOnIt) {
  EXPECT_THAT(Caught("leak"),
              ContainsRegex("leak: address reservation 0x.* from cuMemAddressReserve@1"));
  const std::string path = WriteTemporary("report.json", "");
  EXPECT_EQ(Cuseam({"run", "--report", path}, "leak", "faulty").exit_code, 0);
  const json report = json::parse(ReadFile(path));
  EXPECT_EQ(report["format"], 1);
  EXPECT_EQ(report["clean"], false);
  ASSERT_EQ(report["leaks"].size(), 1);
  EXPECT_EQ(report["leaks"][0]["call"], "cuMemAddressReserve");
  EXPECT_EQ(report["leaks"][0]["size"], 2 << 20);
  EXPECT_THAT(Cuseam({"matrix", "--strict"}, "leak", "faulty").output,
              HasSubstr("exit 0; leaked address reservation from cuMemAddressReserve"));
}

TEST(Ledger, AcceptsReleasesInStaticDestructors) {
  EXPECT_EQ(Cuseam({"run", "--strict"}, "at-exit", "correct").exit_code, 0);
}

TEST(Ledger, FindsMisuseAndUnmodelledCalls) {
  EXPECT_THAT(
      Caught("unmap", kLazy),
      HasSubstr("misuse: cuMemUnmap unmapped memory that a queued cuMemsetD32Async still uses"));
  EXPECT_THAT(Caught("green"),
              HasSubstr("misuse: cuGreenCtxDestroy destroyed a green context before its streams"));
  EXPECT_THAT(Caught("unmodelled"), HasSubstr("not modelled: cuDestroyExternalMemory"));
}

TEST(Schedules, LazyShowsAMissingWait) {
  Words lazy = kLazy;
  lazy.insert(lazy.begin(), "run");
  EXPECT_EQ(Cuseam({"run"}, "race", "faulty").output, "42\n");
  EXPECT_EQ(Cuseam(lazy, "race", "faulty").output, "0\n");
  EXPECT_EQ(Cuseam(lazy, "race", "correct").output, "42\n");
}

TEST(Schedules, RandomTriesBothOrdersAndRepeatsWithItsSeed) {
  std::set<std::string> outputs;
  for (int seed = 0; seed < 10; ++seed) {
    const Words run = {"run", "--flush-after", "30", "--schedule",
                       "random:" + std::to_string(seed)};
    const std::string output = Cuseam(run, "race", "faulty").output;
    EXPECT_EQ(Cuseam(run, "race", "faulty").output, output);
    EXPECT_EQ(Cuseam(run, "race", "correct").output, "42\n");
    outputs.insert(output);
  }
  EXPECT_THAT(outputs, testing::ElementsAre("0\n", "42\n"));
  EXPECT_THAT(Cuseam({"run", "--schedule", "random"}, "race", "correct").errors,
              ContainsRegex("random:[0-9]+"));
}

TEST(Schedules, AProgramThatPollsPassesUnderEach) {
  for (const char* schedule : {"eager", "lazy", "random:1"}) {
    EXPECT_EQ(Cuseam({"run", "--strict", "--timeout", "30", "--flush-after", "0.01", "--schedule",
                      schedule},
                     "poll", "correct")
                  .exit_code,
              0)
        << schedule;
  }
}

TEST(Hangs, SayWhoWaitsForWhatAndReturnAnError) {
  EXPECT_THAT(
      Caught("hang", {"--hang-after", "0.2"}),
      AllOf(ContainsRegex(
                "cuStreamSynchronize cannot return: stream 0x[0-9a-f]+ waits for event "
                "0x[0-9a-f]+; stream 0x[0-9a-f]+ waits in "
                "cuStreamWaitValue32 for the word at 0x[0-9a-f]+ to be at least 5, and it is 3"),
            HasSubstr("error 702")));
}

TEST(Faults, ComeFromOptionsAndFilesAndUnfiredOnesAreReported) {
  const std::string file =
      WriteTemporary("faults.toml", "fail = ['cuMemCreate=2@2,device=0', 'cuMemFree=1']");
  const Finished from_file = Cuseam({"run", "--machine", file}, "two", "correct");
  EXPECT_EQ(from_file.exit_code, 1);
  EXPECT_EQ(from_file.errors, "cuseam: rule never fired: cuMemFree=INVALID_VALUE\n");
  EXPECT_EQ(Cuseam({"run", "--fail", "cuMemCreate=2@3"}, "two", "correct").exit_code, 0);
  for (const char* variable : {"RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID"}) {
    for (const int rank : {0, 1}) {
      EXPECT_EQ(Execute({"tools/cuseam", "run", "--fail", "cuMemCreate=2,rank=1", "--", "env",
                         variable + ("=" + std::to_string(rank)), "tests/harness/client", "two",
                         "correct"})
                    .exit_code,
                rank);
    }
  }
}

TEST(Faults, OfTheMachineHaveNames) {
  EXPECT_EQ(Cuseam({"run", "--fail", "fabric-manager-down"}, "green", "correct").errors,
            "error 802\n");
  EXPECT_EQ(Cuseam({"run", "--fail", "driver-mismatch"}, "green", "correct").errors, "error 803\n");
  EXPECT_EQ(Cuseam({"run", "--fail", "gpu-lost@5"}, "race", "correct").errors, "error 719\n");
}

TEST(Sweep, FindsALeakAndPrintsACommandThatRepeatsIt) {
  const Finished correct = Cuseam({"sweep"}, "two", "correct");
  EXPECT_EQ(correct.exit_code, 0);
  EXPECT_EQ(correct.output, "16 runs, 0 findings\n");

  const Finished faulty = Cuseam({"sweep", "--driver", "12.8"}, "two", "faulty");
  EXPECT_EQ(faulty.exit_code, 1);
  const Words lines = internal::Split(faulty.output, '\n');
  ASSERT_EQ(lines.size(), 4) << faulty.output;
  EXPECT_THAT(lines[0], testing::StartsWith("cuMemCreate=OUT_OF_MEMORY@2: leak: memory handle"));
  EXPECT_THAT(lines[1], HasSubstr("--driver 12.8"));
  EXPECT_THAT(Execute({"sh", "-c", lines[1]}).errors, HasSubstr("from cuMemCreate@1"));
}

TEST(Sweep, SeesTheCrashOfAForkedRank) {
  EXPECT_THAT(Cuseam({"sweep"}, "ranks", "correct").output, EndsWith("20 runs, 0 findings\n"));
  EXPECT_THAT(Cuseam({"sweep"}, "ranks", "faulty").output,
              AllOf(HasSubstr("cuCtxSynchronize=LAUNCH_FAILED@1,rank=1: crash: SIGABRT"),
                    EndsWith(" 1 finding\n")));
}

TEST(Sweep, NeedsACommandThatPassesAndCallsTheDriver) {
  EXPECT_THAT(Cuseam({"sweep"}, "crash", "faulty").errors,
              HasSubstr("does not pass without faults: SIGKILL"));
  EXPECT_EQ(Execute({"tools/cuseam", "sweep", "--", "true"}).exit_code, 2);
  EXPECT_THAT(Cuseam({"sweep", "--limit", "1"}, "leak", "faulty").output,
              testing::StartsWith("without faults: leak: address reservation"));
}

TEST(Trace, SurvivesACrashAndHasTracksAndRevisions) {
  const std::string path = WriteTemporary("trace.json", "");
  EXPECT_EQ(Cuseam({"run", "--trace", path}, "crash", "faulty").exit_code, -SIGKILL);
  std::map<std::string, std::vector<json>> events;
  for (const json& event : json::parse(ReadFile(path))) events[event["name"]].push_back(event);
  EXPECT_EQ(events.at("cuGetProcAddress")[0]["args"]["revision"], "cuStreamGetCtx_v2");
  EXPECT_EQ(events.at("cuMemAlloc")[0]["args"]["size"], 4);
  EXPECT_EQ(events.at("process_name")[0]["args"]["name"], "client");
  const json& track = events.at("thread_name")[0];
  EXPECT_EQ(track["args"]["name"], "the legacy stream");
  ASSERT_EQ(events.at("cuMemsetD32").size(), 2) << "the work, and the call";
  EXPECT_EQ(events.at("cuMemsetD32")[0]["tid"], track["tid"]);
}

}  // namespace
}  // namespace cuseam::test
