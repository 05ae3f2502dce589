#include "cuseam/fake_driver/model/dispatcher.h"

#include <algorithm>
#include <array>
#include <bitset>

#include "cuseam/driver/result_codes.h"
#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/contexts/lost_gpus.h"
#include "cuseam/fake_driver/profiles/exports.h"

namespace cuseam::model {
namespace {

// A function of the model with its arguments, so that the guard is compiled only once.
class BoundCall {
 public:
  template <class Body>
  explicit BoundCall(const Body& body)
      : body_(&body),
        invoke_([](const void* it, Call& call) { (*static_cast<const Body*>(it))(call); }) {}

  void operator()(Call& call) const { invoke_(body_, call); }

 private:
  const void* body_;
  void (*invoke_)(const void*, Call&);
};

// The row of IDriver that another revision counts as. cuGraphInstantiate's has a longer name.
consteval EntryPoint RowOf(std::string_view name) {
  const auto* row = std::ranges::find(kEntryPoints, name, &EntryPointInfo::name);
  if (row == std::end(kEntryPoints)) {
    row = std::ranges::find_if(kEntryPoints, [&](const EntryPointInfo& info) {
      return std::string_view(info.name).starts_with(name);
    });
  }
  return static_cast<EntryPoint>(row - kEntryPoints);
}

std::array<int, kEntryPointCount> FirstDriverOfEachRow() {
  std::array<int, kEntryPointCount> drivers{};
  std::ranges::transform(kEntryPoints, drivers.begin(), [](const EntryPointInfo& row) {
    return internal::FindExport(row.symbol)->first_driver;
  });
  return drivers;
}

class Dispatcher final : public IAllEntryPoints {
 public:
  Dispatcher(std::shared_ptr<Process> process, StreamMode mode)
      : process_(std::move(process)), mode_(mode) {
    static const std::array kFirstDrivers = FirstDriverOfEachRow();
    for (std::size_t i = 0; i < kEntryPointCount; ++i) {
      available_[i] =
          kFirstDrivers[i] <= Version() && !process_->machine.hidden.contains(kEntryPoints[i].name);
    }
  }

  int Version() const override { return process_->machine.release.version; }
  std::string Origin() const override { return "fake driver " + FormatDriver(process_->machine); }
  bool InheritedByFork() const override { return process_->InheritedByFork(); }

  Result<> Supports(EntryPoint entry) const override {
    if (available_[static_cast<std::size_t>(entry)]) return {};
    return tl::unexpected(UnavailableError(entry, Version()));
  }

  std::string WhyRefused(EntryPoint entry, CUresult code) const override {
    const ThreadState& thread = ThisThread(*process_);
    const bool is_that =
        thread.refusal && thread.refused_entry == entry && thread.refusal->code == code;
    return is_that ? thread.refusal->reason : "";
  }

  std::string LastReason() const override {
    const std::optional<Failure>& refusal = ThisThread(*process_).refusal;
    return refusal ? refusal->reason : "";
  }

  void TellRefusal(const char* symbol, const std::string& error,
                   const std::string& reason) override {
    const LiveMachine& live_machine = *process_->live_machine;
    // In a forked child, a thread that no longer exists may hold the lock of the process's notices.
    if (InheritedByFork())
      return Notices(live_machine.journal, live_machine.explains).Refused(symbol, error, reason);
    process_->notices.Refused(symbol, error, reason);
  }

  void NoteRuntimeTooNew(const std::string& sentence) override {
    process_->notices.journal().Append(NoteKind::kRuntimeTooNew, sentence);
  }

#define CUSEAM_PREPEND_CALL(...) (call __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_BIND(method, arguments) \
  BoundCall([&](Call& call) { model::method CUSEAM_PREPEND_CALL arguments; })
#define CUSEAM_RUN(entry, symbol, method, parameters, arguments)       \
  Run({entry, symbol, #parameters, internal::PackArguments arguments}, \
      CUSEAM_BIND(method, arguments))

#define CUSEAM_METHOD(method, parameters, arguments)                                 \
  CUresult method parameters override {                                              \
    constexpr EntryPoint kEntry = EntryPoint::k##method;                             \
    if (!available_[static_cast<std::size_t>(kEntry)]) return Lacks(kEntry);         \
    return CUSEAM_RUN(kEntry, InfoOf(kEntry).symbol, method, parameters, arguments); \
  }
#include "cuseam/driver/entry_points.inc"

  // Only a shell reaches these, and it exports only those that its release has.
#define CUSEAM_OTHER_REVISION(method, name, symbol, parameters, arguments) \
  CUresult method parameters override {                                    \
    return CUSEAM_RUN(RowOf(name), symbol, method, parameters, arguments); \
  }
#define CUSEAM_ROW(method, name, version, symbol, parameters, arguments) \
  CUSEAM_OTHER_REVISION(method, #name, #symbol, parameters, arguments)
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, parameters, \
                          arguments)                                                         \
  CUSEAM_OTHER_REVISION(method, #name, #symbol, parameters, arguments)
#include "cuseam/fake_driver/model/other_entry_points.inc"

  CUresult Unlisted(const char* symbol) override {
    Call unlisted(*process_, symbol, mode_);
    if (Outcome unusable = WhyUnusable()) return Conclude(unlisted, std::nullopt, unusable);
    const auto start = Task::Clock::now();
    Outcome failure = Complete(unlisted, CUSEAM_BIND(UnlistedExport, ()));
    return Guarded([&] {
      if (const auto& sink = process_->live_machine->trace) {
        internal::TraceWriter(sink).OnThread(
            symbol, internal::OutcomeAsJson(failure->code, failure->reason), start);
      }
      return Conclude(unlisted, std::nullopt, failure);
    });
  }

  CUresult Peek(std::optional<CUdevice> device, ContextStatus* status) override {
    Outcome failure = Attempt([&] {
      if (const Outcome unusable = WhyUnusable()) Fail(unusable->code, unusable->reason);
      Call call(*process_, "", mode_);
      const Process& process = call.ProcessFromAnyThread();
      const std::vector<ContextPtr>& stack = call.thread().context_stack;
      if (device) RequireOrdinal(process, *device, CUDA_ERROR_INVALID_DEVICE);
      const Context* context = device          ? process.devices[*device].primary.get()
                               : stack.empty() ? nullptr
                                               : stack.back().get();
      *status = context == nullptr ? ContextStatus{}
                                   : ContextStatus{context->handle, context->device->ordinal,
                                                   context->is_primary(), context->alive};
    });
    if (!failure) return CUDA_SUCCESS;
    return Guarded(
        [&] { return Remember(ThisThread(*process_), std::nullopt, *std::move(failure)); });
  }

  bool IsKernel(const void* handle) override {
    const std::lock_guard lock(process_->mutex);
    return process_->library_kernels.Find(static_cast<CUkernel>(const_cast<void*>(handle))) !=
           nullptr;
  }

  void Disown(const void* handle) override {
    const std::lock_guard lock(process_->mutex);
    process_->ledger.RemoveOne(NumberOf(handle));
  }

 private:
  using Outcome = std::optional<Failure>;

  Outcome WhyUnusable() const {
    if (process_->machine.installation == Installation::kStub)
      return Failure{CUDA_ERROR_STUB_LIBRARY, "the machine has only the toolkit's link stub"};
    if (process_->machine.installation == Installation::kAbsent)
      return Failure{CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, "the machine has no driver"};
    if (!HasShutDown()) return std::nullopt;
    return Failure{CUDA_ERROR_DEINITIALIZED, "the driver's exit handler has run"};
  }

  static Outcome Complete(Call& call, BoundCall body) {
    Outcome failure = Attempt([&] { body(call); });
    if (Outcome later = Attempt([&] { call.Finish(failure); })) return later;
    return failure;
  }

  static CUresult Remember(ThreadState& thread, std::optional<EntryPoint> entry, Failure failure) {
    thread.refused_entry = entry;
    return thread.refusal.emplace(std::move(failure)).code;
  }

  // Gives the call's result. It takes the failure, to tell and keep its reason.
  CUresult Conclude(Call& call, std::optional<EntryPoint> entry, Outcome& failure) {
    return Guarded([&] {
      ThreadState& thread = call.thread();
      if (!failure) {
        if (thread.refused_entry == entry) thread.refusal.reset();
        return call.answer();
      }
      if (process_->live_machine->explains)
        TellRefusal(call.name(), ResultName(failure->code), failure->reason);
      return Remember(thread, entry, *std::move(failure));
    });
  }

  [[gnu::noinline]] CUresult Lacks(EntryPoint entry) {
    Call call(*process_, InfoOf(entry).symbol, mode_);
    Outcome failure =
        Attempt([] { Fail(CUDA_ERROR_NOT_SUPPORTED, "this driver does not have the call"); });
    return Conclude(call, entry, failure);
  }

  [[gnu::noinline]] CUresult Run(const Invocation& invocation, BoundCall body) {
    Call call(*process_, invocation.symbol(), mode_);
    Outcome failure;
    Outcome outer = Attempt([&] { failure = Perform(call, invocation, body); });
    return Conclude(call, invocation.entry(), outer ? outer : failure);
  }

  Outcome Perform(Call& call, const Invocation& invocation, BoundCall body) {
    if (Outcome unusable = WhyUnusable()) {
      // A program that releases its handles in static destructors has not leaked them.
      if (HasShutDown() && !KindsReleasedBy(invocation.entry()).empty()) Complete(call, body);
      return unusable;
    }
    if (process_->InheritedByFork()) return Complete(call, body);
    Watcher& watcher = process_->watcher;
    call.SetOrigin(watcher.CountCall(invocation.entry()));
    return watcher.is_busy() ? RunWatched(call, invocation, body) : Complete(call, body);
  }

  Outcome RunWatched(Call& watched, const Invocation& invocation, BoundCall body) {
    const auto start = Task::Clock::now();
    const Outcome injected = process_->watcher.FindFault(invocation);
    Outcome failure = Complete(watched, BoundCall([&](Call& call) {
                                 if (injected) Fail(injected->code, injected->reason);
                                 CountTowardsLoss(*process_, call);
                                 body(call);
                               }));
    if (auto* trace = process_->watcher.trace()) {
      trace->OnThread(invocation, failure ? failure->code : watched.answer(), start,
                      injected.has_value(), failure ? std::string_view(failure->reason) : "");
    }
    return failure;
  }

  std::shared_ptr<Process> process_;
  StreamMode mode_;
  std::bitset<kEntryPointCount> available_;
};

}  // namespace

std::shared_ptr<Process> NewProcess(std::shared_ptr<const LiveMachine> live_machine,
                                    std::optional<std::string> visible_devices,
                                    std::optional<int> rank) {
  // In a forked child the threads are gone and the memory is still the parent's: leave it all.
  const auto destroy = [](const Process* process) {
    if (!process->InheritedByFork()) delete process;
  };
  return {new Process(std::move(live_machine), std::move(visible_devices), rank), destroy};
}

std::unique_ptr<IAllEntryPoints> NewDispatcher(std::shared_ptr<Process> process, StreamMode mode) {
  return std::make_unique<Dispatcher>(std::move(process), mode);
}

}  // namespace cuseam::model
