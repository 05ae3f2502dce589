#include "cuseam/fake_driver/testing/fixtures.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "cuseam/driver/check.h"
#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/testing/isolation.h"

namespace cuseam {
namespace {

MachineDescription WithRelease(MachineDescription description, const Release& release) {
  description.release = release;
  return description;
}

}  // namespace

FakeDriverTest::FakeDriverTest(MachineDescription description)
    : description_(std::move(description)) {}

FakeDriverTest::~FakeDriverTest() {
  if (!machine_) return;
  Report report = machine_->Inspect();
  for (CUcontext context : retained_) {
    const auto ours =
        std::ranges::find(report.leaks, reinterpret_cast<std::uintptr_t>(context), &Leak::handle);
    if (ours != report.leaks.end()) report.leaks.erase(ours);
  }
  report.skipped_kernels.clear();  // The test asked for that.
  if (checks_ && !IsSkipped() && !HasFatalFailure() && !report.Summary().empty()) {
    ADD_FAILURE() << internal::Join(report.Summary(), "\n");
  }
  if (HasFailure() && description_.schedule == ScheduleKind::kRandom) {
    std::cerr << "To repeat this, set CUSEAM_SCHEDULE=" << FormatSchedule(description_) << "\n";
  }
}

void FakeDriverTest::Configure(std::string_view key, std::string_view value) {
  ValueOrThrow(machine_ ? BadArgument("Configure comes before the machine or the driver is used")
                        : description_.Set(key, value));
}

const FakeMachine& FakeDriverTest::machine() {
  if (!machine_) {
    if (const char* schedule = std::getenv("CUSEAM_SCHEDULE")) Configure("schedule", schedule);
    machine_.emplace(description_);
  }
  return *machine_;
}

FakeDriver& FakeDriverTest::driver() {
  if (driver_ == nullptr) {
    driver_ = std::make_unique<FakeDriver>(machine(), internal::SeeingEveryGpu(machine()));
    driver_->Init(0);
  }
  return *driver_;
}

CUcontext FakeDriverTest::UsePrimaryContext(CUdevice device) {
  CUcontext context = nullptr;
  CUSEAM_CALL_OR_THROW(driver(), DevicePrimaryCtxRetain, &context, device);
  retained_.push_back(context);
  CUSEAM_CALL_OR_THROW(driver(), CtxSetCurrent, context);
  return context;
}

EachRelease::EachRelease(MachineDescription description)
    : FakeDriverTest(WithRelease(std::move(description), GetParam())) {}

std::vector<Release> ReleasesFrom(std::string_view first) {
  const std::span<const Release> all = Releases();
  return {std::ranges::find(all, ValueOrThrow(ParseRelease(first))), all.end()};
}

std::string NameOfRelease(const ::testing::TestParamInfo<Release>& info) {
  return internal::Join(internal::Split(info.param.name(), '.'), "_");
}

void PrintTo(const Release& release, std::ostream* out) { *out << "driver " << release.name(); }

}  // namespace cuseam
