#include "cuseam/fake_driver/model/process.h"

#include "cuseam/fake_driver/model/driver_instance.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {

Process::Process(DriverInstance& of, std::mutex& mutex)
    : instance(of),
      machine(of.machine),
      notices(of.notices),
      ledger(of.watcher.ledger()),
      checker(NewChecker(*this)),
      scheduler(mutex, machine) {}

Process::~Process() {
  scheduler.Stop();
  ledger.Close();  // What is freed below was leaked.
  // Contexts, streams and captures point at each other.
  const auto all_contexts = contexts.by_handle.all();
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): any order will do.
  for (const auto& [handle, context] : all_contexts) {
    if (context->alive) DeactivateContext(*this, *context);
  }
}

}  // namespace cuseam::model
