#include "cuseam/fake_driver/fake_nvml.h"

#include "cuseam/fake_driver/nvml/dispatcher.h"

namespace cuseam {

FakeNvml::FakeNvml(const FakeMachine& machine)
    : FakeNvml(nvml::NewDispatcher(machine.live_machine_)) {}

FakeNvml::FakeNvml(const FakeMachine& machine, int rank)
    : FakeNvml(nvml::NewDispatcher(machine.live_machine_, rank)) {}

FakeNvml::FakeNvml(std::unique_ptr<INvml> model)
    : ForwardingNvml(*model), model_(std::move(model)) {}

}  // namespace cuseam
