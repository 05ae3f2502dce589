#include <filesystem>
#include <sstream>

#include <gmock/gmock.h>

#include "cuseam/driver/text.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

using testing::HasSubstr;

std::string Unpack(const std::string& archive, const std::string& name) {
  const std::string folder = testing::TempDir() + name;
  std::filesystem::create_directories(folder);
  EXPECT_EQ(Execute({"tar", "-xzf", archive, "-C", folder}).exit_code, 0);
  return folder;
}

TEST(Dist, NeedsOnlyGlibc2_28) {
  const std::string root = Unpack("cuseam.tar.gz", "needs") + "/cuseam";
  const std::string needs = Execute({"grep", "-rahoE", "--exclude=*.a", "--exclude=*.md",
                                     R"(GLIBC(XX)?_[0-9.]+|libstdc\+\+\.so|libgcc_s\.so)",
                                     root + "/bin", root + "/lib", root + "/libexec"})
                                .output;
  ASSERT_THAT(needs, HasSubstr("GLIBC_2."));
  std::istringstream lines(needs);
  for (std::string need; lines >> need;) {
    ASSERT_THAT(need, testing::StartsWith("GLIBC_2."));
    ASSERT_LE(std::stoi(need.substr(need.find('.') + 1)), 28);
  }
}

TEST(Dist, RunsFromAPathWithSpacesAndNamesNoPathOfTheBuild) {
  const std::string root = Unpack("cuseam.tar.gz", "some where") + "/cuseam";
  EXPECT_THAT(Execute({root + "/bin/cuseam", "--version"}).output,
              testing::ContainsRegex("[0-9]\\.[0-9]"));
  const std::string version =
      internal::Split(Execute({root + "/bin/cuseam", "--version"}).output, ' ').back();
  for (const char* file :
       {"lib/pkgconfig/cuseam.pc", "lib/cmake/cuseam/cuseam-config-version.cmake"}) {
    EXPECT_THAT(ReadFile(root + "/" + file), HasSubstr(version.substr(0, version.find('\n'))))
        << file;
  }
  EXPECT_EQ(
      Execute({root + "/bin/cuseam", "run", "--", root + "/libexec/cuseam/examples/reserve_sms"})
          .output,
      "reserved 16 SMs, leaving 116\n");
  for (const char* file : {"include/cuseam/driver/real_driver.h", "include/tl/expected.hpp",
                           "include/cuseam/driver/entry_points.inc", "lib/libcuseam_driver.a",
                           "share/doc/cuseam/README.md", "share/doc/cuseam/LICENSE",
                           "share/doc/cuseam/licenses/elfutils.txt"}) {
    EXPECT_TRUE(std::filesystem::exists(root + "/" + file)) << file;
  }
  EXPECT_EQ(Execute({"grep", "-rlE", "/toolchain-[0-9a-f]{12}|/execroot/", root}).output, "");
}

TEST(GpuBundle, PassesOnAFakeGpuAndFailsWithoutOne) {
  const std::string root = Unpack("tests/gpu_bundle.tar.gz", "bundle");
  const auto run_with = [&](const char* gpus) {
    return Execute({root + "/runfiles/tools/cuseam", "run", "--driver=13.0", "--gpus", gpus, "--",
                    root + "/run", "--gtest_filter=RealDriver.*:Memory.*"});
  };
  const Finished with_gpu = run_with("1");
  EXPECT_EQ(with_gpu.exit_code, 0) << with_gpu.output << with_gpu.errors;
  EXPECT_THAT(run_with("0").output, HasSubstr(" passed, 13 failed"));
}

}  // namespace
}  // namespace cuseam::test
