// What a program sees under the mask. The fake of the same release is the yardstick.

#include <map>

#include "cuseam/tests/mask/masked_run.h"

namespace cuseam::test {
namespace {

Finished OnFake(const std::string& subcommand, const Words& rest) {
  // No driver before 11.8 has an H100, which the mask does not mind.
  const char* gpus = rest.front() == "--driver=11.4" ? "--gpus=1xA100" : "--gpus=1xH100";
  return Execute(Concatenate({kCuseam, subcommand, gpus}, rest));
}

class EachRelease : public testing::TestWithParam<Release> {
 protected:
  void SetUp() override {
    if (GetParam().version > RealRelease().version) GTEST_SKIP() << "it is newer than the driver";
  }

  const std::string driver = "--driver=" + GetParam().name();
};

INSTANTIATE_TEST_SUITE_P(Masked, EachRelease,
                         testing::ValuesIn(Releases().begin(), Releases().end()),
                         [](const auto& each) { return std::to_string(each.param.version); });

TEST_P(EachRelease, HasTheRecordedExportsAndLookups) {
  const Finished run =
      OnGpu("run", {driver, "--", "tests/conformance/lookup_test",
                    "--gtest_filter=Lookup/EachRelease.*/" + std::to_string(GetParam().version)});
  EXPECT_EQ(run.exit_code, 0) << run.output << run.errors;
  EXPECT_THAT(run.output, HasSubstr("[       OK ] Lookup/EachRelease.ExportsWhatItsReleaseDoes"));
  EXPECT_THAT(run.errors, Not(HasSubstr("warning")));
}

TEST_P(EachRelease, ShowsAProgramWhatTheFakeDoes) {
  const Finished fake = OnFake("run", {driver, "--", kClient, "all"});
  const Finished masked = OnGpu("run", {driver, "--", kClient, "all"});
  ASSERT_EQ(fake.exit_code, 0) << fake.errors;
  EXPECT_THAT(fake.output, HasSubstr("version: " + std::to_string(GetParam().version)));
  EXPECT_EQ(masked.output, fake.output);
  EXPECT_EQ(masked.exit_code, 0) << masked.errors;
}

// How a GoogleTest program ended, and each of its tests.
std::map<std::string, std::string> VerdictsOf(const Finished& matrix) {
  const Json run = Json::parse(matrix.output).at("runs").at(0);
  std::map<std::string, std::string> verdicts = {{"", run.at("result")}};
  for (const Json& test : run.at("tests")) verdicts[test.at("name")] = test.at("result");
  verdicts.erase("Isolated.CublasMultipliesOnAPoolStream");  // A machine may have no cuBLAS.
  return verdicts;
}

// Gives the verdict on the whole.
std::string ExpectAsOnTheFake(const Words& words) {
  const Words as_json = Concatenate({words.front(), "--json"}, {words.begin() + 1, words.end()});
  const Finished masked = OnGpu("matrix", as_json);
  auto expected = VerdictsOf(OnFake("matrix", as_json));
  EXPECT_EQ(VerdictsOf(masked), expected)
      << words.back() << "\n"
      << Json::parse(masked.output)["runs"][0].value("stdout", "");
  EXPECT_GT(expected.size(), 1) << words.back();
  return expected[""];
}

// Each has a process of its own, since some crash as the programs that they stand for did.
TEST_P(EachRelease, FailsAndPassesTheRegressionsAsTheFakeDoes) {
  const std::pair<std::string, int> written_for[] = {
      {"DlsymOfAPlainNameGivesTheFirstRevision", 13000},
      {"AMissingLookupSucceedsWithANullPointer", 12000},
      {"ALookupAtTheRuntimesVersionAddsAnArgument", 12080},
      {"ALookupAtCudaVersionReadsASecondArgument", 13000},
      {"Driver12_4HasGreenContextsButNoCallForTheirStreams", 12040},
      {"AChildForkedAfterInitGetsErrorThree", 13000},
      {"AStaticDestructorCallsADriverThatHasShutDown", 13000}};
  for (const auto& [name, release] : written_for) {
    const std::string verdict =
        ExpectAsOnTheFake({driver, "--", "tests/regressions/lookup_and_loading_test",
                           "--gtest_filter=Regression." + name});
    EXPECT_TRUE(release != GetParam().version || verdict == "passed") << name;
  }
}

TEST_P(EachRelease, PassesTheSuiteOfGreenContextsAsTheFakeDoes) {
  EXPECT_NE(ExpectAsOnTheFake({driver, "--", "green_context/green_context_test"}), "failed");
}

TEST_P(EachRelease, PassesTheSuiteOfSymmetricMemoryAsTheFakeDoes) {
  if (!IsOnGpu() && GetParam().version != 12020)
    GTEST_SKIP() << "over the fake, one release will do";
  ExpectAsOnTheFake({driver, "--", "symm_mem/tests/world_test"});
}

TEST(Mask, ChangesNothingThatWasRecordedOfTheRuntimesOnTheirOwnRelease) {
  for (const char* scenes :
       {"tests/runtime/runtime_scenes", "tests/runtime/kernel_runtime_scenes"}) {
    const Finished run = OnGpu("run", {"--driver=13.0", "--", scenes});
    EXPECT_EQ(run.exit_code, 0) << run.output << run.errors;
  }
}

TEST(Mask, EachWayOfBindingSeesTheRelease) {
  for (const std::string name : {"lazy", "now", "no_plt", "fixed_address"}) {
    const std::string program = "tests/mask/" + name;
    // At a fixed address, a weak function has its place in the PLT, on any driver.
    const std::string weak = name == "fixed_address" ? "1" : "0";
    EXPECT_EQ(OnGpu("run", {"--driver=12.4", "--", program}).output,
              "12040 12040 weak=" + weak + " dlsym=0\n")
        << name;
    const Finished lacking = OnGpu("run", {"--driver=12.2", "--", program, "green"});
    EXPECT_EQ(lacking.exit_code, 127) << name;
    EXPECT_THAT(lacking.errors, HasSubstr("undefined symbol: cuGreenCtxDestroy")) << name;
  }
  EXPECT_EQ(OnGpu("run", {"--driver=12.5", "--", "tests/mask/now"}).output,
            "12050 12050 weak=1 dlsym=1\n");
}

TEST(Mask, AMissingImportFailsWhenTheLoaderWouldLookForIt) {
  EXPECT_EQ(OnGpu("run", {"--driver=12.2", "--", "tests/mask/lazy"}).exit_code, 0);
  EXPECT_EQ(OnGpu("run", {"--driver=12.2", "--", "tests/mask/now"}).exit_code, 127);
  const Finished opened =
      OnGpu("run", {"--driver=12.2", "--", kClient, "load", "tests/mask/libimporter.so"});
  EXPECT_EQ(opened.exit_code, 1);
  EXPECT_THAT(opened.output, HasSubstr("libimporter.so: undefined symbol: cuGreenCtxDestroy"));
}

TEST(Mask, NvidiasLibrariesGetTheRealDriversAnswers) {
  const std::string real = std::to_string(RealRelease().version);
  EXPECT_THAT(
      OnGpu("run", {"--driver=12.2", "--hide=cuGreenCtxDestroy", "--fail=cuDriverGetVersion=1@1+",
                    "--", kClient, "load", "tests/mask/libcublas_importer.so"})
          .output,
      testing::StartsWith(real + " " + real + " weak=1 dlsym=1"));
}

TEST(Mask, ARuntimeOfANewerMajorVersionGivesError35UnlessThatIsLifted) {
  const Words program = {"--", "tests/mask/client_13", "runtime"};
  const Finished refused = OnGpu("run", Concatenate({"--driver=12.2"}, program));
  if (OnFake("run", Concatenate({"--driver=12.2"}, program)).output.find(": 35\n") ==
      std::string::npos)
    GTEST_SKIP() << "this build has no runtime 13";
  EXPECT_THAT(refused.output, HasSubstr("number: 12020\ncudaGetDeviceCount(&number): 35\n"
                                        "cudaGetLastError(): 35\n"));
  const Finished lifted = OnGpu("run", Concatenate({"--driver=12.2", "--any-runtime"}, program));
  EXPECT_THAT(lifted.output, HasSubstr("number: 12020\ncudaGetDeviceCount(&number): 0\n"));
  EXPECT_THAT(lifted.output, HasSubstr("word: 7\n"));
}

TEST(Mask, AStaticRuntimeIsLeftAloneAndFailsStrict) {
  std::vector<Words> programs = {{"tests/runtime/static_runtime"},
                                 {kClient, "load", "tests/runtime/libstatic_runtime.so"}};
  // The fake cannot run this one.
  if (IsOnGpu()) programs.push_back({"tests/runtime/stripped_runtime"});
  for (const Words& program : programs) {
    const Finished run = OnGpu("run", Concatenate({"--driver=12.2", "--"}, program));
    EXPECT_THAT(run.errors, HasSubstr(program.back() + " has a CUDA runtime linked into it"));
    EXPECT_EQ(OnGpu("run", Concatenate({"--driver=12.2", "--strict", "--"}, program)).exit_code, 1);
  }
}

TEST(Mask, AStrippedStaticRuntimeIsRecognised) {
  EXPECT_THAT(OnGpu("run", {"--driver=12.2", "--", "tests/runtime/stripped_runtime"}).errors,
              HasSubstr("stripped_runtime has a CUDA runtime linked into it"));
}

class PyTorch : public testing::Test {
 protected:
  void SetUp() override {
    if (!IsOnGpu()) GTEST_SKIP() << "cuBLAS and cuDNN need a real GPU";
    static const bool kIsInstalled = Execute({"python3", "-c", "import torch"}).exit_code == 0;
    if (!kIsInstalled) GTEST_SKIP() << "python3 has no PyTorch";
  }

  static std::string Output(const Words& options, const std::string& scene) {
    const Finished run =
        OnGpu("run", Concatenate(options, {"--any-runtime", "--", "python3",
                                           "tests/mask/pytorch_client.py", scene}));
    EXPECT_EQ(run.exit_code, 0) << run.errors;
    std::printf("%s%s", run.output.c_str(), run.errors.c_str());
    return run.output;
  }
};

TEST_F(PyTorch, Trains) { EXPECT_THAT(Output({"--driver=12.2"}, "train"), HasSubstr("trained")); }

TEST_F(PyTorch, RefusesAGreenContextOnlyOnAnOldDriver) {
  EXPECT_THAT(Output({"--driver=12.2"}, "green"), HasSubstr("too old"));
  EXPECT_THAT(Output({"--driver=12.8"}, "green"), HasSubstr("made a green context"));
}

TEST_F(PyTorch, RaisesItsOwnErrorWhenMemoryRunsOut) {
  EXPECT_THAT(Output({"--driver=12.2", "--fail=cudaMalloc=OUT_OF_MEMORY@1+"}, "allocate"),
              HasSubstr("torch.OutOfMemoryError: CUDA out of memory"));
}

}  // namespace
}  // namespace cuseam::test
