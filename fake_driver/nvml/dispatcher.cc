#include "cuseam/fake_driver/nvml/dispatcher.h"

#include <functional>
#include <mutex>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/live_machine/notices.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

// By code, as driver 580 words them.
constexpr const char* kErrorStrings[] = {
    "Success",
    "Uninitialized",
    "Invalid Argument",
    "Not Supported",
    "Insufficient Permissions",
    "Already Initialized",
    "Not Found",
    "Insufficient Size",
    "Insufficient External Power",
    "Driver Not Loaded",
    "Timeout",
    "Interrupt Request Issue",
    "NVML Shared Library Not Found",
    "Function Not Found",
    "Corrupted infoROM",
    "GPU is lost",
    "GPU requires reset",
    "GPU access blocked by the operating system",
    "Driver/library version mismatch",
    "In use by another client",
    "Insufficient Memory",
    "No data",
    "vGPU ECC not supported",
    "Insufficient Resources",
    "Invalid Frequency",
    "Argument version mismatch",
    "Requested functionality has been deprecated",
    "System is not in ready state",
    "No supported GPUs were found",
    "Resource not in correct state to perform requested operation",
    "Reset type is not supported for given device"};

class Dispatcher final : public IAllEntryPoints {
 public:
  explicit Dispatcher(std::shared_ptr<const model::LiveMachine> live_machine)
      : session_{std::move(live_machine)},
        notices_(session_.live_machine->journal, session_.live_machine->explains) {}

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
    return static_cast<unsigned>(code) < std::size(kErrorStrings) ? kErrorStrings[code]
                                                                  : "Unknown Error";
  }

#define CUSEAM_PREPEND_SESSION(...) (session_ __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments)                   \
  nvmlReturn_t method parameters override {                                                    \
    return Run(#symbol, first_driver, [&] { nvml::method CUSEAM_PREPEND_SESSION arguments; }); \
  }
#include "cuseam/fake_driver/nvml/all_entry_points.inc"

  nvmlReturn_t Unlisted(const char* symbol) override {
    return Run(symbol, 0, [&] {
      notices_.NotModelled(symbol);
      throw Failure{NVML_ERROR_NOT_SUPPORTED, "the fake does not model it"};
    });
  }

 private:
  nvmlReturn_t Run(const char* symbol, int first_driver, const std::function<void()>& body) {
    try {
      Require(session_.machine().HasNvml(), NVML_ERROR_LIBRARY_NOT_FOUND,
              "the machine has no NVML");
      Require(first_driver <= session_.release().version, NVML_ERROR_FUNCTION_NOT_FOUND,
              "this release of NVML does not have the call");
      if (session_.live_machine->lookups) session_.live_machine->lookups->WentOn();
      const std::lock_guard lock(mutex_);
      body();
      return NVML_SUCCESS;
    } catch (const Failure& failure) {
      return failure.reason != nullptr ? Refuse(symbol, failure.code, failure.reason)
                                       : failure.code;
    } catch (const model::Failure& failure) {
      return Refuse(symbol, NVML_ERROR_MEMORY, failure.reason.c_str());
    } catch (const std::exception& error) {
      return Refuse(symbol, NVML_ERROR_UNKNOWN, error.what());
    }
  }

  nvmlReturn_t Refuse(const char* symbol, nvmlReturn_t code, const char* reason) {
    model::Attempt(
        [&] { notices_.Refused(symbol, '"' + std::string(ErrorString(code)) + '"', reason); });
    return code;
  }

  std::mutex mutex_;
  Session session_;
  model::Notices notices_;
};

}  // namespace

std::unique_ptr<IAllEntryPoints> NewDispatcher(
    std::shared_ptr<const model::LiveMachine> live_machine) {
  return std::make_unique<Dispatcher>(std::move(live_machine));
}

}  // namespace cuseam::nvml
