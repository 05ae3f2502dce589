#include "cuseam/fake_driver/model/dispatcher.h"

#include <algorithm>
#include <atomic>
#include <iterator>

#include "cuseam/driver/result_codes.h"
#include "cuseam/fake_driver/base/function_ref.h"
#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/harness/dated_arguments.h"
#include "cuseam/fake_driver/harness/gate.h"
#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/contexts/lost_gpus.h"
#include "cuseam/fake_driver/profiles/exports.h"

namespace cuseam::model {
namespace {

// A function of the model with its arguments, so that the guard is compiled only once.
using BoundCall = FunctionRef<void(Call&)>;

// An index into kRows. IDriver's come first, in the order of EntryPoint.
enum class RowId {
#define CUSEAM_METHOD(method, parameters, arguments) k##method,
#include "cuseam/fake_driver/model/all_entry_points.inc"
};

struct Row {
  Callee callee;
  const char* symbol;
  const char* parameters;
};

constexpr Row kRows[] = {
#define CUSEAM_ROW(method, name, version, symbol, parameters, arguments) \
  {Callee::k_##name, #symbol, #parameters},
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, parameters, ...) \
  {Callee::k_##name, #symbol, #parameters},
#include "cuseam/fake_driver/model/all_entry_points.inc"
};

// Each is found on first use, since finding them all would be a twentieth of start-up.
const internal::Export& ExportOf(std::size_t row) {
  static std::atomic<const internal::Export*> found[std::size(kRows)];
  if (found[row] == nullptr) found[row] = internal::FindExport(kRows[row].symbol);
  return *found[row];
}

// What only a release after 13.2 declares is not modelled, but for the attributes of devices.
int NewestModelled(int release, Callee callee) {
  return callee == Callee::k_cuDeviceGetAttribute ? release : std::min(release, 13020);
}

[[noreturn]] void Refuse(Call& call, const NewerArgument& newer) {
  call.process();
  if (newer.first_release <= call.version()) call.NotModelled(newer.name);
  throw newer.Refusal();
}

class Dispatcher final : public IAllEntryPoints {
 public:
  Dispatcher(std::shared_ptr<DriverInstance> instance, StreamMode mode)
      : instance_(std::move(instance)), mode_(mode) {}

  int Version() const override { return instance_->machine.release.version; }
  std::string Origin() const override { return "fake driver " + FormatDriver(instance_->machine); }
  bool InheritedByFork() const override { return instance_->InheritedByFork(); }

  Result<> Supports(EntryPoint entry) const override {
    if (Has(static_cast<std::size_t>(entry))) return {};
    return tl::unexpected(UnavailableError(entry, Version()));
  }

  std::string WhyRefused(EntryPoint entry, CUresult code) const override {
    const ThreadState& thread = ThisThread(*instance_);
    const bool is_that = thread.refusal && thread.refused_callee == internal::CalleeOf(entry) &&
                         thread.refusal->code == code;
    return is_that ? thread.refusal->reason : "";
  }

  std::string LastReason() const override {
    const std::optional<Failure>& refusal = ThisThread(*instance_).refusal;
    return refusal ? refusal->reason : "";
  }

  const internal::Export* WhatLastCallLacked() const override {
    return ThisThread(*instance_).lacked;
  }

  bool Exports(const internal::Export& function) const override {
    return PassesGate(instance_->machine, function);
  }

  void TellRefusal(const char* symbol, const std::string& error,
                   const std::string& reason) override {
    const LiveMachine& live_machine = *instance_->live_machine;
    // In a forked child, a thread that no longer exists may hold the lock of the process's notices.
    if (InheritedByFork())
      return Notices(live_machine.journal, live_machine.explains).Refused(symbol, error, reason);
    instance_->notices.Refused(symbol, error, reason);
  }

  void NoteRuntimeTooNew(const std::string& sentence) override {
    instance_->notices.journal().Append(NoteKind::kRuntimeTooNew, sentence);
  }

#define CUSEAM_PREPEND_CALL(...) (call __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_BIND(method, arguments) \
  BoundCall([&](Call& call) { model::method CUSEAM_PREPEND_CALL arguments; })
#define CUSEAM_METHOD(method, parameters, arguments)                \
  CUresult method parameters override {                             \
    return Run(RowId::k##method, internal::PackArguments arguments, \
               CUSEAM_BIND(method, arguments));                     \
  }
#include "cuseam/fake_driver/model/all_entry_points.inc"

  CUresult Unlisted(const char* symbol) override {
    Call unlisted(*instance_, symbol, mode_);
    if (Outcome unusable = WhyUnusable()) return Conclude(unlisted, std::nullopt, unusable);
    const auto start = Watcher::Clock::now();
    Outcome failure = Complete(unlisted, CUSEAM_BIND(UnlistedExport, ()));
    return Guarded([&] {
      instance_->watcher.TraceUnlisted(internal::ApiLibrary::kCuda, symbol, failure->code,
                                       failure->reason, start);
      return Conclude(unlisted, std::nullopt, failure);
    });
  }

  CUresult Peek(std::optional<CUdevice> device, ContextStatus* status) override {
    Outcome failure = Attempt([&] {
      if (const Outcome unusable = WhyUnusable()) Fail(unusable->code, unusable->reason);
      Call call(*instance_, "", mode_);
      const Process& process = call.ProcessFromAnyThread();
      const std::vector<ContextPtr>& stack = call.thread().context_stack;
      if (device) RequireOrdinal(process, *device, CUDA_ERROR_INVALID_DEVICE);
      const Context* context = device          ? process.contexts.devices[*device].primary.get()
                               : stack.empty() ? nullptr
                                               : stack.back().get();
      *status = context == nullptr ? ContextStatus{}
                                   : ContextStatus{context->handle, context->device->ordinal,
                                                   context->is_primary(), context->alive};
    });
    if (!failure) return CUDA_SUCCESS;
    return Guarded(
        [&] { return Remember(ThisThread(*instance_), std::nullopt, *std::move(failure)); });
  }

  bool IsKernel(const void* handle) override {
    Lock lock;
    return instance_->Enter(lock).kernels.of_libraries.Find(
               static_cast<CUkernel>(const_cast<void*>(handle))) != nullptr;
  }

  void Disown(const void* handle) override {
    Lock lock;
    instance_->Enter(lock).ledger.RemoveOne(NumberOf(handle));
  }

  void Tell(NoteKind kind, const std::string& subject, const std::string& text) override {
    if (InheritedByFork()) return Notices(instance_->notices.journal()).Tell(kind, subject, text);
    instance_->notices.Tell(kind, subject, text);
  }

  void AddStandIn(const std::string& kernel, void (*stand_in)(const CuseamLaunch&)) override {
    Lock lock;
    instance_->Enter(lock).kernels.stand_ins.emplace(kernel, std::make_shared<StandIn>(stand_in));
  }

 private:
  using Outcome = std::optional<Failure>;

  Outcome WhyUnusable() const {
    if (instance_->machine.installation == Installation::kStub)
      return Failure{CUDA_ERROR_STUB_LIBRARY, "the machine has only the toolkit's link stub"};
    if (instance_->machine.installation == Installation::kAbsent)
      return Failure{CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, "the machine has no driver"};
    if (!HasShutDown()) return std::nullopt;
    return Failure{CUDA_ERROR_DEINITIALIZED, "the driver's exit handler has run"};
  }

  static Outcome Complete(Call& call, BoundCall body) {
    Outcome failure = Attempt([&] { body(call); });
    if (Outcome later = Attempt([&] { call.Finish(failure); })) return later;
    return failure;
  }

  static CUresult Remember(ThreadState& thread, std::optional<Callee> callee, Failure failure) {
    thread.refused_callee = callee;
    thread.lacked = nullptr;
    return thread.refusal.emplace(std::move(failure)).code;
  }

  // Gives the call's result. It takes the failure, to tell and keep its reason.
  CUresult Conclude(Call& call, std::optional<Callee> callee, Outcome& failure) {
    return Guarded([&] {
      ThreadState& thread = call.thread();
      if (!failure) {
        if (thread.refused_callee == callee) thread.refusal.reset();
        return call.answer();
      }
      if (instance_->live_machine->explains)
        TellRefusal(call.name(), ResultName(failure->code), failure->reason);
      return Remember(thread, callee, *std::move(failure));
    });
  }

  bool Has(std::size_t row) const { return PassesGate(instance_->machine, ExportOf(row)); }

  [[gnu::noinline]] CUresult Run(RowId id, internal::ArrayView<internal::Argument> arguments,
                                 BoundCall body) {
    const auto index = static_cast<std::size_t>(id);
    const Row& row = kRows[index];
    Call call(*instance_, row.symbol, mode_);
    Outcome failure;
    Outcome outer = Attempt([&] {
      Require(Has(index), CUDA_ERROR_NOT_SUPPORTED, "this driver does not have the call");
      const internal::AnyCall any(row.callee, row.symbol, row.parameters, arguments);
      const auto newer = FindNewerArgument(NewestModelled(Version(), row.callee), any);
      const auto refuse = [&](Call& same) { Refuse(same, *newer); };
      failure = Perform(call, any, newer ? BoundCall(refuse) : body);
    });
    const CUresult result = Conclude(call, row.callee, outer ? outer : failure);
    if (outer && !Has(index)) Attempt([&] { call.thread().lacked = &ExportOf(index); });
    return result;
  }

  Outcome Perform(Call& call, const internal::AnyCall& arguments, BoundCall body) {
    if (Outcome unusable = WhyUnusable()) {
      // A program that releases its handles in static destructors has not leaked them.
      if (HasShutDown() && FactsOf(arguments.callee()).releases != HandleKind::kNone) {
        call.SetOrigin({arguments.callee()});
        Complete(call, body);
      }
      return unusable;
    }
    if (instance_->InheritedByFork()) return Complete(call, body);
    WatchedCall watched(instance_->watcher, arguments, arguments.callee() == Callee::k_cuInit);
    call.SetOrigin(watched.origin());
    return instance_->watcher.is_busy() ? CompleteOrFail(call, watched, body)
                                        : Complete(call, body);
  }

  // An injected failure still goes through Complete, so that the log's callbacks hear of it.
  Outcome CompleteOrFail(Call& call, WatchedCall& watched, BoundCall body) {
    const Outcome injected = watched.FindFault([&] {
      const Device* device = call.thread().CurrentDevice();
      return device != nullptr ? std::optional(device->ordinal) : std::nullopt;
    });
    Outcome failure = Complete(call, BoundCall([&](Call& /*same*/) {
                                 if (injected) Fail(injected->code, injected->reason);
                                 CountTowardsLoss(call);
                                 body(call);
                               }));
    watched.End(failure ? failure->code : call.answer(),
                failure ? std::string_view(failure->reason) : "");
    return failure;
  }

  std::shared_ptr<DriverInstance> instance_;
  StreamMode mode_;
};

}  // namespace

std::shared_ptr<DriverInstance> NewInstance(std::shared_ptr<const LiveMachine> live_machine,
                                            std::optional<std::string> visible_devices,
                                            std::optional<int> rank) {
  // In a forked child the threads are gone and the memory is still the parent's: leave it all.
  const auto destroy = [](const DriverInstance* instance) {
    if (!instance->InheritedByFork()) delete instance;
  };
  return {new DriverInstance(std::move(live_machine), std::move(visible_devices), rank), destroy};
}

std::unique_ptr<IAllEntryPoints> NewDispatcher(std::shared_ptr<DriverInstance> instance,
                                               StreamMode mode) {
  return std::make_unique<Dispatcher>(std::move(instance), mode);
}

}  // namespace cuseam::model
