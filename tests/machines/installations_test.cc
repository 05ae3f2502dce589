// What is installed on a machine, and the settings that say so.

#include "cuseam/tests/machines/support.h"

namespace cuseam::test {
namespace {

TEST(Installation, AMismatchFailsNvmlAsWellAsTheDriver) {
  EXPECT_EQ(Shell("cuseam run --fail driver-mismatch -- client init nvml").output, "803 18 ");
  EXPECT_EQ(Shell("cuseam run --init-error 803 -- client init nvml").output, "803 0 ");
  EXPECT_EQ(Shell("cuseam run --nvml-init-error no_permission -- client init nvml").output, "0 4 ");
}

TEST(Installation, AContainerHasOnlyVersionedLibraries) {
  const std::string opens =
      "-- client libcuda.so libcuda.so.1 libnvidia-ml.so libnvidia-ml.so.1 init";
  EXPECT_EQ(Shell("cuseam run " + opens).output, "1 1 1 1 0 ");
  EXPECT_EQ(Shell("cuseam run --unversioned-libraries false " + opens).output, "0 1 0 1 0 ");
}

TEST(Installation, NorDoesALinkerFindLibcudaSoThere) {
  const std::string lists =
      R"(-- bash -c 'for it in ${LIBRARY_PATH//:/ }; do cd $it; ls libcuda.so libcuda.so.1; done')";
  EXPECT_THAT(Shell("cuseam run " + lists).output, HasSubstr("libcuda.so\n"));
  EXPECT_EQ(
      Shell("LIBRARY_PATH= cuseam run -- cuseam run --unversioned-libraries false " + lists).output,
      "libcuda.so.1\n");
}

TEST(Installation, NvidiaSmiComesWithNvmlUnlessTheMachineSays) {
  EXPECT_EQ(Shell("cuseam run -- nvidia-smi -L").exit_code, 0);
  EXPECT_EQ(Shell("cuseam matrix -- sh -c 'nvidia-smi -L | grep H100'").exit_code, 0);
  for (const std::string machine : {"--nvidia-smi false", "--driver absent", "--nvml absent",
                                    "-- cuseam run --nvidia-smi false"}) {
    EXPECT_EQ(Shell("cuseam run " + machine + " -- nvidia-smi -L").exit_code, 127) << machine;
  }
}

TEST(Installation, TheHostsNvidiaSmiIsHiddenAndItsNeighboursAreNot) {
  const std::string host = R"(
      mkdir -p $TEST_TMPDIR/{bin,temporary} && export TMPDIR=$TEST_TMPDIR/temporary PATH=$TEST_TMPDIR/bin:$PATH
      for it in nvidia-smi neighbour; do echo "echo the host has $it" >$TEST_TMPDIR/bin/$it; done
      chmod +x $TEST_TMPDIR/bin/*; )";
  EXPECT_THAT(Shell(host + "cuseam run -- nvidia-smi -L").output, HasSubstr("H100"));
  EXPECT_EQ(
      Shell(host +
            "cuseam run --nvidia-smi false -- sh -c 'neighbour; nvidia-smi; echo $?'; ls $TMPDIR")
          .output,
      "the host has neighbour\n127\n");
}

TEST(Installation, ABadValueNamesItsPlaceAndTheValidOnes) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"peer_access = 'no'", "1:15: 'peer_access': unknown value 'no'. The values are true, false"},
      {"nvidia_smi = 0", "1:14: 'nvidia_smi': unknown value '0'. The values are true, false"},
      {"unversioned_libraries = []", "1:25: 'unversioned_libraries': unknown value"},
      {"nvml_init_error = 803", "1:19: 'nvml_init_error': unknown error '803'"},
      {"[gpu.own]\nfirst_driver = 12.10",
       "2:16: 'first_driver': unknown release '12.10'. The releases are"},
      {"[gpu.own]\nbase = 'B200'\nlast_driver = 12.4",
       "3:15: 'last_driver': the last driver is older than the first, which is 12.8"},
      {"[gpu.own.attributes]\nCOMPUTE_MODE = 4",
       "2:16: 'COMPUTE_MODE': unknown compute mode '4'. The modes are default (0)"}};
  for (const auto& [file, message] : mistakes) {
    const Finished run =
        Shell("cuseam run --machine " + WriteTemporary("bad.toml", file) + " -- true");
    EXPECT_EQ(run.exit_code, 2) << file;
    EXPECT_THAT(run.errors, HasSubstr(std::string("bad.toml:") + message));
  }
}

}  // namespace
}  // namespace cuseam::test
