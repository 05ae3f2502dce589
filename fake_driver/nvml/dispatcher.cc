#include "cuseam/fake_driver/nvml/dispatcher.h"

#include <mutex>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/base/function_ref.h"
#include "cuseam/fake_driver/harness/watcher.h"
#include "cuseam/fake_driver/nvml/crashes.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

class Dispatcher final : public IAllEntryPoints {
 public:
  Dispatcher(std::shared_ptr<const model::LiveMachine> live_machine, std::optional<int> rank)
      : session_(std::move(live_machine)),
        watcher_(*session_.live_machine, session_.notices, rank) {}

  Result<> Supports(NvmlEntryPoint entry) const override {
    if (!session_.machine().HasNvml()) {
      return tl::unexpected(Error{.kind = ErrorKind::kNoLibrary,
                                  .code = CUDA_ERROR_SHARED_OBJECT_INIT_FAILED,
                                  .message = "the fake machine has no NVML"});
    }
    if (InfoOf(entry).first_driver <= session_.release().version) return {};
    return tl::unexpected(UnavailableError(entry));
  }

  const char* ErrorString(nvmlReturn_t code) const override {
    const internal::ErrorText* known = internal::FindNvmlError(code);
    return known != nullptr ? known->description : ErrorString(NVML_ERROR_UNKNOWN);
  }

#define CUSEAM_PREPEND_SESSION(...) (session_ __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments)                  \
  nvmlReturn_t method parameters override {                                                   \
    return Run({Callee::k_##symbol, #symbol, #parameters, internal::PackArguments arguments}, \
               first_driver, [&] { nvml::method CUSEAM_PREPEND_SESSION arguments; });         \
  }
#include "cuseam/fake_driver/nvml/all_entry_points.inc"

  nvmlReturn_t Unlisted(const char* symbol) override {
    const auto start = model::Watcher::Clock::now();
    const Outcome outcome = Attempt([&] {
      RequireLibrary();
      if (session_.live_machine->lookups) session_.live_machine->lookups->WentOn();
      session_.NotModelled(symbol);
    });
    model::Attempt([&] {
      watcher_.TraceUnlisted(internal::ApiLibrary::kNvml, symbol, outcome.code, outcome.reason,
                             start);
    });
    return Conclude(symbol, outcome);
  }

 private:
  using Callee = internal::Callee;

  // NVML's code, as the watcher carries it. Only a refusal has a reason.
  using Outcome = model::Failure;

  static Outcome Attempt(model::FunctionRef<void()> body) {
    const auto outcome = [](nvmlReturn_t code, const char* reason) {
      Outcome made{static_cast<CUresult>(code)};
      if (reason != nullptr) model::Attempt([&] { made.reason = reason; });
      return made;
    };
    try {
      body();
      return {};
    } catch (const Failure& failure) {
      return outcome(failure.code, failure.reason);
    } catch (const model::Failure& failure) {
      return outcome(NVML_ERROR_MEMORY, failure.reason.c_str());
    } catch (const std::exception& error) {
      return outcome(NVML_ERROR_UNKNOWN, error.what());
    }
  }

  void RequireLibrary() const {
    Require(session_.machine().HasNvml(), NVML_ERROR_LIBRARY_NOT_FOUND, "the machine has no NVML");
  }

  [[gnu::noinline]] nvmlReturn_t Run(const internal::AnyCall& call, int first_driver,
                                     model::FunctionRef<void()> body) {
    Outcome outcome;
    const Outcome outer = Attempt([&] {
      RequireLibrary();
      Require(first_driver <= session_.release().version, NVML_ERROR_FUNCTION_NOT_FOUND,
              "this release of NVML does not have the call");
      outcome = Watch(call, body);
    });
    return Conclude(call.symbol(), outer.code != CUDA_SUCCESS ? outer : outcome);
  }

  Outcome Watch(const internal::AnyCall& call, model::FunctionRef<void()> body) {
    model::WatchedCall watched(
        watcher_, call,
        call.callee() == Callee::k_nvmlInit || call.callee() == Callee::k_nvmlInitWithFlags);
    std::optional<Outcome> outcome = watched.FindFault([&] { return GpuOf(call); });
    if (!outcome) {
      const std::lock_guard lock(session_.mutex);
      outcome = Attempt(body);
      if (static_cast<int>(outcome->code) == NVML_ERROR_INVALID_ARGUMENT) ReportMisuse(call);
    }
    watched.End(outcome->code, outcome->reason);
    return *std::move(outcome);
  }

  void ReportMisuse(const internal::AnyCall& call) {
    const bool names_a_gpu = call.NamedDevice() || GpuOf(call);
    if (const auto argument = FindFatalArgument(call, names_a_gpu)) {
      session_.notices.Tell(
          model::NoteKind::kMisuse,
          call.symbol() + (" was given an invalid `" + std::string(*argument) + "`"),
          "(the real NVML crashes)");
    }
  }

  // A device argument that is no index is a handle.
  std::optional<int> GpuOf(const internal::AnyCall& call) const {
    const internal::Argument* handle = call.DeviceArgument();
    if (handle == nullptr) return std::nullopt;
    return session_.FindGpu(*static_cast<const nvmlDevice_t*>(handle->value));
  }

  nvmlReturn_t Conclude(const char* symbol, const Outcome& outcome) {
    const auto code = static_cast<nvmlReturn_t>(outcome.code);
    if (outcome.reason.empty()) return code;
    model::Attempt([&] {
      session_.notices.Refused(symbol, '"' + std::string(ErrorString(code)) + '"', outcome.reason);
    });
    return code;
  }

  Session session_;
  model::Watcher watcher_;
};

}  // namespace

std::unique_ptr<IAllEntryPoints> NewDispatcher(
    std::shared_ptr<const model::LiveMachine> live_machine, std::optional<int> rank) {
  return std::make_unique<Dispatcher>(std::move(live_machine), rank);
}

}  // namespace cuseam::nvml
