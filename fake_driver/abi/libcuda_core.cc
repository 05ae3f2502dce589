#include <cstdlib>
#include <memory>

#include "cuseam/fake_driver/abi/core.h"
#include "cuseam/fake_driver/abi/crashes.h"
#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/node_from_environment.h"
#include "cuseam/fake_driver/model/lookup.h"

namespace cuseam::abi {
namespace {

std::shared_ptr<const model::Node> NodeWithDriver(int release) {
  model::Node node = NodeFromEnvironment();
  node.machine.installation = Installation::kDriver;
  node.machine.release = ReleaseOfShell(release);
  return std::make_shared<model::Node>(std::move(node));
}

class Libcuda final : public ILibcuda {
 public:
  Libcuda(int release, void* const* addresses)
      : node_(NodeWithDriver(release)), addresses_(addresses) {
    const std::shared_ptr<model::Process> process =
        model::NewProcess(node_, std::nullopt, std::nullopt);
    legacy_ = model::NewDispatcher(process, StreamMode::kLegacy);
    per_thread_ = model::NewDispatcher(process, StreamMode::kPerThread);
    node_->journal.Append(model::EventKind::kLoaded, "libcuda.so.1");
    if (std::getenv(kWatchCrashesVariable) != nullptr) JournalCrashes(node_->journal);
  }

  model::IAllRevisions& driver(StreamMode mode) override {
    return mode == StreamMode::kLegacy ? *legacy_ : *per_thread_;
  }

  CUresult GetProcAddress(const char* name, void** function, int version,
                          cuuint64_t flags) override {
    return model::LookUp(*node_, addresses_, {name, function, version, flags});
  }

  CUresult GetProcAddressV2(const char* name, void** function, int version, cuuint64_t flags,
                            CUdriverProcAddressQueryResult* status) override {
    return model::LookUpWithStatus(*node_, addresses_, {name, function, version, flags}, status);
  }

 private:
  std::shared_ptr<const model::Node> node_;
  void* const* addresses_;
  std::unique_ptr<model::IAllRevisions> legacy_;
  std::unique_ptr<model::IAllRevisions> per_thread_;
};

}  // namespace
}  // namespace cuseam::abi

cuseam::abi::ILibcuda* CuseamAttachLibcuda(int release, void* const* addresses) {
  return new cuseam::abi::Libcuda(release, addresses);
}
