#ifndef CUSEAM_DRIVER_FAULTY_DRIVER_H_
#define CUSEAM_DRIVER_FAULTY_DRIVER_H_

#include <atomic>
#include <optional>
#include <vector>

#include "cuseam/driver/fault_injector.h"
#include "cuseam/driver/fault_rule.h"
#include "cuseam/driver/intercepting_driver.h"
#include "cuseam/driver/rank.h"

namespace cuseam {

// Fails some calls of any driver, the real one included. A call that fails never reaches it.
class FaultyDriver : public InterceptingDriver {
 public:
  FaultyDriver(IDriver& target, std::vector<FaultRule> rules,
               std::optional<int> rank = RankFromEnvironment());

  // Warns of rules that never fired, unless UnfiredRules has been asked.
  ~FaultyDriver() override;

  std::vector<FaultRule> UnfiredRules();

 protected:
  CUresult Intercept(const Invocation& call, const Proceed& proceed) override;

 private:
  std::optional<CUdevice> CurrentDevice() const;

  internal::FaultInjector injector_;
  std::optional<int> rank_;
  std::vector<std::atomic<bool>> fired_;
  std::atomic<bool> was_asked_ = false;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_FAULTY_DRIVER_H_
