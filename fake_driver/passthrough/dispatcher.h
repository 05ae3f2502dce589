// The way of a program's call to one of NVIDIA's libraries: the watcher, the mask, and then the
// real function. The gate comes earlier, as a symbol is bound or looked up.
#ifndef CUSEAM_FAKE_DRIVER_PASSTHROUGH_DISPATCHER_H_
#define CUSEAM_FAKE_DRIVER_PASSTHROUGH_DISPATCHER_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "cuseam/fake_driver/base/function_ref.h"
#include "cuseam/fake_driver/harness/watcher.h"
#include "cuseam/fake_driver/passthrough/handles.h"
#include "cuseam/fake_driver/passthrough/mask.h"
#include "cuseam/fake_driver/passthrough/real_runtime.h"

namespace cuseam::passthrough {

// Why the mask may have nothing to do for a call. Frameworks make these many times for each step.
enum class Shortcut : std::uint8_t {
  kNone,
  kQuestion,  // Every release answers it alike.
  kLaunch,    // Every release takes it, until a large kernel is loaded.
};

// One export of a real library. It is complete before its first call.
struct RealFunction {
  Callee callee;
  const char* symbol;
  const char* parameters;
  void* address = nullptr;
  Shortcut shortcut = Shortcut::kNone;
  RealRuntime* runtime = nullptr;               // If it is a runtime's.
  const model::Failure* unavailable = nullptr;  // What every call of it gives, if anything.
  std::optional<std::size_t> kernel_index;  // Of an argument that a runtime may have registered.
  CUresult (*index_of)(void* gpu, unsigned* index) = nullptr;  // If it is NVML's.

  // Shows the mask, in the driver's types, an argument that the runtime has another type for.
  void (*admit_converted)(Mask& mask, const AnyCall& call) = nullptr;
};

Shortcut ShortcutOf(const RealFunction& function);

// A process has one, which is never destroyed. Thread-safe.
class Dispatcher {
 public:
  // Called at the first call that needs it, perhaps by several threads.
  using OpenDriver = Result<std::unique_ptr<IDriver>> (*)();

  Dispatcher(model::LiveMachine machine, bool any_runtime, OpenDriver open_driver);

  const model::LiveMachine& machine() const { return machine_; }
  bool any_runtime() const { return any_runtime_; }
  model::Notices& notices() { return notices_; }

  // If true, the wrapper just makes the call, and gives a runtime its result.
  bool CountIfThatIsAll(const RealFunction& function) {
    if (function.shortcut == Shortcut::kNone) return false;
    if (function.shortcut == Shortcut::kLaunch) {
      OverDriver* const driver = driver_.load(std::memory_order_acquire);
      if (driver == nullptr || driver->mask.images().large_kernels().has_any()) return false;
    }
    return watcher_.CountIfThatIsAll(function.callee);
  }

  // `proceed` calls the real function, and gives its result. Nothing is thrown.
  CUresult Call(const RealFunction& function, internal::ArrayView<internal::Argument> arguments,
                model::FunctionRef<void(CUresult&)> proceed);

 private:
  // What needs libcuda, which a program that only asks NVML never loads.
  struct OverDriver {
    OverDriver(std::unique_ptr<IDriver> opened, Dispatcher& of);

    std::unique_ptr<IDriver> real;
    Mask mask;
    Handles handles;
  };

  OverDriver& Driver();
  std::optional<CUdevice> DeviceOf(const RealFunction& function, const AnyCall& call);
  void Admit(const RealFunction& function, const AnyCall& call,
             internal::ArrayView<internal::Argument> arguments);
  void Tell(const RealFunction& function, const model::Failure& refusal);

  const model::LiveMachine machine_;
  const bool any_runtime_;
  const OpenDriver open_driver_;
  model::Notices notices_{machine_.journal, machine_.explains};
  // The driver and the runtime share handles, and so a ledger.
  model::Watcher watcher_{machine_, notices_, std::nullopt};
  model::Watcher nvml_watcher_{machine_, notices_, std::nullopt};
  std::atomic<OverDriver*> driver_ = nullptr;
};

}  // namespace cuseam::passthrough

#endif  // CUSEAM_FAKE_DRIVER_PASSTHROUGH_DISPATCHER_H_
