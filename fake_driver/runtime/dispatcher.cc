#include "cuseam/fake_driver/runtime/dispatcher.h"

#include <memory>
#include <utility>

#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {
namespace {

struct ErrorText {
  int code;
  int first_release;
  const char* name;
  const char* description;
};

const ErrorText& TextOf(CUresult error, int release) {
  static constexpr ErrorText kTexts[] = {
#include "cuseam/driver/runtime_errors.inc"
  };
  static constexpr ErrorText kUnknown = {0, 0, "unrecognized error code",
                                         "unrecognized error code"};
  const ErrorText* found = &kUnknown;
  for (const ErrorText& text : kTexts) {
    if (text.code == static_cast<int>(error) && text.first_release <= release) found = &text;
  }
  return *found;
}

// What nvcc passes for a fatbin, as the toolkit's fatbinary_section.h lays it out.
struct FatbinWrapper {
  int magic;
  int version;
  const void* fatbin;
};

class Dispatcher final : public IRuntime {
 public:
  Dispatcher(int release, LoadedDriver (*load)()) : runtime_{release, load} {}

#define CUSEAM_PREPEND_CALL(...) (call __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_DEFINE(symbol, parameters, body)                  \
  CUresult symbol CUSEAM_PREPEND_MODE parameters override {      \
    return Run(#symbol, stream_mode, [&](Call& call) { body; }); \
  }
#define CUSEAM_RUNTIME_ROW(symbol, own, parameters, arguments) \
  CUSEAM_DEFINE(symbol, parameters, runtime::own CUSEAM_PREPEND_CALL arguments)
#define CUSEAM_CONTEXT_ROW(symbol, method, parameters, arguments) \
  CUSEAM_DEFINE(symbol, parameters, call.Return(call.InContext().method arguments))
#define CUSEAM_DRIVER_ROW(symbol, method, parameters, arguments) \
  CUSEAM_DEFINE(symbol, parameters, call.Return(call.Driver().method arguments))
#include "cuseam/fake_driver/runtime/entry_points.inc"

  CUresult Unlisted(const char* symbol) override {
    return Run(symbol, [&](Call& call) { Check(call.Driver().Unlisted(symbol)); });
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
    return runtime_.registry.Add(static_cast<const FatbinWrapper*>(wrapper)->fatbin);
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
  // A driver that cannot start counts as one.
  CUresult& LastError(const char* name) {
    Run(name, [](Call& call) { call.Driver(); });
    return Call(runtime_, name, StreamMode::kLegacy).thread().last_error;
  }

  template <class Body>
  CUresult Run(const char* name, Body body) {
    return Run(name, StreamMode::kLegacy, body);
  }

  template <class Body>
  CUresult Run(const char* name, StreamMode mode, Body body) {
    return RunErased(name, mode, &body,
                     [](void* it, Call& call) { (*static_cast<Body*>(it))(call); });
  }

  // So that the guard is compiled only once.
  [[gnu::noinline]] CUresult RunErased(const char* name, StreamMode mode, void* body,
                                       void (*invoke)(void*, Call&)) {
    Call call(runtime_, name, mode);
    return call.Finish(model::Attempt([&] { invoke(body, call); }));
  }

  Runtime runtime_;
};

}  // namespace

const char* NameOfError(CUresult error, int release) { return TextOf(error, release).name; }

IRuntime* NewRuntime(int release, LoadedDriver (*load)()) { return new Dispatcher(release, load); }

}  // namespace cuseam::runtime
