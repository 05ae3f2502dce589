#include "cuseam/fake_driver/model/call.h"

#include "cuseam/fake_driver/harness/dated_arguments.h"

namespace cuseam::model {

void Call::Needs(const behaviour::Behaviour& dated, CUresult otherwise) const {
  if (!Has(dated)) throw NewerArgument{dated.summary, dated.first_release, otherwise}.Refusal();
}

Process& Call::process() {
  Require(!thread().in_host_function, CUDA_ERROR_NOT_PERMITTED,
          "a host function or callback may not call the driver");
  return ProcessFromAnyThread();
}

Process& Call::ProcessFromAnyThread() {
  Require(instance_.initialized_in != 0, CUDA_ERROR_NOT_INITIALIZED,
          "the process has not initialised the driver");
  return UninitializedProcess();
}

Process& Call::UninitializedProcess() {
  Require(lock_ || !instance_.InheritedByFork(), CUDA_ERROR_NOT_INITIALIZED,
          "the driver was initialised before this process was forked");
  return instance_.Enter(lock_);
}

void Call::Finish(const std::optional<Failure>& failure) {
  if (lock_) {
    instance_.Enter(lock_).scheduler.Drain(lock_);
    lock_.unlock();
  }
  if (failure && !instance_.InheritedByFork()) instance_.error_log.Report(name_, failure->code);
}

void Call::List(std::uint64_t handle, std::uint64_t size) {
  const HandleKind kind = facts().creates;
  Require(kind != HandleKind::kNone, CUDA_ERROR_UNKNOWN,
          "its row in callees.inc does not say what it creates");
  instance_.Enter(lock_).ledger.Add({kind, origin_, handle, size});
}

void Call::Misuse(CUresult code, const std::string& what) {
  instance_.notices.Tell(NoteKind::kMisuse, name_ + (" " + what),
                         "(a real driver may crash or corrupt memory here)");
  Fail(code, "it " + what);
}

void Call::ReleasesEarly(const std::string& what) {
  instance_.notices.Tell(NoteKind::kEarlyRelease, name_ + (" " + what),
                         "(a real driver does not notice)");
}

void Call::NotModelled(const std::string& feature) {
  instance_.notices.NotModelled(feature.empty() ? name_ : name_ + (" with " + feature));
  Fail(CUDA_ERROR_NOT_SUPPORTED,
       "the fake does not model it" + (feature.empty() ? "" : " with " + feature));
}

}  // namespace cuseam::model
