#include "cuseam/fake_driver/model/node.h"

#include "cuseam/fake_driver/model/ledger.h"

namespace cuseam::model {

Result<NodeFile> CreateNodeFile() {
  Result<NodeFile> file = NodeFile::Create();
  if (file) Ledger::Format(*file);
  return file;
}

}  // namespace cuseam::model
