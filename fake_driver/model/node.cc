#include "cuseam/fake_driver/model/node.h"

#include <algorithm>

#include "cuseam/fake_driver/model/accounts.h"
#include "cuseam/fake_driver/model/ledger.h"

namespace cuseam::model {

Result<NodeFile> CreateNodeFile() {
  Result<NodeFile> file = NodeFile::Create();
  if (file) Accounts::Format(*file);
  return file;
}

bool Node::HasLost(int gpu) const {
  return std::ranges::any_of(machine.lost_gpus, [&](const LostGpu& lost) {
    return lost.gpu == gpu && file && ReadCallsOnGpu(*file, gpu) >= lost.call;
  });
}

}  // namespace cuseam::model
