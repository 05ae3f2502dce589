#ifndef CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_AREA_H_
#define CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_AREA_H_

#include <memory>
#include <vector>

#include "cuseam/fake_driver/model/graphs/graph.h"
#include "cuseam/fake_driver/model/handle_table.h"

namespace cuseam::model {

// A process's graphs, and the captures that are making more.
struct GraphArea {
  explicit GraphArea(Ledger& ledger)
      : by_handle(ledger, "graph"),
        nodes(ledger, "node"),
        executables(ledger, "executable graph"),
        user_objects(ledger, "user object") {}

  // Abandons the captures that began in a context. Graphs belong to none, and stay.
  void TearDown(Process& process, const Context& context);

  HandleTable<CUgraph, Graph> by_handle;
  HandleTable<CUgraphNode, GraphNode> nodes;
  HandleTable<CUgraphExec, GraphExecutable> executables;
  HandleTable<CUuserObject, UserObject> user_objects;
  std::vector<std::shared_ptr<Capture>> captures;
  Lane destructors{1};  // Of user objects.
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_AREA_H_
