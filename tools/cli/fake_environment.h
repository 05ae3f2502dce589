#ifndef CUSEAM_TOOLS_CLI_FAKE_ENVIRONMENT_H_
#define CUSEAM_TOOLS_CLI_FAKE_ENVIRONMENT_H_

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cuseam/driver/result.h"
#include "cuseam/fake_driver/model/journal.h"
#include "cuseam/fake_driver/model/node_file.h"
#include "cuseam/fake_driver/model/run_record.h"
#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam::cli {

struct Watching {
  std::string trace_path;  // Of a trace that has been started, if any.
  bool crashes = false;    // Of processes that are not our children.
};

// What puts a command on a fake machine. It must outlive the command, and it leaves no files.
class FakeEnvironment {
 public:
  static Result<FakeEnvironment> Create(const MachineDescription& machine,
                                        const Watching& watching);

  // Our own environment with the changes, as "NAME=value".
  std::vector<std::string> Variables() const;

  model::RunRecord Read() const { return model::ReadRun(machine_, node_, journal_); }

 private:
  FakeEnvironment(MachineDescription machine, model::NodeFile node)
      : machine_(std::move(machine)), node_(std::move(node)) {}

  Result<> ChooseLibraries(const std::filesystem::path& folder, const MachineDescription& machine);
  void Prepend(const char* variable, const std::string& entry);

  MachineDescription machine_;
  model::NodeFile node_;
  model::Journal journal_ = model::Journal::InMemory();
  internal::Descriptor libcuda_;  // A copy that lacks the hidden entry points, if there are any.
  std::map<std::string, std::string> changes_;
};

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_FAKE_ENVIRONMENT_H_
