#ifndef CUSEAM_TOOLS_CLI_FAKE_ENVIRONMENT_H_
#define CUSEAM_TOOLS_CLI_FAKE_ENVIRONMENT_H_

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cuseam/driver/result.h"
#include "cuseam/fake_driver/model/journal.h"
#include "cuseam/fake_driver/model/node_file.h"
#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam::cli {

// What puts a command on a fake machine. It must outlive the command, and it leaves no files.
class FakeEnvironment {
 public:
  static Result<FakeEnvironment> Create(const MachineDescription& machine);

  // Our own environment with the changes, as "NAME=value".
  std::vector<std::string> Variables() const;

  std::vector<model::JournalEvent> ReadJournal() const;

 private:
  explicit FakeEnvironment(model::NodeFile node) : node_(std::move(node)) {}

  Result<> ChooseLibraries(const std::filesystem::path& folder, const MachineDescription& machine);
  void Prepend(const char* variable, const std::string& entry);

  model::NodeFile node_;
  model::Descriptor journal_;
  model::Descriptor libcuda_;  // A copy that lacks the hidden entry points, if there are any.
  std::map<std::string, std::string> changes_;
};

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_FAKE_ENVIRONMENT_H_
