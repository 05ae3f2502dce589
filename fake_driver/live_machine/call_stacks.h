// Who called the driver. A stack goes into the journal as places in files, because its addresses
// mean nothing once the process has gone.

#ifndef CUSEAM_FAKE_DRIVER_LIVE_MACHINE_CALL_STACKS_H_
#define CUSEAM_FAKE_DRIVER_LIVE_MACHINE_CALL_STACKS_H_

#include <compare>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "cuseam/fake_driver/live_machine/journal.h"

namespace cuseam::model {

struct Frame {
  std::uint64_t address = 0;  // Within a call instruction, as the file was linked.
  std::uint64_t inode = 0;    // In a sandbox, the path may name another file than it does outside.
  std::string path;

  auto operator<=>(const Frame&) const = default;
};

// Enough frames to reach the caller of a wrapper from the toolkit's headers.
inline constexpr std::size_t kThroughTheToolkitsWrappers = 4;

// Of the subject of a kStack note. The innermost comes first.
std::vector<Frame> ParseStack(const std::string& subject);

// Thread-safe. Frames in the fake's shared libraries are left out.
class CallStacks {
 public:
  explicit CallStacks(Journal journal) : journal_(std::move(journal)) {}

  // Journals the innermost `depth` frames of this thread, unless it has before.
  NoteId Capture(std::size_t depth);

 private:
  // Null for an address in the fake's libraries, or in no file.
  const Frame* Locate(std::uintptr_t address);

  const Journal journal_;
  std::mutex mutex_;
  std::unordered_map<std::uintptr_t, std::optional<Frame>> frames_;
  std::map<std::string, Frame> files_;  // By the loader's name.
  std::map<std::vector<const Frame*>, NoteId> stacks_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_LIVE_MACHINE_CALL_STACKS_H_
