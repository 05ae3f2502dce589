// The door to the model. Its header is light, so that the C shells can include it.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_DISPATCHER_H_
#define CUSEAM_FAKE_DRIVER_MODEL_DISPATCHER_H_

#include <memory>
#include <optional>
#include <string>

#include "cuseam/driver/driver.h"

namespace cuseam::model {

struct Node;
struct Process;

// Every export of libcuda but the lookup.
class IAllRevisions : public IDriver {
 public:
#define CUSEAM_METHOD(method, parameters, arguments) virtual CUresult method parameters = 0;
#include "cuseam/fake_driver/model/other_revisions.inc"

  // For an export with no row in either table.
  virtual CUresult Unlisted(const char* symbol) = 0;
};

// `visible_devices` stands in for CUDA_VISIBLE_DEVICES, and `rank` for a launcher's variable.
std::shared_ptr<Process> NewProcess(std::shared_ptr<const Node> node,
                                    std::optional<std::string> visible_devices,
                                    std::optional<int> rank);

// Calls the model for the entry points that the machine's driver has. Throws nothing.
std::unique_ptr<IAllRevisions> NewDispatcher(std::shared_ptr<Process> process, StreamMode mode);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_DISPATCHER_H_
