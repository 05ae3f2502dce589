#include "cuseam/driver/real_driver.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <bitset>
#include <type_traits>

#include "cuseam/driver/driver_lookup.h"

namespace cuseam {
namespace {

using internal::DriverLookup;

// Fills the slot of a missing entry point, so that a call needs no branch.
template <class Signature>
struct Missing;

template <class... Parameters>
struct Missing<CUresult(Parameters...)> {
  static CUresult Call(Parameters... /*unused*/) { return CUDA_ERROR_NOT_SUPPORTED; }
};

class ResolvedDriver : public RealDriver {
 public:
  ResolvedDriver(const DriverLookup& lookup, StreamMode mode) : lookup_(lookup), mode_(mode) {
#define CUSEAM_METHOD(method, parameters, arguments) \
  Resolve(lookup, mode, EntryPoint::k##method,       \
          reinterpret_cast<void*>(&Missing<CUresult parameters>::Call));
#include "cuseam/driver/entry_points.inc"
  }

  int Version() const final { return lookup_.version(); }
  std::string Origin() const final { return lookup_.path(); }

  Result<> Supports(EntryPoint entry) const final {
    if (found_[Index(entry)]) return {};
    return tl::unexpected(UnavailableError(entry, Version()));
  }

  FoundFunction FindFunction(const std::string& name, int version) const final {
    return {lookup_.Find(name.c_str(), version,
                         mode_ == StreamMode::kLegacy
                             ? CU_GET_PROC_ADDRESS_LEGACY_STREAM
                             : CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)};
  }

#define CUSEAM_METHOD(method, parameters, arguments)                  \
  CUresult method parameters override {                               \
    return reinterpret_cast<std::add_pointer_t<CUresult parameters>>( \
        functions_[Index(EntryPoint::k##method)]) arguments;          \
  }
#include "cuseam/driver/entry_points.inc"

 private:
  static constexpr std::size_t Index(EntryPoint entry) { return static_cast<std::size_t>(entry); }

  void Resolve(const DriverLookup& lookup, StreamMode mode, EntryPoint entry, void* missing) {
    const EntryPointInfo& info = InfoOf(entry);
    void* function = mode == StreamMode::kLegacy
                         ? lookup.Find(info.name, info.version, CU_GET_PROC_ADDRESS_LEGACY_STREAM)
                         : lookup.Find(info.name, info.per_thread_version,
                                       CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    found_[Index(entry)] = function != nullptr;
    functions_[Index(entry)] = function != nullptr ? function : missing;
  }

  std::array<void*, kEntryPointCount> functions_{};
  std::bitset<kEntryPointCount> found_;
  DriverLookup lookup_;
  StreamMode mode_;
};

// Remembers which process initialised the driver, because its children get only error 3.
class ForkAwareDriver final : public ResolvedDriver {
 public:
  ForkAwareDriver(const DriverLookup& lookup, StreamMode mode) : ResolvedDriver(lookup, mode) {
    int count = 0;
    const bool initialized_by_host = ResolvedDriver::DeviceGetCount(&count) == CUDA_SUCCESS;
    if (initialized_by_host) initializer_ = getpid();
  }

  CUresult Init(unsigned flags) override {
    const CUresult code = ResolvedDriver::Init(flags);
    if (code == CUDA_SUCCESS) initializer_ = getpid();
    return code;
  }

  bool InheritedByFork() const override { return initializer_ != 0 && initializer_ != getpid(); }

 private:
  std::atomic<pid_t> initializer_ = 0;
};

Result<std::unique_ptr<RealDriver>> Create(const Result<DriverLookup>& lookup, StreamMode mode) {
  CUSEAM_RETURN_IF_ERROR(lookup);
  return std::make_unique<ForkAwareDriver>(*lookup, mode);
}

}  // namespace

Result<std::unique_ptr<RealDriver>> RealDriver::Open(const std::string& path, StreamMode mode) {
  return Create(DriverLookup::FromLibrary(path), mode);
}

Result<std::unique_ptr<RealDriver>> RealDriver::Open(StreamMode mode) {
  return Open(kDefaultLibrary, mode);
}

Result<std::unique_ptr<RealDriver>> RealDriver::FromRuntime(StreamMode mode) {
  return Create(DriverLookup::FromRuntime(), mode);
}

}  // namespace cuseam
