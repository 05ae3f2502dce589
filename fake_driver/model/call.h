// One call into the driver, and the model's function for each entry point.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_CALL_H_
#define CUSEAM_FAKE_DRIVER_MODEL_CALL_H_

#include <memory>
#include <optional>
#include <string>

#include "cuseam/driver/callees.h"
#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/model/driver_instance.h"
#include "cuseam/fake_driver/model/thread_state.h"
#include "cuseam/fake_driver/profiles/behaviours.h"

namespace cuseam::model {

// The driver checks some arguments before it checks that it is initialised. So a function makes
// its checks in the driver's order, and the state is checked where it first calls process().
//
// Waiting releases the process's lock: across a wait, hold objects by shared_ptr.
class Call {
 public:
  Call(DriverInstance& instance, const char* name, StreamMode mode)
      : instance_(instance), name_(name), mode_(mode) {}

  const char* name() const { return name_; }
  StreamMode mode() const { return mode_; }
  const MachineDescription& machine() const { return instance_.machine; }
  int version() const { return machine().release.version; }
  bool Has(const behaviour::Date& dated) const { return dated.IsIn(version()); }

  // Fails on an older release, and names the behaviour and its first one.
  void Needs(const behaviour::Behaviour& dated, CUresult otherwise) const;

  // Fails before cuInit, after a fork and in a host function. Takes the lock.
  Process& process();
  Process& ProcessFromAnyThread();
  Process& UninitializedProcess();

  DriverInstance& instance() { return instance_; }
  Lock& lock() { return lock_; }
  ThreadState& thread() {
    if (thread_ == nullptr) thread_ = &ThisThread(instance_);
    return *thread_;
  }

  void SetOrigin(Origin origin) { origin_ = origin; }
  const internal::CalleeFacts& facts() const { return FactsOf(origin_.callee); }

  // Lists a handle that the caller now has to release, and gives it back.
  template <class Handle>
  Handle Hand(Handle handle, std::uint64_t size = 0) {
    List(NumberOf(handle), size);
    return handle;
  }

  // For a result that is no refusal, and too frequent to throw.
  void Return(CUresult answer) { answer_ = answer; }
  CUresult answer() const { return answer_; }

  // Runs the work that the call made ready, releases the lock, and logs any failure.
  void Finish(const std::optional<Failure>& failure);

  // Fails a call that would crash or corrupt the real driver, and says so.
  [[noreturn]] void Misuse(CUresult code, const std::string& what);

  // Says that the call releases something that is still in use. The driver lets it.
  void ReleasesEarly(const std::string& what);

  // Fails a call that asks for something the model lacks, and says so.
  [[noreturn]] void NotModelled(const std::string& feature);

  // A null handle is an ordinary failure, and any other unknown one is misuse.
  template <class Handle, class T>
  std::shared_ptr<T> Find(const HandleTable<Handle, T>& table, Handle handle, CUresult otherwise) {
    if (handle == Handle{}) Fail(otherwise, std::string("the ") + table.noun() + " is null");
    std::shared_ptr<T> object = table.Find(handle);
    if (object == nullptr) Misuse(otherwise, "was given a handle that is stale or is not its kind");
    return object;
  }

 private:
  void List(std::uint64_t handle, std::uint64_t size);

  DriverInstance& instance_;
  Lock lock_;
  const char* name_;
  StreamMode mode_;
  Origin origin_{};
  ThreadState* thread_ = nullptr;
  CUresult answer_ = CUDA_SUCCESS;
};

#define CUSEAM_PREPEND_CALL(...) (Call & call __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_METHOD(method, parameters, arguments) void method CUSEAM_PREPEND_CALL parameters;
#include "cuseam/fake_driver/model/all_entry_points.inc"
#undef CUSEAM_PREPEND_CALL

// An export that has no row in either table. Its name is the call's.
void UnlistedExport(Call& call);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_CALL_H_
