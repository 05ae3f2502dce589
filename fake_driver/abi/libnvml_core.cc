#include "cuseam/fake_driver/abi/core.h"
#include "cuseam/fake_driver/abi/machine_from_environment.h"

cuseam::nvml::IAllEntryPoints* CuseamAttachLibnvml(int release) {
  cuseam::model::LiveMachine live_machine = cuseam::abi::MachineFromEnvironment();
  live_machine.description.has_nvml = true;
  live_machine.description.nvml = cuseam::abi::ReleaseOfShell(release);
  live_machine.journal.Append(cuseam::model::NoteKind::kLoaded, "libnvidia-ml.so.1");
  return cuseam::nvml::NewDispatcher(
             std::make_shared<cuseam::model::LiveMachine>(std::move(live_machine)))
      .release();
}
