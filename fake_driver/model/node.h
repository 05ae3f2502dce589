#ifndef CUSEAM_FAKE_DRIVER_MODEL_NODE_H_
#define CUSEAM_FAKE_DRIVER_MODEL_NODE_H_

#include "cuseam/fake_driver/model/journal.h"
#include "cuseam/fake_driver/model/node_file.h"
#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam::model {

// A machine that is running: its description, and what its processes share.
struct Node {
  MachineDescription machine;
  Result<NodeFile> file;  // If the host refused it, cuInit fails and says why.
  Journal journal;
  std::string trace_path;    // Empty for no trace.
  bool ranks_forks = false;  // Whether children with no rank are numbered as they were forked.
  bool explains = false;     // Whether each refusal is told with its reason.

  bool HasLost(int gpu) const;
};

// The file of a new machine, with empty accounts.
Result<NodeFile> CreateNodeFile();

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_NODE_H_
