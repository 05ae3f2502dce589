// How the findings of --check go through the journal.
#ifndef CUSEAM_FAKE_DRIVER_LIVE_MACHINE_FINDING_NOTES_H_
#define CUSEAM_FAKE_DRIVER_LIVE_MACHINE_FINDING_NOTES_H_

#include <string>

#include "cuseam/fake_driver/live_machine/journal.h"
#include "cuseam/fake_driver/report.h"

namespace cuseam::model {

struct NotedAccess {
  MemoryAccess access;
  NoteId stack = 0;  // Of a call, whose line only a reader of the journal can find.
};

// Findings with one identity are repeats: they differ only in threads, streams and addresses.

struct NotedRace {
  static NotedRace FromSubject(const std::string& subject);
  std::string ToSubject() const;
  std::string Identity() const;

  NotedAccess first;
  NotedAccess second;
  std::string memory;
  std::string missing;
};

struct NotedUse {
  static NotedUse FromSubject(const std::string& subject);
  std::string ToSubject() const;
  std::string Identity() const;

  NotedAccess use;
  std::string memory;
  std::string origin;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_LIVE_MACHINE_FINDING_NOTES_H_
