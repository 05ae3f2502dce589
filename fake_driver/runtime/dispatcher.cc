#include "cuseam/fake_driver/runtime/dispatcher.h"

#include <memory>
#include <utility>

#include "cuseam/fake_driver/base/function_ref.h"
#include "cuseam/fake_driver/harness/watcher.h"
#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {

namespace {

const internal::ErrorText& TextOf(CUresult error, int release) {
  static constexpr internal::ErrorText kUnknown = {0, 0, "unrecognized error code",
                                                   "unrecognized error code"};
  const internal::ErrorText* known = internal::FindRuntimeError(error, release);
  return known != nullptr ? *known : kUnknown;
}

// A watcher, with what it refers to.
struct Watching {
  explicit Watching(model::LiveMachine live_machine) : machine(std::move(live_machine)) {}

  const model::LiveMachine machine;
  model::Notices notices{machine.journal};
  model::Watcher watcher{machine, notices, std::nullopt};
};

class Dispatcher final : public IRuntime {
 public:
  Dispatcher(int release, LoadedDriver (*load)(), model::LiveMachine (*find_machine)())
      : runtime_{release, load}, find_machine_(find_machine) {}

#define CUSEAM_PREPEND_CALL(...) (call __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_DEFINE(symbol, parameters, arguments, body)                                       \
  CUresult symbol CUSEAM_PREPEND_MODE parameters override {                                      \
    return Watch(                                                                                \
        {internal::Callee::k_##symbol, #symbol, #parameters, internal::PackArguments arguments}, \
        stream_mode, [&](Call& call) { body; });                                                 \
  }
#define CUSEAM_RUNTIME_ROW(symbol, own, parameters, arguments) \
  CUSEAM_DEFINE(symbol, parameters, arguments, runtime::own CUSEAM_PREPEND_CALL arguments)
#define CUSEAM_CONTEXT_ROW(symbol, method, parameters, arguments) \
  CUSEAM_DEFINE(symbol, parameters, arguments, call.Return(call.InContext().method arguments))
#define CUSEAM_DRIVER_ROW(symbol, method, parameters, arguments) \
  CUSEAM_DEFINE(symbol, parameters, arguments, call.Return(call.Driver().method arguments))
#include "cuseam/fake_driver/runtime/entry_points.inc"

  CUresult Unlisted(const char* symbol) override {
    const auto start = model::Watcher::Clock::now();
    return Trace(symbol, Run(symbol, [&](Call& call) { Check(call.Driver().Unlisted(symbol)); }),
                 start);
  }

  CUresult PeekAtLastError() override { return LastError("cudaPeekAtLastError"); }

  CUresult GetLastError() override {
    return std::exchange(LastError("cudaGetLastError"), CUDA_SUCCESS);
  }

  const char* ErrorName(CUresult error) override { return TextOf(error, runtime_.release).name; }

  const char* ErrorString(CUresult error) override {
    return TextOf(error, runtime_.release).description;
  }

  Binary* RegisterBinary(const void* wrapper) noexcept override {
    return runtime_.registry.Add(wrapper);
  }

  void RegisterKernel(Binary* binary, const void* host, const char* name) noexcept override {
    runtime_.registry.Add(*binary, Registry::Kind::kKernel, host, name);
  }

  void RegisterVariable(Binary* binary, const void* host, const char* name) noexcept override {
    runtime_.registry.Add(*binary, Registry::Kind::kVariable, host, name);
  }

  void RegisterManaged(Binary* binary, CUdeviceptr* pointer, const char* name) noexcept override {
    RegisterVariable(binary, pointer, name);
    binary->managed_pointers.push_back(pointer);
  }

  void UnregisterBinary(Binary* binary) noexcept override {
    // In a forked child, a thread that no longer exists may hold the registry's lock.
    IDriver* driver = runtime_.driver.library != nullptr
                          ? &runtime_.driver.library->driver(StreamMode::kLegacy)
                          : nullptr;
    if (driver != nullptr && driver->InheritedByFork()) return;
    if (CUlibrary library = runtime_.registry.Remove(*binary)) driver->LibraryUnload(library);
  }

  CUresult SetManagedPointers(Binary* binary) override {
    return Run("__cudaInitModule", [&](Call& call) {
      for (CUdeviceptr* pointer : binary->managed_pointers) {
        *pointer = runtime_.registry.FindVariable(call.InContext(), pointer).address;
        // Host code then names the variable by its own address.
        runtime_.registry.Alias(pointer, reinterpret_cast<const void*>(*pointer));
      }
    });
  }

  CUresult PushConfiguration(const LaunchConfig& config) override {
    return Run("__cudaPushCallConfiguration", [&](Call& call) {
      ThreadState::Configuration*& top = call.thread().configuration;
      top = new ThreadState::Configuration{config, top};
    });
  }

  CUresult PopConfiguration(Extent* grid, Extent* block, size_t* shared,
                            CUstream* stream) override {
    return Run("__cudaPopCallConfiguration", [&](Call& call) {
      const std::unique_ptr<ThreadState::Configuration> top(call.thread().configuration);
      Require(top != nullptr, kMissingConfiguration,
              "a kernel's host stub was called with no launch configuration");
      call.thread().configuration = top->outer;
      *grid = top->config.grid;
      *block = top->config.block;
      *shared = top->config.shared;
      *stream = top->config.stream;
    });
  }

 private:
  using Body = model::FunctionRef<void(Call&)>;

  // A driver that cannot start counts as one.
  CUresult& LastError(const char* name) {
    const auto start = model::Watcher::Clock::now();
    Run(name, [](Call& call) { call.Driver(); });
    CUresult& error = Call(runtime_, name, StreamMode::kLegacy).thread().last_error;
    Trace(name, error, start);
    return error;
  }

  // Not made sooner, since a program that links the runtime may never call it.
  model::Watcher& watcher() {
    std::call_once(has_watcher_, [this] { watching_.emplace(find_machine_()); });
    return watching_->watcher;
  }

  CUresult Trace(const char* symbol, CUresult result, model::Watcher::Clock::time_point start) {
    model::Attempt([&] {
      watcher().TraceUnlisted(internal::ApiLibrary::kRuntime, symbol, result, "", start);
    });
    return result;
  }

  CUresult Run(const char* name, Body body) {
    Call call(runtime_, name, StreamMode::kLegacy);
    return call.Finish(model::Attempt([&] { body(call); }));
  }

  // Nothing reads the runtime's counts, so an idle watcher is passed by.
  [[gnu::noinline]] CUresult Watch(const internal::AnyCall& arguments, StreamMode mode, Body body) {
    Call call(runtime_, arguments.symbol(), mode);
    std::optional<model::WatchedCall> watched;
    const std::optional<model::Failure> failure = model::Attempt([&] {
      if (watcher().is_busy()) {
        watched.emplace(watcher(), arguments, !runtime_.is_running);
        if (const auto fault = watched->FindFault([&] { return call.DeviceWithoutStarting(); }))
          call.Inject(*fault);
      }
      body(call);
    });
    const CUresult result = call.Finish(failure);
    if (watched) model::Attempt([&] { watched->End(result, call.reason()); });
    return result;
  }

  Runtime runtime_;
  model::LiveMachine (*const find_machine_)();
  std::once_flag has_watcher_;
  std::optional<Watching> watching_;
};

}  // namespace

const char* NameOfError(CUresult error, int release) { return TextOf(error, release).name; }

IRuntime* NewRuntime(int release, LoadedDriver (*load)(), model::LiveMachine (*find_machine)()) {
  return new Dispatcher(release, load, find_machine);
}

}  // namespace cuseam::runtime
