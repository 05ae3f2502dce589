// Keeps the ledger of a real driver's handles, from the calls that make and release them.
#ifndef CUSEAM_FAKE_DRIVER_PASSTHROUGH_HANDLES_H_
#define CUSEAM_FAKE_DRIVER_PASSTHROUGH_HANDLES_H_

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>

#include "cuseam/driver/driver.h"
#include "cuseam/fake_driver/live_machine/ledger.h"
#include "cuseam/fake_driver/passthrough/arguments.h"

namespace cuseam::passthrough {

// Thread-safe.
class Handles {
 public:
  // Both must outlive it.
  Handles(IDriver& real, model::Ledger& ledger) : real_(real), ledger_(ledger) {}

  // Whether a call has to go through Follow.
  static bool Concerns(Callee callee);

  // Makes the call, whose first argument is `first` if it has one, and notes what a success did.
  template <class Proceed>
  CUresult Follow(const AnyCall& call, const internal::Argument* first, model::Origin origin,
                  Proceed proceed) {
    // Once a handle is released, another thread may be given the same one.
    const Before before = Prepare(call);
    const CUresult result = proceed();
    if (result == CUDA_SUCCESS) Note(call, first, origin, before);
    return result;
  }

 private:
  using Kind = internal::HandleKind;

  struct Held {
    Kind kind;
    CUdevice device;
    CUcontext context;  // What takes it along as it goes. Null if nothing does.
    std::uint64_t serial;
  };

  struct Before {
    std::uint64_t serial = 0;  // Of the latest handle.
    CUdevice device = 0;       // That which the call names, or else the current one.
  };

  using Table = std::multimap<std::uint64_t, Held>;

  Before Prepare(const AnyCall& call);
  void Note(const AnyCall& call, const internal::Argument* first, model::Origin origin,
            const Before& before) noexcept;
  void NoteMade(const AnyCall& call, const internal::Argument* first, model::Origin origin,
                CUdevice device);
  void NoteReleased(const AnyCall& call, std::uint64_t handle, const Before& before);
  void NotePrimaryReleased(bool is_reset, const Before& before);
  Table::iterator Remove(Table::iterator entry);

  template <class Condition>
  void RemoveIf(const Before& before, Condition holds);

  IDriver& real_;
  model::Ledger& ledger_;
  std::mutex mutex_;
  Table held_;  // A reservation is under the complement of its address, as in the ledger.
  std::set<std::uint64_t> lent_graphs_;  // Captures into these make nothing.
  std::uint64_t serial_ = 0;
  std::atomic<std::uint64_t> made_in_ = 0;  // The fork generation of the latest handle.
};

}  // namespace cuseam::passthrough

#endif  // CUSEAM_FAKE_DRIVER_PASSTHROUGH_HANDLES_H_
