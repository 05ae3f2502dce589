#include "cuseam/fake_driver/fake_driver.h"

#include "cuseam/fake_driver/harness/run_record.h"
#include "cuseam/fake_driver/model/dispatcher.h"
#include "cuseam/fake_driver/model/driver_instance.h"

namespace cuseam {

FakeMachine::FakeMachine(MachineDescription description)
    : live_machine_(std::make_shared<model::LiveMachine>(
          model::LiveMachine::Create(std::move(description)))) {}

Report FakeMachine::Inspect() const {
  if (!live_machine_->file) return {.incomplete = {live_machine_->file.error().message}};
  return model::ReadRun(live_machine_->description, *live_machine_->file, live_machine_->journal)
      .report;
}

const MachineDescription& FakeMachine::description() const { return live_machine_->description; }

Result<std::unique_ptr<FakeDriver>> FakeDriver::Create(std::string_view driver,
                                                       std::string_view gpus) {
  CUSEAM_ASSIGN_OR_RETURN(MachineDescription machine, DescribeMachine(driver, gpus));
  if (machine.installation == Installation::kStub) {
    return tl::unexpected(Error{.kind = ErrorKind::kStubLibrary,
                                .code = CUDA_ERROR_STUB_LIBRARY,
                                .message = "the fake machine has only the toolkit's link stub"});
  }
  if (machine.installation == Installation::kAbsent) {
    return tl::unexpected(Error{.kind = ErrorKind::kNoLibrary,
                                .code = CUDA_ERROR_SHARED_OBJECT_INIT_FAILED,
                                .message = "the fake machine has no driver"});
  }
  return std::make_unique<FakeDriver>(std::move(machine));
}

FakeDriver::FakeDriver(MachineDescription description, const FakeDriverOptions& options)
    : FakeDriver(FakeMachine(std::move(description)), options) {}

FakeDriver::FakeDriver(const FakeMachine& machine, const FakeDriverOptions& options)
    : FakeDriver(machine,
                 model::NewInstance(machine.live_machine_, options.visible_devices, options.rank),
                 options.stream_mode) {}

FakeDriver::FakeDriver(const FakeMachine& machine,
                       const std::shared_ptr<model::DriverInstance>& instance, StreamMode mode)
    : FakeDriver(machine, instance, model::NewDispatcher(instance, mode)) {}

FakeDriver::FakeDriver(FakeMachine machine, std::shared_ptr<model::DriverInstance> instance,
                       std::unique_ptr<IDriver> model)
    : ForwardingDriver(*model),
      machine_(std::move(machine)),
      instance_(std::move(instance)),
      model_(std::move(model)) {}

void FakeDriver::AddStandIn(const std::string& kernel,
                            std::function<void(const KernelLaunch&)> stand_in) {
  model::Lock lock;
  instance_->Enter(lock).kernels.stand_ins[kernel] =
      std::make_shared<model::StandIn>([body = std::move(stand_in)](const CuseamLaunch& launch) {
        KernelLaunch::Run(launch, body);
      });
}

}  // namespace cuseam
