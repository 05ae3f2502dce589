#ifndef CUSEAM_FAKE_DRIVER_LIVE_MACHINE_NOTICES_H_
#define CUSEAM_FAKE_DRIVER_LIVE_MACHINE_NOTICES_H_

#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/live_machine/journal.h"

namespace cuseam::model {

// What the fake has to say for itself. Thread-safe.
class Notices {
 public:
  explicit Notices(Journal journal, bool explains = false)
      : journal_(std::move(journal)), explains_(explains) {}

  const Journal& journal() const { return journal_; }

  // Prints "cuseam: <subject> <text>" and journals it, once for each kind and subject.
  // A subject that is a kernel is printed demangled.
  void Tell(NoteKind kind, const std::string& subject, const std::string& text);

  void NotModelled(const std::string& subject);

  // Tells why a call failed, if the run asked for explanations.
  void Refused(const char* symbol, const Failure& failure);
  // The same for the runtime and NVML, whose errors have names of their own.
  void Refused(const char* symbol, const std::string& error, const std::string& reason);

 private:
  const Journal journal_;
  const bool explains_;
  std::mutex mutex_;
  std::set<std::pair<NoteKind, std::string>> told_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_LIVE_MACHINE_NOTICES_H_
