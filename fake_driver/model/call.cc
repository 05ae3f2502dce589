#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

Process& Call::process() {
  Require(!thread().in_host_function, CUDA_ERROR_NOT_PERMITTED,
          "a host function or callback may not call the driver");
  return ProcessFromAnyThread();
}

Process& Call::ProcessFromAnyThread() {
  Require(process_.initialized_in != 0, CUDA_ERROR_NOT_INITIALIZED,
          "the process has not initialised the driver");
  return UninitializedProcess();
}

Process& Call::UninitializedProcess() {
  if (!lock_) {
    // First: in a forked child, a thread that no longer exists may hold the lock.
    Require(!process_.InheritedByFork(), CUDA_ERROR_NOT_INITIALIZED,
            "the driver was initialised before this process was forked");
    lock_.lock();
  }
  return process_;
}

void Call::Finish(const std::optional<Failure>& failure) {
  if (lock_) {
    process_.scheduler.Drain(lock_);
    lock_.unlock();
  }
  if (failure && !process_.InheritedByFork()) process_.error_log.Report(name_, failure->code);
}

void Call::List(std::uint64_t handle, std::uint64_t size) {
  const HandleKind kind = facts().creates;
  Require(kind != HandleKind::kNone, CUDA_ERROR_UNKNOWN,
          "its row in callees.inc does not say what it creates");
  process_.ledger.Add({kind, origin_, handle, size});
}

void Call::Misuse(CUresult code, const std::string& what) {
  process_.notices.Tell(NoteKind::kMisuse, name_ + (" " + what),
                        "(a real driver may crash or corrupt memory here)");
  Fail(code, "it " + what);
}

void Call::ReleasesEarly(const std::string& what) {
  process_.notices.Tell(NoteKind::kEarlyRelease, name_ + (" " + what),
                        "(a real driver does not notice)");
}

void Call::NotModelled(const std::string& feature) {
  process_.notices.NotModelled(feature.empty() ? name_ : name_ + (" with " + feature));
  Fail(CUDA_ERROR_NOT_SUPPORTED,
       "the fake does not model it" + (feature.empty() ? "" : " with " + feature));
}

}  // namespace cuseam::model
