#include "cuseam/fake_driver/passthrough/registered_kernels.h"

#include <pthread.h>

#include <mutex>

namespace cuseam::passthrough {
namespace {

// It is held across a fork, since a child unregisters its images as it exits.
std::mutex& TheLock() {
  static std::mutex mutex;
  [[maybe_unused]] static const int kIsWatching =
      pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  return mutex;
}

}  // namespace

void RegisteredKernels::AddBinary(const void* binary, const void* wrapper) {
  const std::lock_guard lock(TheLock());
  binaries_[binary] = std::make_shared<Binary>(Binary{wrapper});
}

void RegisteredKernels::AddKernel(const void* binary, const void* kernel, const char* name) {
  const std::lock_guard lock(TheLock());
  if (const auto found = binaries_.find(binary); found != binaries_.end())
    kernels_[kernel] = {found->second, name};
}

void RegisteredKernels::AddAlias(const void* kernel, const void* alias) {
  const std::lock_guard lock(TheLock());
  if (const auto found = kernels_.find(kernel); found != kernels_.end())
    kernels_.insert_or_assign(alias, Kernel(found->second));
}

void RegisteredKernels::RemoveBinary(const void* binary) {
  const std::lock_guard lock(TheLock());
  binaries_.erase(binary);
}

void RegisteredKernels::Admit(const void* kernel, const AnyCall& call, ImageLimits& limits,
                              model::FunctionRef<void()> start) {
  std::unique_lock lock(TheLock());
  const auto found = kernels_.find(kernel);
  if (found == kernels_.end()) return;
  Kernel& known = found->second;  // None is ever erased.
  if (!known.is_known_to_load) {
    const std::shared_ptr<Binary> binary = known.binary.lock();
    if (binary == nullptr) return;
    if (!binary->was_read) {
      // Starting loads libraries, and the loader's lock may be held by one that is registering.
      lock.unlock();
      start();
      std::optional<model::Failure> refusal = limits.WhyRefused(binary->wrapper);
      lock.lock();
      binary->refusal = std::move(refusal);
      binary->was_read = true;
    }
    if (const auto& refusal = binary->refusal) model::Fail(refusal->code, refusal->reason);
    known.is_known_to_load = true;
  }
  if (!known.binary.expired()) limits.large_kernels().Admit(call, known.name);
}

}  // namespace cuseam::passthrough
