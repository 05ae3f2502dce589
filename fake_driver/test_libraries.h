// For tests: the fake's libraries in this process, below their public classes.
#ifndef CUSEAM_FAKE_DRIVER_TEST_LIBRARIES_H_
#define CUSEAM_FAKE_DRIVER_TEST_LIBRARIES_H_

#include <memory>
#include <string>
#include <vector>

#include "cuseam/driver/check.h"
#include "cuseam/fake_driver/live_machine/live_machine.h"
#include "cuseam/fake_driver/runtime/dispatcher.h"

namespace cuseam::test {

using MachinePtr = std::shared_ptr<const model::LiveMachine>;

inline constexpr StreamMode kLegacy = StreamMode::kLegacy;

inline MachinePtr NewMachine(const char* release, bool explains,
                             internal::TraceWriter::Sink trace = nullptr) {
  model::LiveMachine live_machine =
      model::LiveMachine::Create(ValueOrThrow(DescribeMachine(release)));
  live_machine.trace = std::move(trace);
  live_machine.explains = explains;
  return std::make_shared<model::LiveMachine>(std::move(live_machine));
}

inline std::unique_ptr<model::IAllEntryPoints> DriverOn(const MachinePtr& live_machine) {
  return model::NewDispatcher(model::NewInstance(live_machine, std::nullopt, std::nullopt),
                              kLegacy);
}

inline std::vector<std::string> Journalled(const MachinePtr& live_machine, model::NoteKind kind) {
  std::vector<std::string> subjects;
  for (const model::Note& note : live_machine->journal.Read()) {
    if (note.kind == kind) subjects.push_back(note.subject);
  }
  return subjects;
}

// A runtime, and the driver that it loads.
class RuntimeOn final : public model::ILibcuda {
 public:
  RuntimeOn(int release, const MachinePtr& live_machine) : driver_(DriverOn(live_machine)) {
    static ILibcuda* latest = nullptr;
    static auto& never_destroyed = *new std::vector<runtime::IRuntime*>;
    static const model::LiveMachine* machine = nullptr;
    latest = this;
    machine = live_machine.get();
    never_destroyed.push_back(runtime::NewRuntime(
        release, [] { return runtime::LoadedDriver{latest}; },
        [] {
          return model::LiveMachine{.description = machine->description,
                                    .file = machine->file.and_then(&model::SharedFile::Reopen),
                                    .journal = machine->journal,
                                    .trace = machine->trace};
        }));
    runtime_ = never_destroyed.back();
  }

  runtime::IRuntime* operator->() const { return runtime_; }

  model::IAllEntryPoints& driver(StreamMode) override { return *driver_; }
  CUresult GetProcAddress(const char*, void**, int, cuuint64_t) override { std::abort(); }
  CUresult GetProcAddressV2(const char*, void**, int, cuuint64_t,
                            CUdriverProcAddressQueryResult*) override {
    std::abort();
  }
  CUresult RefuseExportTable(const void*) override { std::abort(); }

 private:
  std::unique_ptr<model::IAllEntryPoints> driver_;
  runtime::IRuntime* runtime_ = nullptr;
};

}  // namespace cuseam::test

#endif  // CUSEAM_FAKE_DRIVER_TEST_LIBRARIES_H_
