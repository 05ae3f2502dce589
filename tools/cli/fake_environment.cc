#include "cuseam/tools/cli/fake_environment.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/harness/gate.h"
#include "cuseam/fake_driver/profiles/exports.h"
#include "cuseam/fake_driver/profiles/machine_file.h"

namespace cuseam::cli {
namespace {

namespace fs = std::filesystem;

constexpr char kLoaderHook[] = "libcuseam_loader_hook.so";
constexpr char kSmi[] = "nvidia-smi";

// With any LD_AUDIT module, glibc's clean-up for valgrind frees memory that malloc never gave.
constexpr char kValgrindOption[] = "--run-libc-freeres=no";

std::string Inherited(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::string OnIf(bool is_on) { return is_on ? "1" : ""; }

Result<fs::path> FindLibraries() {
  std::error_code ignored;
  const fs::path root = fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
  for (const char* place : {"lib/cuseam", "fake_driver/abi"}) {  // The archive, and Bazel's output.
    fs::path folder = root / place;
    if (!fs::exists(folder / kLoaderHook, ignored)) continue;
    if (folder.native().find(':') == std::string::npos) return folder;
    return BadArgument("the loader cannot take a path with a colon: move " + root.native());
  }
  return BadArgument("the fake libraries are not in " + (root / "lib/cuseam").native() +
                     ". Keep the archive's bin and lib folders together");
}

// The archive has in one folder what Bazel leaves in one for each package.
fs::path OutputOf(const char* package, const fs::path& libraries) {
  return libraries.filename() == "abi" ? libraries.parent_path() / package : libraries;
}

// An empty entry stands for the current folder, and with no variable programs have a default.
std::vector<std::string> FoldersOnPath() {
  const char* path = std::getenv("PATH");
  return internal::Split(path != nullptr ? path : "/usr/local/bin:/usr/bin:/bin", ':');
}

// Fills `mirror` with links to the folder's other programs.
Result<> MirrorWithoutSmi(const fs::path& folder, const fs::path& mirror) {
  std::error_code error;
  fs::create_directory(mirror, error);
  for (const auto& entry : fs::directory_iterator(fs::absolute(folder / "."), error)) {
    const fs::path name = entry.path().filename();
    if (name != kSmi && !error) fs::create_symlink(entry.path(), mirror / name, error);
  }
  if (!error) return {};
  return BadArgument("cannot hide " + (folder / kSmi).native() + ": " + error.message());
}

std::string HiddenExports(const MachineDescription& machine) {
  std::string symbols;
  for (const std::string& name : machine.hidden) {
    for (const internal::Export& revision : internal::RevisionsOf(name)) {
      symbols.append(revision.symbol).append(",");
    }
  }
  return symbols;
}

std::string ExportsThatTheMaskHides(const MachineDescription& machine) {
  std::string symbols;
  for (const internal::Export& it : internal::Exports()) {
    if (!model::PassesGate(machine, it)) symbols.append(it.symbol).append(",");
  }
  const int nvml = machine.nvml.value_or(machine.release).version;
  for (const internal::PlainExport& it : internal::NvmlExports()) {
    if (!it.IsIn(nvml)) symbols.append(it.symbol).append(",");
  }
  return symbols;
}

}  // namespace

Result<FakeEnvironment> FakeEnvironment::Create(const MachineDescription& machine,
                                                const Watching& watching) {
  CUSEAM_ASSIGN_OR_RETURN(const fs::path folder, FindLibraries());
  const fs::path core = folder / (watching.on_gpu ? abi::kMaskLibrary : abi::kCore.library);
  CUSEAM_ASSIGN_OR_RETURN(auto host, RunHost::Create(machine, core, watching.read_trace));
  FakeEnvironment environment(folder, std::move(host));
  environment.changes_ = {{abi::kDriverVariable, FormatDriver(machine)}};
  environment.DescribeRun(machine, watching, core, watching.on_gpu ? abi::kOfMask : "");
  environment.Prepend("LD_AUDIT", folder / kLoaderHook);
  environment.Prepend("VALGRIND_OPTS", kValgrindOption, ' ');
  if (watching.on_gpu) {
    if (access(core.c_str(), R_OK) != 0)
      return BadArgument(core.native() + ": " + std::strerror(errno));
    environment.changes_[abi::kMaskHiddenVariable] = ExportsThatTheMaskHides(machine);
    environment.changes_[abi::kAnyRuntimeVariable] = OnIf(watching.on_gpu->any_runtime);
    environment.changes_[kOnGpuVariable] = watching.on_gpu->ToString();
    return environment;
  }
  environment.changes_.insert(
      {{abi::kShippedStandInsVariable, OutputOf("stand_ins", folder) / "libcuseam_stand_ins.so"},
       {abi::kHiddenVariable, HiddenExports(machine)},
       {abi::kOnlyVersionedVariable, OnIf(!machine.unversioned_libraries)},
       {abi::kTorchOnHostVariable, OnIf(watching.torch_on_host)},
       {abi::kWatchDlsymVariable, OnIf(watching.dlsym)},
       {abi::kLineInformationVariable, OnIf(machine.RunsPtx())}});
  if (!Inherited(abi::kMaskVariable).empty()) environment.changes_[abi::kMaskVariable] = "";
  // CuPy's own build of CUB has no PTX. Without it, CuPy compiles its reductions as it runs.
  if (machine.RunsPtx() && std::getenv("CUPY_ACCELERATORS") == nullptr)
    environment.changes_["CUPY_ACCELERATORS"] = "";
  // With no GPU, JAX is right to fall back to the CPU.
  if (machine.installation == Installation::kDriver && !machine.gpus.empty())
    environment.AddToPythonPath("jax_guard");
  if (watching.torch_on_host) environment.PutTorchOnHost();
  CUSEAM_RETURN_IF_ERROR(environment.ChooseLibraries(machine));
  CUSEAM_RETURN_IF_ERROR(environment.ChoosePrograms(machine));
  return environment;
}

void FakeEnvironment::DescribeRun(const MachineDescription& machine, const Watching& watching,
                                  const fs::path& core, const std::string& suffix) {
  const std::pair<const char*, std::string> variables[] = {
      {abi::kMachineVariable, FormatMachineFile(machine)},
      {abi::kRunVariable, host_->address().ToString()},
      {abi::kTraceVariable, OnIf(watching.read_trace != nullptr)},
      {abi::kExplainVariable, OnIf(watching.explains)},
      {abi::kWatchCallersVariable, OnIf(watching.callers)},
      {abi::kWatchSitesVariable, OnIf(watching.sites)},
      {abi::kWatchSanitizersVariable, OnIf(watching.sanitizers)},
      {abi::kCore.variable, core}};
  for (const auto& [name, value] : variables) changes_[name + suffix] = value;
}

void FakeEnvironment::CollectTestResultsIn(const fs::path& folder) {
  changes_[abi::kResultsVariable] = folder;
  AddToPythonPath("python");
  // A user who asked for a file gets it, and we read the console.
  const std::string wanted = Inherited("GTEST_OUTPUT");
  if (!wanted.empty() && wanted.find(abi::kGoogleTestPrefix) == std::string::npos) return;
  const std::string name = abi::kGoogleTestPrefix + std::string(16, 'x') + ".json";
  changes_["GTEST_OUTPUT"] = "json:" + (folder / name).native();
}

Result<> FakeEnvironment::ChooseLibraries(const MachineDescription& machine) {
  changes_[abi::kLibnvml.variable] =
      machine.HasNvml()
          ? libraries_ / machine.nvml.value_or(machine.release).name() / "libnvidia-ml.so.1"
          : "";
  changes_[abi::kRuntimeFolderVariable] = libraries_;
  changes_[abi::kRuntimeVariable] = machine.runtime ? machine.runtime->name() : "";
  std::string& libcuda = changes_[abi::kLibcuda.variable];
  if (machine.installation == Installation::kAbsent) return {};
  libcuda = libraries_ / FormatDriver(machine) / "libcuda.so.1";
  if (access(libcuda.c_str(), R_OK) != 0) return BadArgument(libcuda + ": " + std::strerror(errno));
  // For programs that compile as they run. Triton would ask ldconfig, which the hook cannot answer.
  // The stub's folder has every function to link against, and no libcuda.so.
  const fs::path folder =
      machine.unversioned_libraries ? fs::path(libcuda).parent_path() : libraries_ / "stub";
  changes_["TRITON_LIBCUDA_PATH"] = folder;
  Prepend("LIBRARY_PATH", folder);
  return {};
}

Result<> FakeEnvironment::ChoosePrograms(const MachineDescription& machine) {
  const fs::path ours = OutputOf("smi", libraries_) / "bin";
  std::vector<std::string> folders = FoldersOnPath();
  std::erase(folders, ours.native());  // From a run around this one.
  if (machine.HasNvidiaSmi()) {
    folders.insert(folders.begin(), ours);
  } else {
    for (std::size_t i = 0; i < folders.size(); ++i) {
      if (access((fs::path(folders[i]) / kSmi).c_str(), X_OK) != 0) continue;
      if (!mirrors_) {
        CUSEAM_ASSIGN_OR_RETURN(ResultsFolder temporary, ResultsFolder::Create());
        mirrors_.emplace(std::move(temporary));
      }
      const fs::path mirror = mirrors_->path() / std::to_string(i);
      CUSEAM_RETURN_IF_ERROR(MirrorWithoutSmi(folders[i], mirror));
      folders[i] = mirror;
    }
  }
  changes_["PATH"] = internal::Join(folders, ":");
  return {};
}

// `import torch` calls the entry point of each installed back end, and the folder holds ours.
void FakeEnvironment::PutTorchOnHost() {
  AddToPythonPath("torch_on_host");
  changes_["TORCH_DEVICE_BACKEND_AUTOLOAD"] = "1";
}

void FakeEnvironment::AddToPythonPath(const char* folder) {
  std::string& path = changes_.try_emplace("PYTHONPATH", Inherited("PYTHONPATH")).first->second;
  path += (path.empty() ? "" : ":") + (libraries_ / folder).native();
}

void FakeEnvironment::Prepend(const char* variable, const std::string& entry, char separator) {
  std::vector<std::string> entries = {entry};
  for (std::string& other : internal::Split(Inherited(variable), separator)) {
    // A folder of libraries that a run around this one put there is another machine's.
    const bool is_stale = fs::path(other).parent_path() == libraries_;
    if (!other.empty() && other != entry && !is_stale) entries.push_back(std::move(other));
  }
  changes_[variable] = internal::Join(entries, std::string(1, separator));
}

Inheritance FakeEnvironment::ForCommand() const {
  std::vector<std::string> variables;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string variable = *inherited;
    if (!changes_.contains(variable.substr(0, variable.find('=')))) variables.push_back(variable);
  }
  for (const auto& [name, value] : changes_) variables.push_back((name + "=").append(value));
  return {std::move(variables), host_->address().descriptor};
}

}  // namespace cuseam::cli
