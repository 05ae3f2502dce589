// The cuseam command, as a user runs it.

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using Words = std::vector<std::string>;

constexpr char kDescribe[] = "tests/support/describe_driver";
constexpr char kCreateContext[] = "tests/support/create_context";

Finished Cuseam(Words words, const std::string& input = "") {
  words.insert(words.begin(), "tools/cuseam");
  return Execute(words, input);
}

bool IsRunning(const std::string& process) { return kill(std::stoi(process), 0) == 0; }

TEST(Run, GivesTheCommandTheChosenMachineWhateverItsRpath) {
  ASSERT_EQ(Execute({kDescribe}).output, "error 34\n");
  EXPECT_EQ(Cuseam({"run", "--", kDescribe}).output,
            std::to_string(NewestRelease().version) + ", NVIDIA H100 80GB HBM3\n");
  EXPECT_EQ(Cuseam({"run", "--driver", "r535", "--gpus=2xL4", "--", kDescribe}).output,
            "12020, NVIDIA L4, NVIDIA L4\n");
}

TEST(Run, BeatsALibraryPathAPreloadAndAnAbsolutePath) {
  const std::filesystem::path stub = std::filesystem::absolute(FakeLibcuda("stub"));
  EXPECT_EQ(Cuseam({"run", "--", kCreateContext, stub}).exit_code, 0);
  EXPECT_EQ(
      Cuseam({"run", "--", "env", "LD_LIBRARY_PATH=" + stub.parent_path().native(), kCreateContext})
          .exit_code,
      0);
  EXPECT_THAT(Cuseam({"run", "--", "env", "ASAN_OPTIONS=verify_asan_link_order=0",
                      "LD_PRELOAD=" + stub.native(), kDescribe})
                  .output,
              StartsWith(std::to_string(NewestRelease().version)));
}

TEST(Run, WarnsOfADriverUnderAnotherName) {
  const std::string copy = WriteTemporary("renamed.so", ReadFile(FakeLibcuda("stub")));
  EXPECT_THAT(Cuseam({"run", "--", kCreateContext, copy}).errors,
              HasSubstr("loaded " + copy + ", which is not the fake"));
}

TEST(Run, HasBrokenInstallations) {
  EXPECT_EQ(Cuseam({"run", "--driver", "stub", "--", kDescribe}).output, "error 34\n");
  EXPECT_EQ(Cuseam({"run", "--gpus", "0", "--", kDescribe}).output, "error 100\n");
  EXPECT_EQ(Cuseam({"run", "--init-error", "803", "--", kDescribe}).output, "error 803\n");
  const Finished absent = Cuseam({"run", "--driver", "absent", "--", kDescribe});
  EXPECT_EQ(absent.exit_code, 127);
  EXPECT_THAT(absent.errors, HasSubstr("libcuda.so.1: cannot open shared object file"));
  EXPECT_EQ(Cuseam({"run", "--driver", "absent", "--", kCreateContext,
                    std::filesystem::absolute(FakeLibcuda("13.0"))})
                .exit_code,
            1);
}

TEST(Run, HidesAnEntryPointFromTheLoaderDlsymAndLookups) {
  EXPECT_THAT(Cuseam({"run", "--hide", "cuInit", "--", kDescribe}).errors,
              HasSubstr("undefined symbol: cuInit"));
  EXPECT_THAT(Cuseam({"run", "--hide", "cuCtxSetCurrent", "--", kCreateContext}).errors,
              HasSubstr("undefined symbol: cuCtxSetCurrent"));
  EXPECT_THAT(Cuseam({"matrix", "--driver", "13.0", "--hide", "cuGreenCtxCreate", "--",
                      "docs/examples/reserve_sms"})
                  .output,
              HasSubstr("last failed lookup: cuGreenCtxCreate\n"));
}

TEST(Run, OptionsOverrideTheMachineFile) {
  const std::string file =
      WriteTemporary("m.toml", "driver = 12.4\ngpus = 'H200'\n[gpu.own]\nname = 'Own'");
  EXPECT_EQ(Cuseam({"run", "--machine", file, "--", kDescribe}).output, "12040, NVIDIA H200\n");
  EXPECT_EQ(Cuseam({"run", "--gpus", "own", "--machine", file, "--", kDescribe}).output,
            "12040, Own\n");
}

TEST(Run, TheInnerOfTwoLaunchersWins) {
  const Finished nested = Cuseam({"run", "--driver", "absent", "--", "tools/cuseam", "run",
                                  "--driver", "12.1", "--", kDescribe});
  EXPECT_THAT(nested.output, StartsWith("12010"));
  EXPECT_EQ(nested.errors, "");
}

TEST(Run, PassesOnStreamsArgumentsAndStatus) {
  const Finished finished = Cuseam(
      {"run", "--", "sh", "-c", "cat; echo \"$1\" >&2; exit 5", "sh", "-- $(x) --help"}, "in");
  EXPECT_EQ(finished.output, "in");
  EXPECT_THAT(finished.errors, StartsWith("-- $(x) --help\n"));
  EXPECT_EQ(finished.exit_code, 5);
  EXPECT_EQ(Cuseam({"run", "--", "no-such-program"}).exit_code, 127);
}

TEST(Run, PassesSignalsBothWays) {
  EXPECT_EQ(Cuseam({"run", "--", "sh", "-c", "kill -USR2 $$"}).exit_code, -SIGUSR2);
  EXPECT_EQ(Cuseam({"run", "--", "sh", "-c",
                    "trap 'exit 9' TERM; kill $PPID; while :; do sleep 0.01; done"})
                .exit_code,
            9);
}

TEST(Run, ATimeoutKillsEvenWhatLeftTheSession) {
  const Finished finished =
      Cuseam({"run", "--timeout", "1", "--", "sh", "-c", "setsid sleep 100 & echo $!; sleep 100"});
  EXPECT_EQ(finished.exit_code, 124);
  EXPECT_EQ(finished.errors, "cuseam: the command timed out after 1 s\n");
  EXPECT_FALSE(IsRunning(finished.output));
}

TEST(Matrix, PrintsWhatTheReadmeShows) {
  const Finished finished =
      Execute({"env", "ASAN_OPTIONS=handle_segv=0", "TSAN_OPTIONS=handle_segv=0", "tools/cuseam",
               "matrix", "--min-driver", "12.5", "--", "docs/examples/reserve_sms"});
  EXPECT_EQ(finished.exit_code, 0);
  EXPECT_EQ(finished.errors, "");
  EXPECT_THAT(finished.output, HasSubstr("12.5-" + NewestRelease().name() + "  passed"));
  EXPECT_THAT(ReadFile("README.md"), HasSubstr("```\n" + finished.output + "```"));
}

TEST(Matrix, GivesTheCauseOfEachBrokenInstallation) {
  EXPECT_THAT(
      Cuseam({"matrix", "--drivers", "absent,12.8,12.0", "--init-error", "802", "--", kDescribe})
          .output,
      AllOf(HasSubstr("12.0, 12.8  failed  exit 1; cuInit gave CUDA_ERROR_SYSTEM_NOT_READY\n"),
            HasSubstr("12.0 said: error 802\n"),
            HasSubstr("absent      failed  exit 127; libcuda.so.1 not found\n")));
}

TEST(Matrix, ASkipIsNoFindingAndAnIdleCommandIsPointedOut) {
  const Finished finished = Cuseam({"matrix", "--", "sh", "-c", "exit 77"});
  EXPECT_EQ(finished.exit_code, 0);
  EXPECT_THAT(finished.output,
              HasSubstr("0 passed, 0 failed, " + std::to_string(Releases().size()) + " skipped\n"));
  EXPECT_THAT(finished.errors, HasSubstr("never loaded the fake driver"));
}

TEST(Matrix, RunsReleasesSideBySide) {
  const std::string script =
      "echo >>\"$0\"; until [ \"$(wc -l <\"$0\")\" -ge 3 ]; do sleep 0.01; done";
  EXPECT_EQ(Cuseam({"matrix", "--drivers", "12.0,12.1,12.2", "--jobs", "3", "--timeout", "30", "--",
                    "sh", "-c", script, WriteTemporary("arrivals", "")})
                .exit_code,
            0);
}

TEST(Matrix, BoundsTheTimeAndOutputOfARunawayCommand) {
  const auto report = nlohmann::json::parse(
      Cuseam({"matrix", "--driver", "12.0", "--timeout", "0.5", "--json", "--", "yes"}).output);
  EXPECT_EQ(report["runs"][0]["cause"], "timed out after 0.5 s");
  EXPECT_LT(report["runs"][0]["stdout"].get<std::string>().size(), (1 << 20) + 100);
}

TEST(Matrix, LeavesNoProcessWhenItIsInterrupted) {
  const std::string file = WriteTemporary("sleeper", "");
  EXPECT_EQ(Cuseam({"matrix", "--driver", "12.0", "--", "sh", "-c",
                    "setsid sleep 100 & echo $! >\"$0\"; kill $PPID; wait", file})
                .exit_code,
            -SIGTERM);
  EXPECT_FALSE(IsRunning(ReadFile(file)));
}

TEST(Matrix, OutputStaysTextInJsonAndJunit) {
  const std::string junit = WriteTemporary("junit.xml", "");
  const std::string text = "</system-out>]]> & \"\x1b[0m\xff\n";
  const Finished finished =
      Cuseam({"matrix", "--driver", "13.0", "--json", "--junit", junit, "--", "sh", "-c",
              "cat \"$0\"; exit 3", WriteTemporary("text", text)});
  const auto report = nlohmann::json::parse(finished.output);
  EXPECT_EQ(report["format"], 1);
  EXPECT_EQ(report["failed"], 1);
  EXPECT_EQ(report["runs"][0]["exit_code"], 3);
  EXPECT_EQ(report["runs"][0]["stdout"], "</system-out>]]> & \"\x1b[0m\uFFFD\n");
  EXPECT_THAT(
      ReadFile(junit),
      AllOf(HasSubstr(
                "<system-out>&lt;/system-out&gt;]]&gt; &amp; &quot;\\x1b[0m\uFFFD\n</system-out>"),
            HasSubstr("<failure message=\"exit 3\"/>"), HasSubstr("name=\"sh -c cat &quot;$0")));
}

TEST(Report, InsideARunIsWhatTheRunThenWrites) {
  const std::string file = WriteTemporary("report.json", "");
  for (Words words : {Words{"run", "--gpus=2xL4"},
                      Words{"run", "--", "tools/cuseam", "run", "--on-gpu", "--any-runtime"}}) {
    words.insert(words.end(),
                 {"--driver=12.2", "--fail=cuMemCreate=2", "--report", file, "--", "sh", "-c",
                  "\"$0\" >/dev/null && tools/cuseam report", kCreateContext});
    const Finished finished = Cuseam(words);
    EXPECT_EQ(finished.output, ReadFile(file));
    EXPECT_THAT(finished.output, HasSubstr("cuMemCreate"));
  }
}

TEST(Report, OutsideARunSaysSo) {
  const Finished finished = Cuseam({"report"});
  EXPECT_EQ(finished.exit_code, 2);
  EXPECT_THAT(finished.errors, HasSubstr("not under 'cuseam run'"));
}

TEST(List, ShowsWhatChangedAfterOneReleaseAndUpToAnother) {
  const Finished finished = Cuseam({"list", "changes", "12.4", "12.8"});
  EXPECT_EQ(finished.exit_code, 0);
  EXPECT_THAT(finished.output, StartsWith("Changes from 12.4 (r550) to 12.8 (r570)\n"));
  for (const char* row : {
           "12.5 +libcuda +adds +cuGreenCtxStreamCreate +(inferred|recorded)",
           "12.8 +libcudart +adds +cudaMemcpyBatchAsync ",
           "12.8 +libnvidia-ml +adds +nvmlDeviceGetCoolerInfo ",
           "12.5 +cuStreamGetCtx +12050 or more +cuStreamGetCtx +cuStreamGetCtx_v2 ",
           "12.5 +a description of more than one resource +documented: the comment on cuDevRes",
           "12.8 +CUDA_ERROR_CONTAINED +226 +inferred from cuda.h",
           "12.5 +CU_DEVICE_ATTRIBUTE_D3D12_CIG_SUPPORTED +135 +declared in cuda.h",
           "12.6 +CUmemPoolProps::usage +field +declared in cuda.h",
           "12.8 +cudaMemPoolCreateUsageHwDecompress +2 ",
           "12.5 +NVML_TEMPERATURE_THRESHOLD_GPS_CURR +7 +declared in nvml.h",
       }) {
    EXPECT_THAT(finished.output, testing::ContainsRegex(std::string("\n") + row));
  }
  for (const char* outside : {"\n12.4 ", "\n12.9 ", "cuGreenCtxCreate", "cuLogsCurrent"})
    EXPECT_THAT(finished.output, testing::Not(HasSubstr(outside)));
  EXPECT_EQ(Cuseam({"list", "changes", "r570", "12040"}).output, finished.output);
}

TEST(List, ShowsExportsThatWentAndSaysWhenNothingChanged) {
  EXPECT_THAT(Cuseam({"list", "changes", "12.9", "13.0"}).output,
              testing::ContainsRegex("\n13.0 +libcudart +drops +cudaThreadExit +recorded\n"));
  EXPECT_THAT(Cuseam({"list", "changes", "11.4", "12.0"}).output,
              testing::Not(HasSubstr("libcudart")));
  EXPECT_EQ(Cuseam({"list", "changes", "12.4", "r550"}).output,
            "No change is known from 12.4 (r550) to 12.4 (r550)\n");
}

TEST(List, ShowsReleasesGpusAndEntryPoints) {
  EXPECT_THAT(Cuseam({"list"}).output,
              AllOf(HasSubstr("12.2     r535"), HasSubstr("public specifications")));
  EXPECT_THAT(Cuseam({"list", "entry-points"}).output, HasSubstr("cuStreamGetCtx_v2"));
}

TEST(Usage, BadInputGetsStatusTwoAndOneLineAndRunsNothing) {
  const std::string file = WriteTemporary("bad.toml", "\ngpus = '1xP100'");
  const std::pair<Words, std::string> cases[] = {
      {{"run", "--driver", "11.7"}, "--driver: unknown release '11.7'. The releases are 11.4"},
      {{"run", "--gpus", "73xH100"}, "at most 72"},
      {{"run", "--hide", "cuNope"}, "unknown entry point"},
      {{"run", "--timeout", "-1"}, "--timeout: "},
      {{"run", "--machine", file}, file + ":2:8: "},
      {{"run", "--machine", "/no/such.toml"}, "No such file"},
      {{"run", "--stand-ins", "/no/such.so"}, "No such file"},
      {{"run", "--frobnicate"}, "unexpected '--frobnicate'"},
      {{"matrix", "--drivers", "12.0,,12.1"}, "--drivers: "},
      {{"matrix", "--jobs", "0"}, "from 1 to"},
      {{"matrix", "--junit", "/no/such/folder.xml"}, "--junit: "},
      {{"list", "kernels"}, "releases, gpus, entry-points and changes"},
      {{"list", "gpus", "12.4"}, "unexpected '12.4'"},
      {{"list", "changes"}, "takes two releases, and was given 0"},
      {{"list", "changes", "12.4", "12.5", "12.8"}, "takes two releases, and was given 3"},
      {{"list", "changes", "12.4", "12.10"}, "unknown release '12.10'. The releases are 11.4, "},
      {{"list", "changes", "stub", "12.4"}, "unknown release 'stub'"},
      {{"walk"}, "run, matrix, sweep, audit"},
      {{"run", "--fail", "cuMemCraete=2"}, "The nearest is cuMemCreate"},
      {{"run", "--fail", "cuMemCreate=OUT_OF_MEM"}, "The nearest is OUT_OF_MEMORY"},
      {{"run", "--fail", "cuMemCreate"}, "is not a rule such as"},
      {{"run", "--fail", "cuMemAlloc=OOM"}, "unknown error 'OOM'. Give a CUresult"},
      {{"run", "--fail", "meltdown"}, "'meltdown'. The named faults are "},
      {{"run", "--fail", "cuFrobnicate=2"}, "is not an entry point that can be failed\n"},
      {{"run", "--fail", "driver-mismach"}, "The nearest is driver-mismatch"},
      {{"run", "--schedule", "random:x"}, "eager, lazy, random"},
      {{"run", "--hang-after", "0"}, "--hang-after: "},
      {{"run", "--trace", "/no/such/trace.json"}, "--trace: cannot write"},
      {{"run", "--report", "/"}, "--report: cannot write"},
      {{"run", "--report", "--strict"}, "'--strict' looks like an option"},
      {{"run", "--machine", ""}, "was given an empty one"},
      {{"matrix", "--junit", ""}, "was given an empty one"},
      {{"run", "--ignore", "hangs"}, "Only leaks can be ignored"},
      {{"matrix", "--drivers", "12.4-12.0"}, "The older release comes first"},
      {{"matrix", "--min-driver", "12.10"}, "--min-driver: unknown release"},
      {{"matrix", "--html", "/no/such/page.html"}, "--html: "},
      {{"sweep", "--limit", "0"}, "--limit: "},
  };
  for (auto [words, expected] : cases) {
    words.insert(words.end(), {"--", "echo", "ran"});
    const Finished finished = Cuseam(words);
    EXPECT_EQ(finished.exit_code, 2) << expected;
    EXPECT_EQ(finished.output, "");
    EXPECT_THAT(finished.errors, AllOf(StartsWith("cuseam: "), HasSubstr(expected)));
    EXPECT_EQ(std::ranges::count(finished.errors, '\n'), 1) << finished.errors;
  }
  EXPECT_THAT(Cuseam({"run"}).errors, HasSubstr("no command"));
}

TEST(Matrix, TellsFailuresWithOneExitStatusApartByTheirWords) {
  const std::string script =
      "v=$(" + std::string(kDescribe) +
      "); case $v in 11*) echo too old;; *) echo no luck on ${v%%,*};; esac; exit 1";
  EXPECT_THAT(Cuseam({"matrix", "--drivers=11.4,12.0,12.1", "--", "sh", "-c", script}).output,
              AllOf(HasSubstr("11.4 said: too old"), HasSubstr("12.0-12.1  failed"),
                    HasSubstr("12.0 said: no luck on 12000")));
}

}  // namespace
}  // namespace cuseam::test
