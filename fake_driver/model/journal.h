// How the fake tells the launcher what happened: a line for each event, appended to one file.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_JOURNAL_H_
#define CUSEAM_FAKE_DRIVER_MODEL_JOURNAL_H_

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cuseam/driver/descriptor.h"

namespace cuseam::model {

enum class EventKind : char {
  kLoaded = 'L',
  kLookupFailed = 'F',  // The subject is the name that was asked for.
  kInitFailed = 'I',    // The name of the error.
  kNotModelled = 'N',   // The entry point or feature.
  kMisuse = 'M',        // Of a kind that may crash a real driver.
  kEarlyRelease = 'R',
  kRefused = 'X',  // The call, its error and the reason. Only if the run explains.
  kHang = 'H',
  kCrash = 'C',
  kKernelMissing = 'K',  // The kernel.
  kKernelSkipped = 'S',
};

struct JournalEvent {
  EventKind kind;
  std::string subject;

  bool operator==(const JournalEvent&) const = default;
};

// With no path, or one that cannot be opened, events go nowhere.
class Journal {
 public:
  explicit Journal(std::string path = "") : path_(std::move(path)) {}

  // A new one with no name on disk, which lasts as long as any copy of the result.
  static Journal InMemory();

  const std::string& path() const { return path_; }

  void Append(EventKind kind, std::string_view subject) const;
  std::vector<JournalEvent> Read() const;

 private:
  std::string path_;
  std::shared_ptr<const internal::Descriptor> file_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_JOURNAL_H_
