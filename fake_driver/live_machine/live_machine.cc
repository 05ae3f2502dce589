#include "cuseam/fake_driver/live_machine/live_machine.h"

#include <algorithm>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/live_machine/accounts.h"
#include "cuseam/fake_driver/live_machine/ledger.h"

namespace cuseam::model {

Node Node::Create(MachineDescription machine) {
  constexpr std::size_t kThroughTheModelsFrames = 24;  // They are in the program's own file.
  Node node{std::move(machine), CreateNodeFile()};
  node.journal = JournalOf(node.file);
  node.stack_depth = kThroughTheModelsFrames;
  return node;
}

Result<NodeFile> CreateNodeFile() {
  Result<NodeFile> file = NodeFile::Create();
  try {
    if (file) Accounts::Format(*file);
  } catch (const Failure& failure) {
    return tl::unexpected(Error{.code = failure.code, .message = failure.reason});
  }
  return file;
}

Journal JournalOf(const Result<NodeFile>& file) {
  try {
    return file ? Journal(*file) : Journal();
  } catch (const Failure&) {
    return {};
  }
}

bool Node::HasLost(int gpu) const {
  return std::ranges::any_of(machine.lost_gpus, [&](const LostGpu& lost) {
    return lost.gpu == gpu && file && ReadCallsOnGpu(*file, gpu) >= lost.call;
  });
}

}  // namespace cuseam::model
