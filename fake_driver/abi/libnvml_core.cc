#include "cuseam/fake_driver/abi/core.h"
#include "cuseam/fake_driver/abi/machine_from_environment.h"

cuseam::nvml::IAllRevisions* CuseamAttachLibnvml(int release) {
  cuseam::model::Node node = cuseam::abi::NodeFromEnvironment();
  node.machine.has_nvml = true;
  node.machine.nvml = cuseam::abi::ReleaseOfShell(release);
  node.journal.Append(cuseam::model::EventKind::kLoaded, "libnvidia-ml.so.1");
  return cuseam::nvml::NewDispatcher(std::make_shared<cuseam::model::Node>(std::move(node)))
      .release();
}
