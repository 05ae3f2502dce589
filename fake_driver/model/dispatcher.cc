#include "cuseam/fake_driver/model/dispatcher.h"

#include <bitset>
#include <new>
#include <system_error>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/lifetime.h"
#include "cuseam/fake_driver/profiles/exports.h"

namespace cuseam::model {
namespace {

template <class Body>
CUresult Guarded(Body body) {
  try {
    return body();
  } catch (const Failure& failure) {
    return failure.code;
  } catch (const std::bad_alloc&) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  } catch (const std::system_error&) {
    return CUDA_ERROR_OPERATING_SYSTEM;
  } catch (const std::exception&) {
    return CUDA_ERROR_UNKNOWN;
  }
}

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

class Dispatcher final : public IAllRevisions {
 public:
  Dispatcher(std::shared_ptr<Process> process, StreamMode mode)
      : process_(std::move(process)), mode_(mode) {
    for (std::size_t i = 0; i < kEntryPointCount; ++i) {
      available_[i] = internal::FindExport(kEntryPoints[i].symbol)->first_driver <= Version() &&
                      !process_->machine.hidden.contains(kEntryPoints[i].name);
    }
  }

  int Version() const override { return process_->machine.release.version; }
  std::string Origin() const override { return "fake driver " + FormatDriver(process_->machine); }
  bool InheritedByFork() const override { return process_->InheritedByFork(); }

  Result<> Supports(EntryPoint entry) const override {
    if (available_[static_cast<std::size_t>(entry)]) return {};
    return tl::unexpected(UnavailableError(entry, Version()));
  }

#define CUSEAM_PREPEND_CALL(...) (call __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_RUN(name, method, arguments) \
  Run(name, BoundCall([&](Call& call) { model::method CUSEAM_PREPEND_CALL arguments; }))

#define CUSEAM_METHOD(method, parameters, arguments)                            \
  CUresult method parameters override {                                         \
    if (!available_[static_cast<std::size_t>(EntryPoint::k##method)]) {         \
      return CUDA_ERROR_NOT_SUPPORTED;                                          \
    }                                                                           \
    return CUSEAM_RUN(InfoOf(EntryPoint::k##method).symbol, method, arguments); \
  }
#include "cuseam/driver/entry_points.inc"

  // Only a shell reaches these, and it exports only those that its release has.
#define CUSEAM_ROW(method, name, version, symbol, parameters, arguments) \
  CUresult method parameters override { return CUSEAM_RUN(#symbol, method, arguments); }
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, parameters, \
                          arguments)                                                         \
  CUresult method parameters override { return CUSEAM_RUN(#symbol, method, arguments); }
#include "cuseam/fake_driver/model/other_revisions.inc"

  CUresult Unlisted(const char* symbol) override { return CUSEAM_RUN(symbol, UnlistedExport, ()); }

 private:
  [[gnu::noinline]] CUresult Run(const char* name, BoundCall body) {
    if (process_->machine.installation == Installation::kStub) return CUDA_ERROR_STUB_LIBRARY;
    if (process_->machine.installation == Installation::kAbsent) {
      return CUDA_ERROR_SHARED_OBJECT_INIT_FAILED;
    }
    if (HasShutDown()) return CUDA_ERROR_DEINITIALIZED;
    Call call(*process_, name, mode_);
    const CUresult failure = Guarded([&] {
      body(call);
      return CUDA_SUCCESS;
    });
    return Guarded([&] { return call.Finish(failure); });
  }

  std::shared_ptr<Process> process_;
  StreamMode mode_;
  std::bitset<kEntryPointCount> available_;
};

}  // namespace

std::shared_ptr<Process> NewProcess(std::shared_ptr<const Node> node,
                                    std::optional<std::string> visible_devices) {
  // In a forked child the threads are gone and the memory is still the parent's: leave it all.
  const auto destroy = [](const Process* process) {
    if (!process->InheritedByFork()) delete process;
  };
  return {new Process(std::move(node), std::move(visible_devices)), destroy};
}

std::unique_ptr<IAllRevisions> NewDispatcher(std::shared_ptr<Process> process, StreamMode mode) {
  return std::make_unique<Dispatcher>(std::move(process), mode);
}

}  // namespace cuseam::model
