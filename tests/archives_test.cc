#include <filesystem>

#include <gmock/gmock.h>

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

TEST(Dist, RunsFromAPathWithSpacesAndNamesNoPathOfTheBuild) {
  const std::string root = Unpack("cuseam.tar.gz", "some where") + "/cuseam";
  EXPECT_EQ(
      Execute({root + "/bin/cuseam", "run", "--", root + "/libexec/cuseam/examples/reserve_sms"})
          .output,
      "reserved 16 SMs, leaving 116\n");
  for (const char* file : {"include/cuseam/driver/real_driver.h", "include/tl/expected.hpp",
                           "include/cuseam/driver/entry_points.inc", "lib/libcuseam_driver.a",
                           "share/doc/cuseam/README.md"}) {
    EXPECT_TRUE(std::filesystem::exists(root + "/" + file)) << file;
  }
  EXPECT_EQ(Execute({"grep", "-rlE", "/toolchain-[0-9a-f]{12}|/execroot/", root}).output, "");
}

TEST(GpuBundle, PassesOnAFakeGpuAndFailsWithoutOne) {
  const std::string root = Unpack("tests/gpu_bundle.tar.gz", "bundle");
  const auto run_with = [&](const char* gpus) {
    return Execute({root + "/runfiles/tools/cuseam", "run", "--gpus", gpus, "--", root + "/run",
                    "--gtest_filter=RealDriver.*:Memory.*"});
  };
  const Finished with_gpu = run_with("1");
  EXPECT_EQ(with_gpu.exit_code, 0) << with_gpu.output << with_gpu.errors;
  EXPECT_THAT(run_with("0").output, HasSubstr(" passed, 2 failed"));
}

}  // namespace
}  // namespace cuseam::test
