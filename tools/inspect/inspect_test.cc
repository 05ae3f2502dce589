// audit, doctor and record, as a user runs them.

#include <filesystem>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cuseam/tests/support/processes.h"
#include "cuseam/tools/inspect/test_files.h"

namespace cuseam::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr char kStaticRuntime[] = "tools/inspect/libstatic_runtime.so";

Finished On(Words machine, const char* subcommand) {
  machine.insert(machine.begin(), {kCuseam, "run"});
  machine.insert(machine.end(), {"--strict", "--", kCuseam, subcommand});
  return Execute(machine);
}

TEST(Audit, FindsEachFloorAndWarning) {
  const json report = json::parse(Execute({kCuseam, "audit", "--json", kFragile}).output);
  const json& binary = report.at("binaries").at(0);
  EXPECT_EQ(report["format"], 1);
  EXPECT_EQ(binary["driver"],
            json::parse(R"({"release": "12.1", "symbols": ["cuMulticastCreate"]})"));
  EXPECT_EQ(binary["runtime"],
            json::parse(R"({"release": "12.8", "symbols": ["cudaLibraryLoadData"]})"));
  EXPECT_EQ(binary["nvml"]["release"], "12.4");
  ASSERT_EQ(binary["warnings"].size(), 3);
  EXPECT_EQ(binary["warnings"][0]["kind"], "direct_link");
  EXPECT_THAT(binary["warnings"][1]["text"].get<std::string>(),
              HasSubstr(": cuMemAlloc, cuStreamWriteValue32."));
  EXPECT_EQ(binary["warnings"][2]["kind"], "unversioned_lookup");
}

TEST(Audit, AgreesWithTheLoaderAndIsAGate) {
  constexpr char kExample[] = "docs/examples/reserve_sms";
  const Finished too_old = Execute({kCuseam, "audit", "--min-driver", "11.4", kExample});
  EXPECT_EQ(too_old.exit_code, 1);
  EXPECT_THAT(too_old.output, AllOf(HasSubstr("driver 12.0: cuGetProcAddress_v2"),
                                    HasSubstr("does not load on driver 11.4")));
  EXPECT_EQ(Execute({kCuseam, "audit", "--min-driver", "r525", kExample}).exit_code, 0);
  EXPECT_EQ(Execute({kCuseam, "audit", "--min-driver", "12.2", kFragile}).exit_code, 1)
      << "NVML counts";
}

TEST(Audit, EndsWithOneAnswerForAllTheBinaries) {
  const std::string example = "docs/examples/reserve_sms";
  const std::string fragile = kFragile;
  const std::pair<Words, std::string> cases[] = {
      {{kCuseam}, "needs no CUDA library to load"},
      {{"--min-driver=12.0", kCuseam, example},
       "needs driver 12.0 (" + example + "); loads on driver 12.0"},
      {{"--min-driver=12.2", example, fragile},
       "needs driver 12.4 (" + fragile + ") and runtime 12.8 (" + fragile +
           "); does not load on driver 12.2"},
      {{"--min-driver=12.0", example, kStaticRuntime},
       "needs driver 12.0 (" + example +
           "); what can be seen loads on driver 12.0; 1 file may need more"}};
  for (auto [words, answer] : cases) {
    words.insert(words.begin(), {kCuseam, "audit"});
    EXPECT_THAT(Execute(words).output, testing::EndsWith("\noverall: " + answer + "\n"));
  }
  const Finished as_json = Execute({kCuseam, "audit", "--json", example, kStaticRuntime});
  EXPECT_EQ(json::parse(as_json.output)["overall"], json::parse(R"({
      "driver": {"release": "12.0", "paths": ["docs/examples/reserve_sms"]},
      "runtime": null, "unknown": 1})"));
}

TEST(Audit, SeesAStaticRuntimeOnlyWhereThereIsOne) {
  EXPECT_THAT(Execute({kCuseam, "audit", kStaticRuntime}).output, HasSubstr("-cudart shared"));
  EXPECT_THAT(Execute({kCuseam, "audit", kCuseam}).output, HasSubstr("needs no CUDA library"));
}

TEST(Audit, PassesOverInAFolderWhatItRefusesByName) {
  const std::string folder = testing::TempDir() + "audited";
  std::filesystem::create_directories(folder + "/inner");
  const std::string whole = ReadFile(kFragile);
  const std::pair<std::string, const char*> cases[] = {
      {WriteTemporary("audited/notes.txt", "text"), "not an ELF file"},
      {WriteTemporary("audited/header.so", whole.substr(0, 20)), "truncated"},
      {WriteTemporary("audited/short.so", whole.substr(0, whole.size() - 1)), "truncated"},
      {folder + "/missing", "No such file"},
      {folder + "/inner", "there is no ELF file"}};
  for (const auto& [path, reason] : cases) {
    const Finished finished = Execute({kCuseam, "audit", path});
    EXPECT_EQ(finished.exit_code, 2) << path;
    EXPECT_THAT(finished.errors, AllOf(HasSubstr(path), HasSubstr(reason)));
  }

  const std::string odd = WriteTemporary("audited/inner/a \"b\".so", whole);
  const json report = json::parse(Execute({kCuseam, "audit", "--json", folder}).output);
  EXPECT_EQ(report["unreadable"].size(), 2);
  EXPECT_EQ(report["overall"]["unknown"], 2);
  ASSERT_EQ(report["binaries"].size(), 1);
  EXPECT_EQ(report["binaries"][0]["path"], odd);
}

TEST(Doctor, SaysWhyNotAndWhatToDo) {
  const std::pair<Words, const char*> cases[] = {
      {{"--gpus", "2", "--topology", "fabric"},
       "virtual memory: works\nfabric handles: works\nmulticast: works\ngreen contexts: "
       "works\nworkqueues: works\n"},
      {{"--driver", "12.2"},
       "green contexts: no: cuGreenCtxCreate needs driver 12.4 (550); this is 12.2. Upgrade"},
      {{}, "This user has no IMEX channel"},
      {{"--gpus", "2", "--fail", "multicast-slots-used-up"}, "slots may be used up"},
      {{"--gpus", "1xH100,1xL4"}, "fabric handles on GPU 1: no: the GPU does not offer them"}};
  for (const auto& [machine, line] : cases) {
    const Finished finished = On(machine, "doctor");
    EXPECT_EQ(finished.exit_code, 0) << finished.errors;
    EXPECT_THAT(finished.output, HasSubstr(line));
  }
  const Finished broken = On({"--fail", "fabric-manager-down"}, "doctor");
  EXPECT_EQ(broken.exit_code, 1);
  EXPECT_THAT(broken.output, AllOf(HasSubstr(NewestRelease().name() + "/libcuda.so.1"),
                                   HasSubstr("nvidia-fabricmanager")));
}

TEST(Record, AReplayHasTheSameFindingsAndTheSameRecord) {
  const std::string custom = WriteTemporary(
      "custom.toml",
      "gpus = '2xslice,1xL4'\n[gpu.slice]\nname = 'A \"slice\"'\nsm_count = 60\nmemory = '20GiB'");
  const Words machines[] = {
      {},
      {"--gpus", "8xH100", "--driver", "12.2", "--nvml", "12.0"},
      {"--gpus", "2xB200", "--topology", "fabric"},
      {"--gpus", "2", "--topology", "pcie", "--nvml", "absent"},
      {"--gpus", "2", "--fail", "multicast-slots-used-up"},
      {"--machine", custom},
      {"--hide", "cuGreenCtxCreate"},
      {"--init-error", "802"},
      {"--gpus", "2xRTX4090"},
      {"--gpus", "2xA100", "--peer-access", "false"},
      {"--gpus", "1xV100", "--driver", "13.0", "--unversioned-libraries", "false"},
      {"--fail", "driver-mismatch"},
      {"--gpus", "0"},
      {"--driver", "stub"},
      {"--driver", "absent"}};
  const auto findings = [](const Words& machine) {
    const std::string all = On(machine, "doctor").output;
    return all.starts_with("library") ? all.substr(all.find('\n')) : all;
  };
  for (const Words& machine : machines) {
    const Finished recorded = On(machine, "record");
    ASSERT_EQ(recorded.exit_code, 0) << recorded.errors;
    const Words replay = {"--machine", WriteTemporary("recorded.toml", recorded.output)};
    EXPECT_EQ(findings(replay), findings(machine)) << recorded.output;
    EXPECT_EQ(On(replay, "record").output, recorded.output);
  }
  EXPECT_THAT(
      On({"--gpus", "2", "--peer-access", "false", "--unversioned-libraries", "false",
          "--nvml-init-error", "18"},
         "record")
          .output,
      testing::AllOf(HasSubstr("peer_access = false"), HasSubstr("unversioned_libraries = false"),
                     HasSubstr("nvml_init_error = 18")));
  EXPECT_THAT(On({"--gpus", "8"}, "record").output, HasSubstr("gpus = '8xH100'"));
}

}  // namespace
}  // namespace cuseam::test
