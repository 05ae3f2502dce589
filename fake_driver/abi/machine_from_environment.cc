#include "cuseam/fake_driver/abi/machine_from_environment.h"

#include <atomic>
#include <cstdlib>
#include <string>

#include "cuseam/fake_driver/abi/crashes.h"
#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/run_finder.h"
#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/base/standard_error.h"
#include "cuseam/fake_driver/live_machine/call_stacks.h"
#include "cuseam/fake_driver/live_machine/trace_spool.h"
#include "cuseam/fake_driver/profiles/machine_file.h"

namespace cuseam::abi {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv((name + std::string(VariableSuffix())).c_str());
  return value != nullptr ? value : "";
}

MachineDescription ReadMachine() {
  Result<MachineDescription> machine =
      ParseMachineFile(Variable(kMachineVariable), kMachineVariable);
  if (machine) return *std::move(machine);
  model::Say(machine.error().message);
  return {.init_error = CUDA_ERROR_UNKNOWN};
}

bool IsOn(const char* variable) { return !Variable(variable).empty(); }

// Read once, because programs overwrite their environment.
struct Launcher {
  std::optional<RunAddress> run = RunAddress::Parse(Variable(kRunVariable));
  std::string core_library = Variable(kCore.variable);
  std::atomic<bool> is_out_of_reach = false;
};

Launcher& TheLauncher() {
  static auto* const kLauncher = new Launcher;
  return *kLauncher;
}

internal::Descriptor FindLaunchersFile() {
  Launcher& launcher = TheLauncher();
  if (!launcher.run || launcher.is_out_of_reach) return internal::Descriptor();
  internal::Descriptor file = FindSharedFile(*launcher.run, launcher.core_library);
  if (!file) launcher.is_out_of_reach = true;
  return file;
}

void TraceThroughLauncher(model::LiveMachine& live_machine) {
  try {
    auto spool = std::make_shared<model::TraceSpool>(ValueOrThrow(live_machine.file->Reopen()));
    live_machine.trace = [spool](std::string_view text) { return spool->Append(text); };
  } catch (...) {
    model::Say("the trace lacks a process that has no descriptor or memory left");
  }
}

void WatchForLauncher(model::LiveMachine& live_machine) {
  if (live_machine.journal.IsClosed()) {
    SayUnheard("has outlived its run");
    return;
  }
  live_machine.notes_sites = IsOn(kWatchSitesVariable);
  live_machine.stack_depth = IsOn(kWatchCallersVariable) ? model::kThroughTheToolkitsWrappers : 0;
  if (IsOn(kTraceVariable)) TraceThroughLauncher(live_machine);
  JournalCrashes(live_machine.journal);
  if (IsOn(kWatchSanitizersVariable)) JournalSanitizerReports();
  live_machine.watch_crashes = WatchNewHandlers;
}

model::LiveMachine JoinRun() {
  model::LiveMachine live_machine{.file = model::SharedFile::Find(FindLaunchersFile)};
  const bool has_launcher = live_machine.file.has_value();
  if (!has_launcher) live_machine.file = model::CreateSharedFile();
  const auto unmapped = model::Attempt([&] {
    if (live_machine.file) live_machine.journal = model::Journal(*live_machine.file);
  });
  live_machine.lookups = std::make_shared<model::LookupTrail>(live_machine.journal);
  if (has_launcher && unmapped) {
    ReportLoss(*TheLauncher().run, TheLauncher().core_library, "for want of address space");
  } else if (has_launcher) {
    WatchForLauncher(live_machine);
  }
  return live_machine;
}

// What all the fake libraries in the process share. It describes no machine.
const model::LiveMachine& SharedByLibraries() {
  static const auto* const kShared = new model::LiveMachine(JoinRun());
  return *kShared;
}

}  // namespace

model::LookupTrail& LookupsOfProcess() { return *SharedByLibraries().lookups; }

model::LiveMachine MachineFromEnvironment() {
  const model::LiveMachine& shared = SharedByLibraries();
  return {.description = ReadMachine(),
          .file = shared.file.and_then(&model::SharedFile::Reopen),
          .journal = shared.journal,
          .trace = shared.trace,
          .lookups = shared.lookups,
          .shipped_stand_ins = Variable(kShippedStandInsVariable),
          .ranks_forks = true,
          .explains = IsOn(kExplainVariable),
          .notes_sites = shared.notes_sites,
          .stack_depth = shared.stack_depth,
          .watch_crashes = shared.watch_crashes};
}

Release ReleaseOfShell(int version) { return ValueOrThrow(ParseRelease(std::to_string(version))); }

}  // namespace cuseam::abi
