// One kernel, copy or other piece of work, as the checks see it while it runs.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_CHECKED_WORK_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_CHECKED_WORK_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "cuseam/fake_driver/checks/actor.h"
#include "cuseam/fake_driver/checks/checker.h"
#include "cuseam/fake_driver/ptx/execution/observer.h"

namespace cuseam::checks {

// Bytes of the host that are behind device addresses.
struct Stretch {
  Bytes bytes;
  std::uint64_t address;
  bool is_seen_by_host = false;
};

// Tell it of each access before it is made.
class CheckedWork {
 public:
  // `may_signal` for a copy or memset so small that kernels may poll what it writes.
  CheckedWork(Checker& checker, Actor actor, const Clock& start, bool may_signal);
  ~CheckedWork();

  // A kernel that runs from its PTX tells of its accesses through these.
  ptx::Observers Observe(ptx::Cluster& cluster);

  void Read(const Stretch& from);
  void Write(const Stretch& to);

  // An allocation or a free in stream order.
  void Claim(const Stretch& range);

  // Takes the place of Write for a copy's destination. An address of 0 is that of pageable memory.
  void Copy(const Stretch& to, const Stretch& from);

  // For work whose results follow from its inputs in an unknown way. They are undefined if one
  // input is so throughout.
  void ReadInput(const Stretch& from);
  void WriteResult(const Stretch& to);

  // A flag's release and acquire, at system scope.
  void Signal(const Stretch& word);
  void Await(const Stretch& word);

  // A flag that the work may read and write at any time from now on.
  void ShareFlag(const Stretch& word);

  // Its end comes after the start of all work that has given the same key by then.
  void Meet(std::uint64_t key);

  // What has happened once it is over.
  Clock End();

 private:
  struct Races;
  struct Values;

  std::unique_ptr<Races> races_;
  std::unique_ptr<Values> values_;
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_CHECKED_WORK_H_
