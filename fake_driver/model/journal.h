// How the fake tells the launcher what happened: a line for each event, appended to one file.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_JOURNAL_H_
#define CUSEAM_FAKE_DRIVER_MODEL_JOURNAL_H_

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cuseam::model {

enum class EventKind : char {
  kLoaded = 'L',
  kLookupFailed = 'F',  // The subject is the name that was asked for.
  kInitFailed = 'I',    // The name of the error.
  kNotModelled = 'N',   // The entry point or feature.
  kMisuse = 'M',
  kKernelMissing = 'K',  // The kernel.
  kKernelSkipped = 'S',
};

struct JournalEvent {
  EventKind kind;
  std::string subject;
};

// With no path, or one that cannot be opened, events go nowhere.
class Journal {
 public:
  explicit Journal(std::string path = "") : path_(std::move(path)) {}

  void Append(EventKind kind, std::string_view subject) const;

 private:
  std::string path_;
};

std::vector<JournalEvent> ParseJournal(std::string_view text);

// How many launches of each.
std::map<std::string, std::size_t> SkippedKernels(const std::vector<JournalEvent>& events);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_JOURNAL_H_
