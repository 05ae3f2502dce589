#ifndef CUSEAM_TOOLS_CLI_FAKE_ENVIRONMENT_H_
#define CUSEAM_TOOLS_CLI_FAKE_ENVIRONMENT_H_

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cuseam/driver/result.h"
#include "cuseam/fake_driver/profiles/machine.h"
#include "cuseam/tools/cli/on_gpu.h"
#include "cuseam/tools/cli/run_host.h"
#include "cuseam/tools/cli/supervisor.h"
#include "cuseam/tools/cli/test_results.h"

namespace cuseam::cli {

// What a run looks out for, beyond what it always does. Each has a cost.
struct Watching {
  RunHost::TraceReader read_trace;
  bool explains = false;        // Prints the reason for each refusal.
  bool callers = false;         // Of the calls that make handles.
  bool sites = false;           // Of all calls.
  bool dlsym = false;           // Of CUDA's names.
  bool sanitizers = false;      // Counts their reports as crashes.
  bool torch_on_host = false;   // Has PyTorch's CPU code compute its operators.
  std::optional<OnGpu> on_gpu;  // If set, it watches that driver through the mask, and no fake.
};

// What puts a command on a fake machine. It must outlive the command, and it leaves no files.
class FakeEnvironment {
 public:
  static Result<FakeEnvironment> Create(const MachineDescription& machine,
                                        const Watching& watching);

  // Has GoogleTest and pytest leave the result of each test in a folder.
  void CollectTestResultsIn(const std::filesystem::path& folder);

  // Our own environment with the changes, and the shared file.
  Inheritance ForCommand() const;

  RunHost& host() { return *host_; }

 private:
  FakeEnvironment(std::filesystem::path libraries, std::unique_ptr<RunHost> host)
      : libraries_(std::move(libraries)), host_(std::move(host)) {}

  void DescribeRun(const MachineDescription& machine, const Watching& watching,
                   const std::filesystem::path& core, const std::string& suffix);
  Result<> ChooseLibraries(const MachineDescription& machine);
  Result<> ChoosePrograms(const MachineDescription& machine);
  void PutTorchOnHost();
  void AddToPythonPath(const char* folder);
  void Prepend(const char* variable, const std::string& entry, char separator = ':');

  std::filesystem::path libraries_;
  std::unique_ptr<RunHost> host_;
  std::map<std::string, std::string> changes_;
  std::optional<ResultsFolder> mirrors_;  // Of folders on the PATH, less their nvidia-smi.
};

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_FAKE_ENVIRONMENT_H_
