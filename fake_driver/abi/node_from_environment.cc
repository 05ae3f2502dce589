#include "cuseam/fake_driver/abi/node_from_environment.h"

#include <cstdio>
#include <cstdlib>
#include <string>

#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/profiles/machine_file.h"

namespace cuseam::abi {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

MachineDescription ReadMachine() {
  Result<MachineDescription> machine =
      ParseMachineFile(Variable(kMachineVariable), kMachineVariable);
  if (machine) return *std::move(machine);
  std::fprintf(stderr, "cuseam: %s\n", machine.error().message.c_str());
  return {.init_error = CUDA_ERROR_UNKNOWN};
}

// One for all the fake libraries in the process. A process that outlives its launcher gets its own.
const Result<model::NodeFile>& SharedFile() {
  static const auto* const kFile = [] {
    auto* file = new Result<model::NodeFile>(model::NodeFile::Open(Variable(kNodeVariable)));
    if (!*file) *file = model::CreateNodeFile();
    return file;
  }();
  return *kFile;
}

}  // namespace

model::Node NodeFromEnvironment() {
  return {ReadMachine(), SharedFile().and_then(&model::NodeFile::Reopen),
          model::Journal(Variable(kJournalVariable)), Variable(kTraceVariable), true};
}

Release ReleaseOfShell(int version) { return ValueOrThrow(ParseRelease(std::to_string(version))); }

}  // namespace cuseam::abi
