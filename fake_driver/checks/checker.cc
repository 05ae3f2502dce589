#include "cuseam/fake_driver/checks/checker.h"

#include "cuseam/fake_driver/checks/races/race_state.h"
#include "cuseam/fake_driver/checks/values/definedness.h"

namespace cuseam::checks {

Checker::Checker(const MachineDescription& machine, model::Notices& notices,
                 Reporter::Locator locate)
    : reporter_(notices, std::move(locate)),
      races_(machine.checks_races ? std::make_unique<RaceState>() : nullptr),
      values_(machine.checks_uninitialized ? std::make_unique<Definedness>() : nullptr) {}

Checker::~Checker() = default;

ptx::Shown Checker::shown() const {
  return values_ ? ptx::Shown::kAll : ptx::Shown::kThoseOfMemory;
}

void Checker::ForgetAccesses(Bytes range) {
  if (races_) races_->Forget(range);
}

void Checker::MarkUnwritten(Bytes range) {
  if (values_) values_->Set(range, Origin::kDeviceMemory);
}

void Checker::MarkWritten(Bytes range) {
  if (values_) values_->Set(range, Origin::kDefined);
}

void Checker::MarkSkipped(Bytes range, const std::string& kernel, bool is_sure) {
  if (!values_) return;
  const Origin origin = values_->OriginOfSkipped(kernel);
  is_sure ? values_->Set(range, origin) : values_->Blame(range, origin);
}

Clock Checker::KnownToHost() const { return races_ ? races_->host : Clock(); }

bool Checker::IsKnownToHost(const Clock& clock) const {
  return !races_ || !clock.Any([&](Clock::Key key, Clock::Time time) {
    return key < kFirstKeyOfAPart && races_->host.At(key) < time;
  });
}

void Checker::TellHost(const Clock& clock, bool is_idle) {
  if (races_) races_->TellHost(clock, is_idle);
}

void Checker::ReportGap(const std::string& why) const {
  if (races_) reporter_.ReportGap(why);
}

}  // namespace cuseam::checks
