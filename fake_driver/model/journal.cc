#include "cuseam/fake_driver/model/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "cuseam/fake_driver/model/descriptor.h"

namespace cuseam::model {

void Journal::Append(EventKind kind, std::string_view subject) const {
  constexpr off_t kLargestJournal = 16 << 20;
  if (path_.empty()) return;
  // Opened each time, because programs close descriptors that they do not know.
  const Descriptor file(open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!file || lseek(file.get(), 0, SEEK_END) > kLargestJournal) return;
  std::string line = static_cast<char>(kind) + std::string(subject);
  std::ranges::replace(line, '\n', ' ');
  line += '\n';
  [[maybe_unused]] const ssize_t written = write(file.get(), line.data(), line.size());
}

std::vector<JournalEvent> ParseJournal(std::string_view text) {
  std::vector<JournalEvent> events;
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    if (end > 0) {
      events.push_back(
          {static_cast<EventKind>(text.front()), std::string(text.substr(1, end - 1))});
    }
    text.remove_prefix(end + 1);
  }
  return events;
}

std::map<std::string, std::size_t> SkippedKernels(const std::vector<JournalEvent>& events) {
  std::map<std::string, std::size_t> launches;
  for (const JournalEvent& event : events) {
    if (event.kind == EventKind::kKernelSkipped) ++launches[event.subject];
  }
  return launches;
}

}  // namespace cuseam::model
