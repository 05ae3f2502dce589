// cuInit, and what works without it.

#include <cstdlib>

#include "cuseam/driver/result_codes.h"
#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/base/standard_error.h"
#include "cuseam/fake_driver/hardware/visible_devices.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

std::shared_ptr<Arena> JoinMachine(Process& process) {
  const Result<SharedFile>& shared = process.instance.live_machine->file;
  Result<SharedFile> file = shared.and_then(&SharedFile::Reopen);
  if (!file && shared && shared->descriptor() < 0) {
    process.notices.Tell(NoteKind::kIncomplete,
                         "a process closed its descriptors, and has a machine to itself", "");
    file = CreateSharedFile();
  }
  if (!file) {
    Say(file.error().message);
    Fail(file.error().code, file.error().message);
  }
  return std::make_shared<Arena>(*std::move(file));
}

void Start(Process& process) {
  const MachineDescription& machine = process.machine;
  Require(machine.init_error == CUDA_SUCCESS, machine.init_error,
          "the fake machine is set up to fail initialisation so");
  const std::vector<int> gpus =
      VisibleGpus(machine,
                  process.instance.visible_devices ? process.instance.visible_devices->c_str()
                                                   : std::getenv("CUDA_VISIBLE_DEVICES"),
                  std::getenv("CUDA_DEVICE_ORDER"));
  LoadPlugIns(process);
  process.memory.arena = JoinMachine(process);
  for (const int gpu : gpus) {
    const auto ordinal = static_cast<CUdevice>(process.contexts.devices.size());
    process.contexts.devices.push_back(
        {.ordinal = ordinal, .gpu = gpu, .model = &machine.gpus[gpu]});
  }
  WatchExit();
  process.instance.initialized_in = ForkGeneration();
}

void Describe(Call& call, CUresult error, const char** text, const char* ResultCode::* field) {
  if (text == nullptr) call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given nowhere to write");
  const ResultCode* known = FindResultCode(error);
  *text = known != nullptr && known->first_driver <= call.version() ? known->*field : nullptr;
  Require(*text != nullptr, "this driver does not know the error");
}

}  // namespace

// A failure is not remembered: the next call tries again.
void Init(Call& call, unsigned flags) {
  RequireNoFlags(flags);
  Process& process = call.UninitializedProcess();
  if (process.instance.initialized_in != 0) return;
  try {
    Start(process);
  } catch (const Failure& failure) {
    process.notices.journal().Append(NoteKind::kInitFailed, ResultName(failure.code));
    throw;
  }
}

void DriverGetVersion(Call& call, int* version) {
  RequireOutput(version);
  *version = call.version();
}

void GetErrorName(Call& call, CUresult error, const char** name) {
  Describe(call, error, name, &ResultCode::name);
}

void GetErrorString(Call& call, CUresult error, const char** description) {
  Describe(call, error, description, &ResultCode::description);
}

}  // namespace cuseam::model
