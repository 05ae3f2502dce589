#include "cuseam/fake_driver/model/journal.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "cuseam/driver/descriptor.h"

namespace cuseam::model {

void Journal::Append(EventKind kind, std::string_view subject) const {
  constexpr off_t kLargestJournal = 16 << 20;
  if (path_.empty()) return;
  // Opened each time, because programs close descriptors that they do not know.
  const internal::Descriptor file(open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!file || lseek(file.get(), 0, SEEK_END) > kLargestJournal) return;
  std::string line = static_cast<char>(kind) + std::string(subject);
  std::ranges::replace(line, '\n', ' ');
  line += '\n';
  [[maybe_unused]] const ssize_t written = write(file.get(), line.data(), line.size());
}

Journal Journal::InMemory() {
  const auto file =
      std::make_shared<internal::Descriptor>(memfd_create("cuseam-journal", MFD_CLOEXEC));
  Journal journal(*file ? file->SharedPath() : "");
  journal.file_ = file;
  return journal;
}

std::vector<JournalEvent> Journal::Read() const {
  std::ostringstream content;
  content << std::ifstream(path_).rdbuf();
  std::string_view text = content.view();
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

}  // namespace cuseam::model
