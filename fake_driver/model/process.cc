#include "cuseam/fake_driver/model/process.h"

#include "cuseam/fake_driver/base/lifetime.h"

namespace cuseam::model {

Process::Process(std::shared_ptr<const LiveMachine> of_machine, std::optional<std::string> visible,
                 std::optional<int> rank)
    : live_machine(std::move(of_machine)),
      machine(live_machine->description),
      visible_devices(std::move(visible)),
      notices(live_machine->journal, live_machine->explains),
      watcher(*live_machine, notices, rank) {}

Process::~Process() {
  scheduler.Stop();
  ledger.Close();  // What is freed below was leaked.
  // Contexts, streams and captures point at each other.
  const auto all_contexts = contexts.all();
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): any order will do.
  for (const auto& [handle, context] : all_contexts) {
    if (context->alive) DeactivateContext(*this, *context);
  }
}

bool Process::InheritedByFork() const {
  const std::uint64_t generation = initialized_in;
  return generation != 0 && generation != ForkGeneration();
}

}  // namespace cuseam::model
