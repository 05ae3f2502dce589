// The checks of one process. Every use of them, and of their work, needs the process's lock.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_CHECKER_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_CHECKER_H_

#include <memory>
#include <string>

#include "cuseam/fake_driver/checks/clock.h"
#include "cuseam/fake_driver/checks/reporter.h"
#include "cuseam/fake_driver/checks/shadow.h"
#include "cuseam/fake_driver/profiles/machine.h"
#include "cuseam/fake_driver/ptx/decoding/meaning.h"

namespace cuseam::checks {

class Definedness;
struct RaceState;

class Checker {
 public:
  Checker(const MachineDescription& machine, model::Notices& notices, Reporter::Locator locate);
  ~Checker();

  // What kernels must be decoded to show.
  ptx::Shown shown() const;

  // The range is a new allocation's, and nothing that was done to it counts any more.
  void ForgetAccesses(Bytes range);

  void MarkUnwritten(Bytes range);
  void MarkWritten(Bytes range);

  // Unless the kernel is sure to write there, it is blamed only for what was never written.
  void MarkSkipped(Bytes range, const std::string& kernel, bool is_sure);

  // What all work that is queued from now on comes after.
  Clock KnownToHost() const;
  bool IsKnownToHost(const Clock& clock) const;

  // `is_idle` if no work is queued or running.
  void TellHost(const Clock& clock, bool is_idle);

  // Says what the search for races cannot see, if there is one.
  void ReportGap(const std::string& why) const;

 private:
  friend class CheckedWork;

  Reporter reporter_;
  std::unique_ptr<RaceState> races_;
  std::unique_ptr<Definedness> values_;
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_CHECKER_H_
