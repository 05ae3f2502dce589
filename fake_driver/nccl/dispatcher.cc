#include "cuseam/fake_driver/nccl/dispatcher.h"

#include <mutex>

#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/harness/watcher.h"
#include "cuseam/fake_driver/libraries/host.h"
#include "cuseam/fake_driver/nccl/group.h"

namespace cuseam::nccl {
namespace {

using internal::ApiLibrary;
using internal::Callee;

// That of its communicator, or else of the thread's context.
std::optional<CUdevice> DeviceOfCall(Library& library, const internal::AnyCall& arguments) {
  if (const auto* handle = arguments.Find<ncclComm_t>("ncclComm_t comm")) {
    const std::shared_ptr<Communicator> communicator = library.Find(*handle);
    return communicator != nullptr ? std::optional(communicator->device) : std::nullopt;
  }
  model::ContextStatus status;
  Attempt([&] { libraries::Check(libraries::Driver().Peek(std::nullopt, &status)); });
  return status.context != nullptr ? std::optional(status.device) : std::nullopt;
}

class Dispatcher final : public INccl {
 public:
  explicit Dispatcher(model::LiveMachine (*find_machine)()) : find_machine_(find_machine) {}

#define CUSEAM_PREPEND_CALL(...) (call __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_DEFINE(is_grouped, symbol, function, parameters, arguments)                    \
  ncclResult_t symbol parameters override {                                                   \
    return Run({Callee::k_##symbol, #symbol, #parameters, internal::PackArguments arguments}, \
               is_grouped, [&](Call& call) { function CUSEAM_PREPEND_CALL arguments; });      \
  }
#define CUSEAM_NCCL_ROW(...) CUSEAM_DEFINE(false, __VA_ARGS__)
#define CUSEAM_NCCL_GROUPED_ROW(...) CUSEAM_DEFINE(true, __VA_ARGS__)
#include "cuseam/fake_driver/nccl/entry_points.inc"

  ncclResult_t Unmodelled(const char* symbol) override {
    return Guard([&] {
      const auto start = model::Watcher::Clock::now();
      const Call call{library(), symbol};
      const std::optional<Refusal> refusal = Attempt([&] { call.NotModelled(); });
      const ncclResult_t result = Conclude(call, refusal);
      watching().watcher.TraceUnlisted(ApiLibrary::kNccl, symbol, static_cast<CUresult>(result),
                                       refusal ? refusal->reason : "", start);
      return result;
    });
  }

  const char* ErrorString(ncclResult_t result) override {
    const internal::ErrorText* known = internal::FindNcclError(result);
    return known != nullptr ? known->description : "unknown result code";
  }

  const char* LastError() override {
    const Library* current = library_;
    return current != nullptr ? current->last_error() : "";
  }

 private:
  using Body = model::FunctionRef<void(Call&)>;

  // A watcher, with what it refers to.
  struct Watching {
    explicit Watching(model::LiveMachine live_machine) : machine(std::move(live_machine)) {}

    const model::LiveMachine machine;
    model::Notices notices{machine.journal};
    model::Watcher watcher{machine, notices, std::nullopt};
  };

  // Not made sooner, since most programs that load NCCL never call it.
  Watching& watching() {
    std::call_once(is_watching_, [this] { watching_.emplace(find_machine_()); });
    return *watching_;
  }

  // A forked child leaves its parent's alone: a thread that no longer exists may hold its locks.
  Library& library() {
    Watching& watched = watching();
    Library* current = library_;
    if (current != nullptr && current->fork_generation() == model::ForkGeneration())
      return *current;
    auto fresh = std::make_unique<Library>(watched.machine, watched.watcher.ledger());
    return library_.compare_exchange_strong(current, fresh.get()) ? *fresh.release() : *current;
  }

  template <class Function>
  static ncclResult_t Guard(Function function) noexcept {
    try {
      return function();
    } catch (...) {
      return ncclSystemError;
    }
  }

  static ncclResult_t Conclude(const Call& call, const std::optional<Refusal>& refusal) {
    if (!refusal) return call.hides_progress ? ncclSuccess : call.answer;
    model::SetIfWanted(call.cleared_on_failure, nullptr);
    call.library.SetLastError(refusal->reason);
    call.library.notices().Refused(
        call.symbol, NameOfError(ApiLibrary::kNccl, static_cast<CUresult>(refusal->code)),
        refusal->reason);
    return refusal->code;
  }

  [[gnu::noinline]] ncclResult_t Run(const internal::AnyCall& arguments, bool is_grouped,
                                     Body body) {
    return Guard([&] {
      const Callee callee = arguments.callee();
      model::WatchedCall watched(watching().watcher, arguments,
                                 FactsOf(callee).creates != internal::HandleKind::kNone);
      Call call{library(), arguments.symbol(), watched.origin()};
      if (auto fault = watched.FindFault([&] { return DeviceOfCall(call.library, arguments); }))
        call.injected = Refusal{static_cast<ncclResult_t>(fault->code), std::move(fault->reason)};
      const auto perform = [&] {
        if (call.injected && callee != Callee::k_ncclGroupEnd &&
            callee != Callee::k_ncclCommGetAsyncError) {
          Refuse(call.injected->code, call.injected->reason);
        }
        body(call);
      };
      const std::optional<Refusal> refusal =
          Attempt([&] { is_grouped ? InGroup(call, perform) : perform(); });
      const ncclResult_t result = Conclude(call, refusal);
      watched.End(static_cast<CUresult>(result), refusal ? refusal->reason : "");
      return result;
    });
  }

  model::LiveMachine (*const find_machine_)();
  std::once_flag is_watching_;
  std::optional<Watching> watching_;
  std::atomic<Library*> library_ = nullptr;
};

}  // namespace

INccl* NewNccl(model::LiveMachine (*find_machine)()) { return new Dispatcher(find_machine); }

}  // namespace cuseam::nccl
