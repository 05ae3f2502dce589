// Programs as nvcc builds them by default, with NVIDIA's static runtime inside.

#include <gmock/gmock.h>

#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

Finished RunOnFake(const std::string& option, const std::string& program) {
  return Execute({"tools/cuseam", "run", "--strict", "--ignore=leaks", option, "--",
                  "tests/ptx/whole_kernels/" + program});
}

TEST(Programs, PrintWhatTheyDidOnAGpu) {
  for (const char* option :
       {"--driver=12.0", "--schedule=lazy", "--schedule=random:1", "--check=races,uninitialized"}) {
    const Finished finished = RunOnFake(option, "whole_kernels");
    EXPECT_EQ(finished.exit_code, 0) << option << finished.errors;
    EXPECT_EQ(finished.output, ReadFile("tests/ptx/recordings/whole_kernels.txt")) << option;
  }
}

TEST(Programs, MayHaveDeviceCodeInSeveralFiles) {
  const Finished finished = RunOnFake("--gpus=2xH100", "linked");
  EXPECT_EQ(finished.exit_code, 0) << finished.errors;
  EXPECT_EQ(finished.output, "42, with its own major version\n");
}

TEST(Programs, TheReadmesExamplePrintsItsSquare) {
  EXPECT_EQ(Execute({"tools/cuseam", "run", "--", "docs/examples/squares"}).output, "144\n");
}

TEST(Programs, FindTheFakeWhenTheyLinkAsTheyRun) {
  const Finished finished = Execute(
      {"tools/cuseam", "run", "--driver=12.2", "--", "/bin/sh", "-c",
       R"(cat "${LIBRARY_PATH%%:*}/libcuda.so"; echo "$TRITON_LIBCUDA_PATH"/libcuda.so.*)"});
  EXPECT_THAT(finished.output,
              testing::MatchesRegex("INPUT.libcuda.so.1.\n.*/12.2/libcuda.so.1.*"));
}

}  // namespace
}  // namespace cuseam::test
