#include "cuseam/fake_driver/live_machine/live_machine.h"

#include <algorithm>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/live_machine/accounts.h"
#include "cuseam/fake_driver/live_machine/ledger.h"

namespace cuseam::model {

LiveMachine LiveMachine::Create(MachineDescription description) {
  constexpr std::size_t kThroughTheModelsFrames = 32;  // They are in the program's own file.
  LiveMachine live_machine{std::move(description), CreateSharedFile()};
  live_machine.journal = JournalOf(live_machine.file);
  live_machine.stack_depth = kThroughTheModelsFrames;
  return live_machine;
}

Result<SharedFile> CreateSharedFile() {
  Result<SharedFile> file = SharedFile::Create();
  try {
    if (file) Accounts::Format(*file);
  } catch (const Failure& failure) {
    return tl::unexpected(Error{.code = failure.code, .message = failure.reason});
  }
  return file;
}

Journal JournalOf(const Result<SharedFile>& file) {
  try {
    return file ? Journal(*file) : Journal();
  } catch (const Failure&) {
    return {};
  }
}

bool LiveMachine::HasLost(int gpu) const {
  return std::ranges::any_of(description.lost_gpus, [&](const LostGpu& lost) {
    return lost.gpu == gpu && file && ReadCallsOnGpu(*file, gpu) >= lost.call;
  });
}

}  // namespace cuseam::model
