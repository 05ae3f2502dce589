// nvidia-smi, as scripts use it.

#include "cuseam/driver/text.h"
#include "cuseam/tests/machines/support.h"

namespace cuseam::test {
namespace {

Finished Smi(const std::string& machine, const std::string& arguments) {
  return Shell("cuseam run " + machine + " -- nvidia-smi " + arguments);
}

// Blanks what differs between two H100s, or two moments, and keeps the columns where they are.
std::string WithoutReadings(const std::string& arguments, const std::string& output) {
  std::string script = R"(
      1s/^[A-Za-z ]{8}[ 0-9:]{16}/DATE/
      s/GPU-[-0-9a-f]{36}/UUID/
      s/0{8}:[0-9A-F:]{5}\.0/BUS/
      s/[ 0-9]{3}(C    P|W \/|MiB \/|%  |MiB \|$)/###\1/g
      s/N\/A[ 0-9]{16}      C/N\/A PID C/
      s/X \t[-0-9]+/X CPUS/
      s/^(  [A-Z#]+ +=).*/\1/)";
  for (const char* varies : {"timestamp", "ecc.errors", "serial", "pci.bus ", "pci.device ",
                             "temperature.", "power.draw", "clocks.gr", "clocks.sm", "clocks.video",
                             "current.graphics", "current.sm", "current.video"}) {
    if (arguments.find(varies) != std::string::npos) script += "\n2s/[0-9][0-9xA-F]*/#/g";
  }
  return Execute({"sed", "-E", script}, output).output;
}

TEST(NvidiaSmi, PrintsWhatARealOneDid) {
  const std::string recording = ReadFile("tests/machines/recordings/nvidia-smi.txt");
  int compared = 0;
  for (std::size_t start = 0, end = 0; start < recording.size();
       start = recording.find('\n', end) + 1) {
    const std::size_t text = recording.find('\n', start) + 1;
    end = recording.find("### exit ", text);
    const std::string arguments = recording.substr(start + 4, text - start - 5);
    const std::string expected = recording.substr(text, end - text);
    const bool has_process = expected.find("python3") != std::string::npos;
    Finished run =
        Smi(has_process ? "--driver 13.0 -- bash -c 'exec -a python3 client retain \"$@\"' bash"
                        : "--driver 13.0",
            arguments);
    if (has_process) run.output.erase(0, std::string("0 ").size());
    if (run.exit_code == 3 && run.errors.find(arguments.substr(0, arguments.find(' ')) +
                                              " is not modelled") != std::string::npos)
      continue;
    EXPECT_EQ(run.exit_code, std::stoi(recording.substr(end + 9, 4))) << arguments;
    EXPECT_EQ(WithoutReadings(arguments, run.output), WithoutReadings(arguments, expected))
        << arguments;
    ++compared;
  }
  EXPECT_GE(compared, 154);
}

TEST(NvidiaSmi, AQueryFollowsTheMachine) {
  const std::string machine = "--driver 12.8 --gpus RTX5090,T4";
  const std::string query =
      "--query-gpu=index,name,driver_version,compute_cap,memory.total,fan.speed";
  EXPECT_EQ(Smi(machine, query + " --format=csv").output,
            "index, name, driver_version, compute_cap, memory.total [MiB], fan.speed [%]\n"
            "0, NVIDIA GeForce RTX 5090, 570.86.10, 12.0, 32607 MiB, 30 %\n"
            "1, Tesla T4, 570.86.10, 7.5, 15360 MiB, [N/A]\n");
  EXPECT_EQ(Smi(machine, query + " --format=csv,noheader,nounits -i 1").output,
            "1, Tesla T4, 570.86.10, 7.5, 15360, [N/A]\n");
}

TEST(NvidiaSmi, EachKindOfIdFindsItsGpu) {
  for (const std::string field : {"uuid", "pci.bus_id", "serial"}) {
    const std::string id =
        Smi("--gpus 3", "-i 2 --format=csv,noheader --query-gpu=" + field).output;
    EXPECT_EQ(Smi("--gpus 3", "--query-gpu=index --format=csv,noheader -i " + id).output, "2\n")
        << field;
  }
}

TEST(NvidiaSmi, ShowsTheProcessesOfTheRunOnEveryRelease) {
  for (const Release& release : Releases()) {
    const std::string holder =
        "--driver " + release.name() + " --strict --ignore leaks -- client retain";
    const Finished table = Shell("cuseam run " + holder + " -- nvidia-smi");
    EXPECT_EQ(table.exit_code, 0) << table.errors;
    EXPECT_THAT(table.output, AllOf(HasSubstr(std::string(" Version: ") + release.driver),
                                    HasSubstr(" Version: " + release.name()),
                                    testing::ContainsRegex("N/A +[0-9]+ +C +client +524MiB \\|")));
    const std::vector<std::string> lines = internal::Split(table.output, '\n');
    for (const std::string& line : lines) {
      EXPECT_TRUE(!line.starts_with('|') || line.size() == lines[1].size()) << line;
    }
  }
  EXPECT_EQ(Shell("cuseam run -- client retain -- nvidia-smi --query-compute-apps=name,used_memory "
                  "--format=csv")
                .output,
            "0 process_name, used_gpu_memory [MiB]\nclient, 524 MiB\n");
}

TEST(NvidiaSmi, TheTopologyHasTheLinks) {
  EXPECT_THAT(Smi("--gpus 2xH100", "topo -m").output, HasSubstr("\nGPU1\tNV18\t X \t"));
  EXPECT_THAT(Smi("--gpus 2xA100", "topo -m").output, HasSubstr("\nGPU0\t X \tNV12\t"));
  EXPECT_THAT(Smi("--gpus 2xRTX4090", "topo -m").output, HasSubstr("\nGPU0\t X \tNODE\t"));
}

TEST(NvidiaSmi, FailsWithTheRealOnesStatusAndWords) {
  const std::tuple<const char*, const char*, int, const char*> failures[] = {
      {"--gpus 0", "", 6, "No devices were found\n"},
      {"--gpus B200 --driver r550", "-L", 9, "couldn't communicate with the NVIDIA driver"},
      {"--nvml absent --nvidia-smi true", "", 12, "couldn't find libnvidia-ml.so"},
      {"--gpus 2 --fail nvmlDeviceGetHandleByIndex_v2=GPU_IS_LOST@1", "-L", 15,
       "GPU0: GPU is lost\nGPU 1: NVIDIA"},
      {"--fail driver-mismatch", "", 18,
       "Failed to initialize NVML: Driver/library version mismatch\n"},
      {"--driver 11.4", "--query-gpu=compute_cap --format=csv", 2,
       "Field \"compute_cap\" is not a valid field"},
      {"--driver 12.0", "--query-gpu=name", 2, "switch is missing"},
      {"--driver 12.0", "--version", 255, "Invalid combination"}};
  for (const auto& [machine, arguments, status, words] : failures) {
    const Finished run = Smi(machine, arguments);
    EXPECT_EQ(run.exit_code, status) << machine;
    EXPECT_THAT(run.output, HasSubstr(words));
  }
}

TEST(NvidiaSmi, RefusesByNameWhatItDoesNotDo) {
  for (const std::string arguments :
       {"-q", "dmon", "-pm", "topo -p2p r", "--query-gpu=fabric.state"}) {
    const Finished run = Smi("--driver 13.0", arguments);
    EXPECT_EQ(run.exit_code, 3);
    EXPECT_EQ(run.errors, "cuseam: nvidia-smi " + arguments + " is not modelled\n");
  }
}

TEST(NvidiaSmi, ALoopHasOneHeader) {
  EXPECT_EQ(
      Shell("cuseam run -- sh -c 'nvidia-smi --query-gpu=index --format=csv -lms 1 | head -3'")
          .output,
      "index\n0\n0\n");
}

}  // namespace
}  // namespace cuseam::test
