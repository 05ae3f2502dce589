// The options and subcommands that go with --on-gpu, and those that do not.

#include <set>

#include "cuseam/tests/mask/masked_run.h"

namespace cuseam::test {
namespace {

TEST(OnGpu, AFailedCallNeverReachesTheLibraryAndIsItsLastError) {
  const std::string trace = testing::TempDir() + "masked.json";
  const std::string beneath = testing::TempDir() + "beneath.json";
  const Finished run = OnGpu("run",
                             {"--driver=12.2", "--fail=cudaMalloc=OUT_OF_MEMORY@2", "--explain",
                              "--trace", trace, "--", kClient, "allocate"},
                             {"--trace", beneath});
  EXPECT_EQ(run.output, "cudaGetLastError(): 2\ncudaGetLastError(): 0\n");
  EXPECT_THAT(run.errors, HasSubstr("cudaMalloc gave cudaErrorMemoryAllocation: a fault rule"));
  const auto allocations_in = [](const std::string& path) {
    const std::string text = ReadFile(path);
    EXPECT_TRUE(Json::accept(text));
    return std::ranges::count_if(internal::Split(text, '\n'), [](const std::string& line) {
      return line.find(R"("name":"cudaMalloc")") != std::string::npos;
    });
  };
  EXPECT_EQ(allocations_in(trace), 2);
  EXPECT_TRUE(IsOnGpu() || allocations_in(beneath) == 1);
}

TEST(OnGpu, FailsCallsOfTheDriverAndOfNvml) {
  EXPECT_THAT(OnGpu("run", {"--fail=cuDriverGetVersion=UNKNOWN", "--", kClient, "driver"}).output,
              HasSubstr("cuDriverGetVersion(&version): 999\n"));
  EXPECT_THAT(OnGpu("run", {"--fail=nvmlInit=DRIVER_NOT_LOADED", "--", kClient, "nvml"}).output,
              HasSubstr("\"nvmlInit_v2\"): 9\n"));
}

TEST(OnGpu, HidesAFunctionFromTheProgramAndFromItsRuntimesLookups) {
  const Words words = {"--driver=12.8", "--hide=cuGreenCtxCreate", "--", kClient, "all"};
  const Finished run = OnGpu("run", words);
  EXPECT_THAT(run.output, HasSubstr("cuGreenCtxCreate: found 0, error 1, named 1, default 0"));
  EXPECT_EQ(run.output, Execute(Concatenate({kCuseam, "run"}, words)).output);
  EXPECT_THAT(OnGpu("run", {"--hide=cuStreamGetDevice", "--", kClient, "runtime"}).output,
              HasSubstr("\"cudaStreamGetDevice\", nullptr, &number): 36\n"));
}

TEST(OnGpu, ReportsLeaksOfBothLibraries) {
  const std::string path = testing::TempDir() + "report.json";
  const Finished run =
      OnGpu("run", {"--driver=12.2", "--strict", "--report", path, "--", kClient, "leak"});
  EXPECT_EQ(run.exit_code, 1) << run.errors;
  const Json report = Json::parse(ReadFile(path));
  std::multiset<std::string> leaks;
  for (const Json& leak : report["leaks"]) {
    leaks.insert(leak["call"].get<std::string>() + " " + leak["size"].dump());
    EXPECT_THAT(leak["caller"].get<std::string>(), HasSubstr("Leak"));
  }
  EXPECT_THAT(leaks, testing::ElementsAre("cuStreamCreate 0", "cudaMalloc 512"));
  EXPECT_EQ(report["driver"], "12.2");
  EXPECT_EQ(report["on_gpu"]["any_runtime"], false);
  EXPECT_EQ(OnGpu("run", {"--strict", "--", kClient, "allocate"}).exit_code, 0);
}

TEST(OnGpu, AModuleThatCleansUpHasNoLeaks) {
  const Finished run = OnGpu("run", {"--strict", "--", "green_context/green_context_test"});
  EXPECT_EQ(run.exit_code, 0) << run.output << run.errors;
}

TEST(OnGpu, SweepsTheRuntimesCalls) {
  for (const Words& option : {Words{}, Words{"--by-site"}}) {
    const Finished sweep =
        OnGpu("sweep", Concatenate(option, {"--driver=12.2", "--", kClient, "allocate"}));
    EXPECT_EQ(sweep.exit_code, 1) << sweep.errors;
    EXPECT_THAT(sweep.output,
                HasSubstr("cudaMalloc=cudaErrorMemoryAllocation@2: leak: device memory"));
    EXPECT_THAT(sweep.output, HasSubstr("--on-gpu --fail"));
    EXPECT_THAT(sweep.output, HasSubstr("8 runs, 1 finding"));
    EXPECT_THAT(sweep.errors, HasSubstr("1 at a time"));
  }
}

TEST(OnGpu, AMatrixNamesTheCauseAndSkipsWhatIsNewerThanTheDriver) {
  SKIP_ON_GPU();
  const Finished matrix = OnGpu("matrix", {"--drivers=12.2-12.4,13.1", "--", "tests/mask/now"});
  EXPECT_EQ(matrix.exit_code, 1);
  EXPECT_THAT(matrix.output,
              testing::ContainsRegex("12.2-12.3 +failed .*undefined symbol cuGreenCtxDestroy\n"
                                     "12.4 +passed *\n"
                                     "13.1 +skipped +newer than this machine's driver, 13.0\n"
                                     "1 passed, 2 failed, 1 skipped"));
  EXPECT_THAT(OnGpu("matrix", {"--drivers=13.1", "--", "true"}).output, HasSubstr("1 skipped"));
}

TEST(OnGpu, AMatrixRunsOneReleaseAtATime) {
  const std::string script = "mkdir $0 && sleep 0.1 && rmdir $0";
  EXPECT_THAT(OnGpu("matrix",
                    {"--drivers=12.0-12.2", "--", "sh", "-c", script, testing::TempDir() + "taken"})
                  .output,
              HasSubstr("3 passed"));
}

TEST(OnGpu, WarnsOfACommandThatNeverMetTheMask) {
  EXPECT_THAT(OnGpu("run", {"--", "true"}).errors, HasSubstr("went through the mask"));
}

TEST(OnGpu, TheBazelMacroAddsATestForEachRelease) {
  const auto run = [](const std::string& release) {
    return Execute(
        {kCuseam, "run", "--driver=13.0", "--", "tests/mask/macro_gpu_" + release + ".sh"});
  };
  EXPECT_EQ(run("12.2").exit_code, 127);
  EXPECT_EQ(run("12.4").output, "12040 12040 weak=0 dlsym=0\n");
  EXPECT_EQ(run("13.1").exit_code, 0);
  EXPECT_THAT(run("13.1").errors, HasSubstr("skipped: 13.1 is newer"));
}

void ExpectRefused(const Finished& run, const std::string& reason) {
  EXPECT_EQ(run.exit_code, 2) << reason;
  EXPECT_THAT(run.errors, HasSubstr(reason));
  EXPECT_EQ(run.output, "");
}

TEST(OnGpu, RefusesANewerReleaseAndAMachineWithNoGpu) {
  SKIP_ON_GPU();
  for (const char* subcommand : {"run", "sweep"}) {
    ExpectRefused(OnGpu(subcommand, {"--driver=13.1", "--", "echo", "ran"}),
                  "13.1 is newer than this machine's driver, 13.0");
  }
  EXPECT_EQ(OnGpu("run", {"--driver=13.1", "--skip-newer", "--", "true"}).exit_code, 77);
  for (const auto& [machine, reason] : {std::pair("--gpus=0", "CUDA_VISIBLE_DEVICES"),
                                        {"--driver=absent", "libcuda.so.1"},
                                        {"--driver=stub", "link stub"}}) {
    const Finished run = OnGpu("matrix", {"--", "echo", "ran"}, {machine});
    ExpectRefused(run, "--on-gpu found no GPU");
    EXPECT_THAT(run.errors, HasSubstr(reason));
  }
}

TEST(OnGpu, RefusesWhatNeedsTheModel) {
  for (const std::string option :
       {"--gpus=1xH100", "--schedule=lazy", "--kernels=skip", "--runtime=12.4", "--init-error=802",
        "--driver=stub", "--nvml=absent", "--fail=gpu-lost", "--fail=no-imex-channel"}) {
    ExpectRefused(OnGpu("run", {option, "--", "echo", "ran"}), "needs the fake's model");
  }
  ExpectRefused(OnGpu("matrix", {"--drivers=12.2,absent", "--", "echo", "ran"}), "absent");
  ExpectRefused(OnGpu("run", {"--machine", WriteTemporary("gpus.toml", "gpus = '8xA100'"), "--",
                              "echo", "ran"}),
                "8xA100");
  ExpectRefused(Execute({kCuseam, "run", "--any-runtime", "--", "echo", "ran"}), "--on-gpu");
}

}  // namespace
}  // namespace cuseam::test
