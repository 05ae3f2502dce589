// How the fake tells the launcher what happened: a table of notes, each with a count.
//
// It is mapped from the shared file, so it needs no descriptor and outlives any process. A note
// that repeats takes no more room.
#ifndef CUSEAM_FAKE_DRIVER_LIVE_MACHINE_JOURNAL_H_
#define CUSEAM_FAKE_DRIVER_LIVE_MACHINE_JOURNAL_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cuseam/fake_driver/live_machine/shared_file.h"

namespace cuseam::model {

enum class NoteKind : char {
  kLoaded = 'L',
  kInitFailed = 'I',   // The subject is the name of the error.
  kNotModelled = 'N',  // The entry point or feature.
  kMisuse = 'M',       // Of a kind that may crash a real driver.
  kEarlyRelease = 'R',
  kRefused = 'X',  // The call, its error and the reason. Only if the run explains.
  kHang = 'H',
  kRace = 'Y',  // See finding_notes.h, as for the next.
  kUninitialized = 'Z',
  kKernelMissing = 'K',  // The kernel.
  kKernelSkipped = 'S',
  kHostOperator = 'O',   // The operator.
  kRuntimeTooNew = 'E',  // A sentence with the runtime's version and what it needs.
  kIncomplete = 'U',     // Why findings may be missing.

  kCrash = 'C',       // The signal, or what else stopped the process.
  kNullCall = '0',    // A crash that was a call through a null pointer.
  kHostAccess = 'A',  // A crash that was the host's access to a device address.

  kLookedUp = 'V',      // The export that a lookup gave.
  kLookupFailed = 'F',  // The name that was asked for.
  kDlsymFailed = 'D',
  kStoppedAt = 'T',  // A name that was not found, after which the process asked for nothing more.

  kStack = 'B',     // See call_stacks.h.
  kCallSite = 'W',  // See sweep_plan.h.
};

// Names a note within its journal. 0 is none.
using NoteId = std::uint32_t;

struct Note {
  NoteKind kind;
  std::string subject;
  std::uint64_t count = 1;
  NoteId id = 0;
};

// Copies are one journal. Writing takes no lock and allocates nothing, so any thread or signal
// handler of any process may do it.
class Journal {
 public:
  // Its notes go nowhere.
  Journal() = default;

  // Throws a Failure if the host refuses the mapping.
  explicit Journal(const SharedFile& file);

  // Unlike Read, this makes the host allocate no page, which counts in a sweep.
  static bool IsEmpty(const SharedFile& file);

  NoteId Append(NoteKind kind, std::string_view subject) const;
  void SetCount(NoteKind kind, std::string_view subject, std::uint64_t count) const;

  // Undoes one Append.
  void Retract(NoteId id) const;

  // Oldest first. If any note found no room, the last is of kIncomplete.
  std::vector<Note> Read() const;

  // Says that nobody will read it again.
  void Close() const;
  bool IsClosed() const;

 private:
  struct Table;

  std::shared_ptr<Table> table_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_LIVE_MACHINE_JOURNAL_H_
