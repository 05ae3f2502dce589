#ifndef CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_AREA_H_
#define CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_AREA_H_

#include <memory>
#include <unordered_map>
#include <vector>

#include "cuseam/fake_driver/model/graphs/capture.h"
#include "cuseam/fake_driver/model/graphs/executable.h"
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

  // A condition lasts for as long as a graph, an executable or a launch has it.
  void AddCondition(const std::shared_ptr<Condition>& condition);
  std::shared_ptr<Condition> FindCondition(cuuint64_t handle) const;  // Or null.

  unsigned ids_given = 0;  // To graphs and executables.
  std::unordered_map<cuuint64_t, std::weak_ptr<Condition>> conditions;
  HandleTable<CUgraph, Graph> by_handle;
  HandleTable<CUgraphNode, GraphNode> nodes;
  HandleTable<CUgraphExec, GraphExecutable> executables;
  HandleTable<CUuserObject, UserObject> user_objects;
  std::vector<std::shared_ptr<Capture>> captures;
  Lane destructors{1};  // Of user objects.
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_AREA_H_
