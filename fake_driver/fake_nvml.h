#ifndef CUSEAM_FAKE_DRIVER_FAKE_NVML_H_
#define CUSEAM_FAKE_DRIVER_FAKE_NVML_H_

#include <memory>

#include "cuseam/driver/nvml_interface.h"
#include "cuseam/fake_driver/fake_driver.h"

namespace cuseam {

// NVML on a fake machine. It sees the memory and processes of every FakeDriver there.
// Derive from it to change a few calls.
class FakeNvml : public ForwardingNvml {
 public:
  explicit FakeNvml(const FakeMachine& machine);

  // With a rank for fault rules, in place of what the launcher's variables say.
  FakeNvml(const FakeMachine& machine, int rank);

 private:
  explicit FakeNvml(std::unique_ptr<INvml> model);

  std::unique_ptr<INvml> model_;
};

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_FAKE_NVML_H_
