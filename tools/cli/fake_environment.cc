#include "cuseam/tools/cli/fake_environment.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/model/node.h"
#include "cuseam/fake_driver/profiles/exports.h"
#include "cuseam/fake_driver/profiles/machine_file.h"

namespace cuseam::cli {
namespace {

namespace fs = std::filesystem;

constexpr char kAuditModule[] = "libcuseam_audit.so";

// With an audit module, glibc sizes static thread-local storage before it has seen the program's
// libraries. Those that need much of it, such as the sanitizers' and jemalloc, then fail to load.
constexpr char kRoomForThreadLocals[] = "glibc.rtld.optional_static_tls=16384";

std::string ReadFile(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

Result<fs::path> FindLibraries() {
  std::error_code ignored;
  const fs::path root = fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
  for (const char* place : {"lib/cuseam", "fake_driver/abi"}) {  // The archive, and Bazel's output.
    fs::path folder = root / place;
    if (!fs::exists(folder / kAuditModule, ignored)) continue;
    if (folder.native().find(':') == std::string::npos) return folder;
    return BadArgument("the loader cannot take a path with a colon: move " + root.native());
  }
  return BadArgument("the fake libraries are not in " + (root / "lib/cuseam").native() +
                     ". Keep the archive's bin and lib folders together");
}

fs::path ShippedStandIns(const fs::path& folder) {
  constexpr char kName[] = "libcuseam_stand_ins.so";
  return folder.filename() == "abi" ? folder.parent_path() / "stand_ins" / kName : folder / kName;
}

Result<internal::Descriptor> FileInMemory(const std::string& content) {
  internal::Descriptor file(memfd_create("cuseam", MFD_CLOEXEC));
  if (file && std::cmp_equal(write(file.get(), content.data(), content.size()), content.size())) {
    return file;
  }
  return BadArgument(std::string("cannot make a file in memory: ") + std::strerror(errno));
}

// Renames the symbols in a shell's string table, so that dlsym and the loader miss them too.
std::string WithoutSymbols(std::string library, const MachineDescription& machine) {
  for (const std::string& name : machine.hidden) {
    for (const internal::Export& revision : internal::RevisionsOf(name)) {
      const std::string entry = '\0' + std::string(revision.symbol) + '\0';
      for (auto at = library.find(entry); at != std::string::npos; at = library.find(entry, at)) {
        library[at + 1] = '_';
      }
    }
  }
  return library;
}

}  // namespace

Result<FakeEnvironment> FakeEnvironment::Create(const MachineDescription& machine,
                                                const Watching& watching) {
  CUSEAM_ASSIGN_OR_RETURN(const fs::path folder, FindLibraries());
  CUSEAM_ASSIGN_OR_RETURN(model::NodeFile node, model::CreateNodeFile());
  FakeEnvironment environment(machine, std::move(node));
  MachineDescription complete = machine;
  complete.stand_ins.push_back(ShippedStandIns(folder));  // Last, so that a user's come first.
  environment.changes_ = {{abi::kMachineVariable, FormatMachineFile(complete)},
                          {abi::kNodeVariable, environment.node_.SharedPath()},
                          {abi::kJournalVariable, environment.journal_.path()},
                          {abi::kTraceVariable, watching.trace_path},
                          {abi::kCore.variable, folder / abi::kCore.library}};
  if (watching.crashes) environment.changes_[abi::kWatchCrashesVariable] = "1";
  environment.Prepend("LD_AUDIT", folder / kAuditModule);
  environment.Prepend("GLIBC_TUNABLES", kRoomForThreadLocals);
  CUSEAM_RETURN_IF_ERROR(environment.ChooseLibraries(folder, machine));
  return environment;
}

Result<> FakeEnvironment::ChooseLibraries(const fs::path& folder,
                                          const MachineDescription& machine) {
  changes_[abi::kLibnvml.variable] =
      machine.HasNvml()
          ? folder / machine.nvml.value_or(machine.release).name() / "libnvidia-ml.so.1"
          : "";
  changes_[abi::kRuntimeFolderVariable] = folder;
  changes_[abi::kRuntimeVariable] = machine.runtime ? machine.runtime->name() : "";
  std::string& libcuda = changes_[abi::kLibcuda.variable];
  if (machine.installation == Installation::kAbsent) return {};
  libcuda = folder / FormatDriver(machine) / "libcuda.so.1";
  if (access(libcuda.c_str(), R_OK) != 0) return BadArgument(libcuda + ": " + std::strerror(errno));
  if (machine.hidden.empty()) return {};
  CUSEAM_ASSIGN_OR_RETURN(libcuda_, FileInMemory(WithoutSymbols(ReadFile(libcuda), machine)));
  libcuda = libcuda_.SharedPath();
  return {};
}

void FakeEnvironment::Prepend(const char* variable, const std::string& entry) {
  std::vector<std::string> entries = {entry};
  const char* inherited = std::getenv(variable);
  for (std::string& other : internal::Split(inherited != nullptr ? inherited : "", ':')) {
    if (!other.empty() && other != entry) entries.push_back(std::move(other));
  }
  changes_[variable] = internal::Join(entries, ":");
}

std::vector<std::string> FakeEnvironment::Variables() const {
  std::vector<std::string> variables;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string variable = *inherited;
    if (!changes_.contains(variable.substr(0, variable.find('=')))) variables.push_back(variable);
  }
  for (const auto& [name, value] : changes_) variables.push_back((name + "=").append(value));
  return variables;
}

}  // namespace cuseam::cli
