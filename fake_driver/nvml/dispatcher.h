// The door to the model of NVML.
#ifndef CUSEAM_FAKE_DRIVER_NVML_DISPATCHER_H_
#define CUSEAM_FAKE_DRIVER_NVML_DISPATCHER_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "cuseam/driver/nvml_interface.h"

namespace cuseam::model {
struct LiveMachine;
}  // namespace cuseam::model

namespace cuseam::nvml {

// Every export of libnvidia-ml.
class IAllEntryPoints : public INvml {
 public:
#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments) \
  virtual nvmlReturn_t method parameters = 0;
#include "cuseam/fake_driver/nvml/other_entry_points.inc"

  // For an export with no row in either table.
  virtual nvmlReturn_t Unlisted(const char* symbol) = 0;
};

// Its calls throw nothing. `rank` replaces a launcher's variable.
std::unique_ptr<IAllEntryPoints> NewDispatcher(
    std::shared_ptr<const model::LiveMachine> live_machine, std::optional<int> rank = std::nullopt);

}  // namespace cuseam::nvml

#endif  // CUSEAM_FAKE_DRIVER_NVML_DISPATCHER_H_
