// Which runtime a program gets, what it exports, and how it finds the driver's functions.

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

#include <gmock/gmock.h>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/profiles/releases.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

namespace fs = std::filesystem;
using internal::Split;
using testing::HasSubstr;
using Words = std::vector<std::string>;

std::string SonameOf(const std::string& release) { return "libcudart.so." + release.substr(0, 2); }
std::string PathOf(const std::string& release) {
  return "fake_driver/abi/" + release + "/" + SonameOf(release);
}
void* Open(const std::string& release) { return dlopen(PathOf(release).c_str(), RTLD_NOW); }

template <class... Arguments>
int Call(void* function, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

std::vector<Words> Recording(const std::string& name) {
  std::vector<Words> rows;
  for (const std::string& line : Split(ReadFile("tests/runtime/recordings/" + name), '\n')) {
    if (!line.empty() && line[0] != '#') rows.push_back(Split(line, '\t'));
  }
  return rows;
}

Finished Describe(Words options, const Words& arguments) {
  options.insert(options.begin(), {"tools/cuseam", "run"});
  options.insert(options.end(), {"--", "tests/runtime/describe_runtime"});
  options.insert(options.end(), arguments.begin(), arguments.end());
  return Execute(options);
}

TEST(Runtime, ExportsWhatEachReleaseDidUnderItsSymbolVersion) {
  const std::vector<Words> exports = Recording("exports.tsv");
  ASSERT_GT(exports.size(), 400);
  for (const Release& release : Releases()) {
    if (release.version < 12000) continue;
    void* runtime = Open(release.name());
    ASSERT_NE(runtime, nullptr) << dlerror();
    for (const Words& row : exports) {
      EXPECT_EQ(dlvsym(runtime, row[0].c_str(), SonameOf(release.name()).c_str()) != nullptr,
                row[1] <= release.name() && (row[2] == "-" || release.name() <= row[2]))
          << row[0] << " in " << release.name();
    }
  }
}

TEST(Runtime, LooksUpAsRecorded) {
  IN_FRESH_PROCESS("", [] {
    void* driver = dlopen(FakeLibcuda("13.0").c_str(), RTLD_NOW);
    const std::vector<Words> rows = Recording("lookup.tsv");
    ASSERT_GT(rows.size(), 150);
    for (const Words& row : rows) {
      SCOPED_TRACE(internal::Join(row));
      void* function = dlsym(Open(row[0].substr(0, 4)), row[1].c_str());
      ASSERT_EQ(function == nullptr, row[3] == "not exported");
      if (function == nullptr) continue;
      const Words request = Split(row[2], '@');
      void* found = nullptr;
      int status = 3;
      const int result =
          row[2] == "-" ? Call(function, &status)
          : request.size() == 1
              ? Call(function, request[0].c_str(), &found, 0ULL, &status)
              : Call(function, request[0].c_str(), &found, std::stoi(request[1]), 0ULL, &status);
      EXPECT_EQ(std::to_string(result), row[3]);
      if (row[2] == "-") continue;
      EXPECT_EQ((Words{"ok", "not_found", "version_not_sufficient", "-"}.at(status)), row[4]);
      EXPECT_EQ(found, dlsym(driver, row[5].c_str()));
    }
    void* found = nullptr;
    Call(dlsym(Open("12.4"), "cudaGetDriverEntryPoint_ptsz"), "cuStreamQuery", &found, 0ULL,
         nullptr);
    EXPECT_EQ(found, dlsym(driver, "cuStreamQuery_ptsz"));
  });
}

// As CUDA 13's nvcc registers and launches one.
TEST(Runtime, ALaunchSaysThatAKernelIsForAnotherGpu) {
  IN_FRESH_PROCESS("", [] {
    ASSERT_NE(dlopen(FakeLibcuda("13.0").c_str(), RTLD_NOW), nullptr);
    void* runtime = Open("13.0");
    const std::string image = ReadFile("tests/kernels/sm_80.cubin");
    const void* wrapper[] = {reinterpret_cast<void*>(0x1'466243b1), image.data(), nullptr};
    void* binary = reinterpret_cast<void* (*)(const void*)>(
        dlsym(runtime, "__cudaRegisterFatBinary"))(wrapper);
    Call(dlsym(runtime, "__cudaRegisterFunction"), binary, &image, "nothing", "nothing");
    void* kernel = nullptr;
    EXPECT_EQ(Call(dlsym(runtime, "__cudaGetKernel"), &kernel, &image), 0);
    const struct {
      unsigned x, y, z;
    } one = {1, 1, 1};
    EXPECT_EQ(Call(dlsym(runtime, "__cudaLaunchKernel"), kernel, one, one, nullptr, 0UL, nullptr),
              CUDA_ERROR_NO_BINARY_FOR_GPU);
    Call(dlsym(runtime, "__cudaUnregisterFatBinary"), binary);
  });
}

TEST(Runtime, IsOfTheReleaseThatTheProgramWouldHaveLoaded) {
  // Neither the folder nor the name of a wheel's copy says which release it is.
  const fs::path wheel = fs::path(WriteTemporary("wheel", "")).parent_path();
  for (const char* name : {"libcudart.so.12", "libcudart-0a1b2c3d.so.12"}) {
    fs::copy_file(PathOf("12.4"), wheel / name);
  }
  fs::copy_file("fake_driver/abi/libcuseam_core.so", wheel.parent_path() / "libcuseam_core.so",
                fs::copy_options::skip_existing);
  EXPECT_EQ(Describe({"--driver=12.2"}, {wheel / "libcudart-0a1b2c3d.so.12"}).output, "12040 0\n");
  EXPECT_EQ(Execute({"/usr/bin/env", "LD_LIBRARY_PATH=/nowhere:" + wheel.native(), "tools/cuseam",
                     "run", "--", "tests/runtime/describe_runtime", "libcudart.so.12"})
                .output,
            "12040 0\n");
  EXPECT_EQ(Describe({"--runtime=12.1"}, {wheel / "libcudart.so.12"}).output, "12010 0\n");
}

TEST(Runtime, IsTheNewestOfItsMajorVersionIfTheLibraryDoesNotSay) {
  EXPECT_EQ(Describe({}, {WriteTemporary("libcudart.so.12.x", "")}).output, "12090 0\n");
  EXPECT_EQ(Describe({}, {WriteTemporary("libcudart.so", "")}).output,
            std::to_string(Releases().back().version) + " 0\n");
}

TEST(Runtime, ThatIsNewerThanAnyKnownSaysSo) {
  const auto describe = [](const char* version, const char* name) {
    const std::string library = std::string("tests/runtime/libruntime_") + version + ".so";
    return Describe({}, {WriteTemporary(name, ReadFile(library))});
  };
  const Finished minor = describe("13990", "libcudart.so.13");
  EXPECT_EQ(minor.output, std::to_string(Releases().back().version) + " 0\n");
  EXPECT_THAT(minor.errors, HasSubstr("is runtime 13.99, which is newer than any that this cuseam "
                                      "knows. The program gets " +
                                      Releases().back().name()));
  EXPECT_THAT(
      describe("19000", "libcudart.so.19").errors,
      HasSubstr("is runtime 19.0, which is newer than any that this cuseam knows. It is left"));
}

TEST(Runtime, IsAloneOnTheMachineOnceItIsChosen) {
  EXPECT_EQ(Describe({"--runtime=12.4"}, {"libcudart.so.13"}).output, "absent\n");
  EXPECT_EQ(Describe({"--runtime=12.4"}, {"libcudart.so"}).output, "12040 0\n");
  const Finished refused = Describe({"--runtime=11.4"}, {"libcudart.so"});
  EXPECT_EQ(refused.exit_code, 2);
  EXPECT_THAT(refused.errors, HasSubstr("from 12.0"));
}

TEST(Runtime, ReportsADriverThatItCannotUse) {
  const auto with = [](const std::string& option) {
    return Describe({"--runtime=13.2", option}, {"libcudart.so"}).output;
  };
  EXPECT_EQ(with("--driver=13.0"), "13020 0\n");
  EXPECT_EQ(with("--driver=12.9"), "13020 35\n");
  EXPECT_EQ(with("--driver=absent"), "13020 35\n");
  EXPECT_EQ(with("--driver=stub"), "13020 34\n");
  EXPECT_EQ(with("--gpus=0"), "13020 100\n");
  for (const std::string needed : {"cuInit", "cuDevicePrimaryCtxRetain", "cuMemAlloc"})
    EXPECT_EQ(with("--hide=" + needed), "13020 36\n") << needed;
  EXPECT_EQ(with("--fail=cuMemAlloc=OUT_OF_MEMORY"), "13020 2\n");
  EXPECT_EQ(with("--fail=cudaMalloc=cudaErrorDevicesUnavailable"), "13020 46\n");
}

TEST(Runtime, NeedsANewerDriverForACallThatIsHidden) {
  IN_FRESH_PROCESS("", [] {
    setenv("CUSEAM_MACHINE",
           "hide = ['cuMemcpyBatchAsync', 'cuEventElapsedTime', 'cuMemPoolCreate']", 1);
    ASSERT_NE(dlopen(FakeLibcuda("12.8").c_str(), RTLD_NOW), nullptr);
    void* runtime = Open("12.8");
    void* zeros[16] = {};
    for (const char* name :
         {"cudaMemcpyBatchAsync", "cudaEventElapsedTime_v2", "cudaMemPoolCreate"})
      EXPECT_EQ(
          Call(dlsym(runtime, name), zeros, zeros, zeros, 1UL, zeros, zeros, 1UL, zeros, nullptr),
          36)
          << name;
  });
}

TEST(Runtime, OwnsItsContextButNotTheProgramsMemory) {
  EXPECT_EQ(Describe({"--strict", "--runtime=12.8"}, {"libcudart.so"}).exit_code, 0);
  const Finished leaky = Describe({"--strict", "--runtime=12.8"}, {"libcudart.so", "leak"});
  EXPECT_EQ(leaky.exit_code, 1);
  EXPECT_THAT(leaky.errors, HasSubstr("from cuMemAlloc@1"));
}

TEST(Runtime, ThatIsLinkedStaticallyIsReplacedWhateverTheMachineHas) {
  for (const char* runtime : {"--runtime=12.0", "--runtime=13.0"}) {
    const Finished run =
        Execute({"tools/cuseam", "run", runtime, "--", "tests/runtime/static_runtime"});
    EXPECT_EQ(run.exit_code, 0);
    EXPECT_EQ(run.errors, "");
  }
}

TEST(Runtime, ThatIsLinkedStaticallyAndStrippedIsNamedOnceWithTheCure) {
  const Finished run = Execute({"tools/cuseam", "run", "--", "tests/runtime/stripped_runtime"});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.errors, testing::MatchesRegex(
                              "cuseam: cuGetExportTable from tests/runtime/stripped_runtime is "
                              "refused[^\n]*not stripped[^\n]*-cudart shared\n"));
}

TEST(Runtime, InALibraryOfNvidiasIsLeftAloneAndNamedIfItCannotWork) {
  const auto run_as = [](const char* name) {
    const std::string copy = WriteTemporary(name, ReadFile("tests/runtime/libstatic_runtime.so"));
    return Execute({"tools/cuseam", "run", "--", "tests/runtime/describe_runtime", copy});
  };
  EXPECT_EQ(run_as("libmine.so").errors, "");
  for (const auto& [file, line] : {std::pair("libcudnn_ops.so.9", "cuDNN .*cudnn.enabled = False"),
                                   {"libcufft.so.12", "cuFFT .*--torch-on-host"},
                                   {"libcusolver.so.12", "cuSOLVER .*--torch-on-host"},
                                   {"libcusparse.so.12", "cuSPARSE .*dense"},
                                   {"libcurand.so.10", "cuRAND .*curand_kernel.h"},
                                   {"libnvjpeg.so.13", "nvJPEG "}}) {
    EXPECT_THAT(run_as(file).errors,
                testing::MatchesRegex(std::string("cuseam: ") + line + "[^\n]*--on-gpu\n"));
  }
  EXPECT_EQ(run_as("libnvrtc.so.12").errors, "");
}

}  // namespace
}  // namespace cuseam::test
