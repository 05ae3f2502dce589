// Graphs, their nodes and their edges.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_H_
#define CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_H_

#include <array>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "cuseam/fake_driver/model/graphs/captured_frees.h"
#include "cuseam/fake_driver/model/graphs/edge.h"
#include "cuseam/fake_driver/model/graphs/graph_memory.h"
#include "cuseam/fake_driver/model/streams/event.h"
#include "cuseam/fake_driver/model/streams/stream.h"

namespace cuseam::model {

struct Graph;
using GraphPtr = std::shared_ptr<Graph>;

// What a node does.
struct NodeContent {
  WorkPtr work;
  ContextPtr context;              // With none, it runs in that of the stream that launches it.
  std::vector<GraphPtr> children;  // A child graph, or the bodies of a conditional.
};

struct GraphNode {
  // What the getters point their caller to.
  struct Reported {
    std::vector<std::byte> arguments;
    std::vector<void*> pointers;
    std::size_t size = 0;
    std::array<void*, 5> extra{};
    std::vector<CUstreamBatchMemOpParams> words;
    std::vector<CUgraph> bodies;
  };

  CUgraphNode handle = nullptr;
  Graph* graph = nullptr;
  unsigned id = 0;  // Within its graph.
  NodeContent content;

  // In the driver's order, which is that of adding, but that a removal moves the last into the gap.
  std::vector<Edge> dependencies;
  std::vector<Edge> dependents;

  // The driver lists the nodes without dependencies, and those without dependents, latest first.
  std::uint64_t root_since = 0;
  std::uint64_t leaf_since = 0;

  CapturedFrees::Seen frees;      // Those up to and with this node.
  mutable std::size_t index = 0;  // See NumberNodes.
  std::list<std::shared_ptr<GraphNode>>::iterator place;
  std::unique_ptr<Reported> reported;

  CUgraphNodeType type() const { return content.work->type(); }
};

struct UserObject {
  CUuserObject handle = nullptr;
  CUhostFn destroy = nullptr;
  void* data = nullptr;
  std::uint64_t references = 0;  // The caller's, and those of graphs and executables.
  TaskPtr last_use;
};

// How many references a graph or an executable has to each.
using UserObjects = std::map<std::shared_ptr<UserObject>, std::uint64_t>;

// What a conditional node tests, and a kernel sets.
struct Condition {
  cuuint64_t handle = 0;
  CUgraph graph = nullptr;  // That it was made for.
  ContextPtr context;
  std::optional<unsigned> value_at_launch;
  unsigned value = 0;
  bool has_node = false;
};

struct Graph {
  enum class Role { kRoot, kCopiedChild, kMovedChild, kBody };

  CUgraph handle = nullptr;
  unsigned id = 0;
  Role role = Role::kRoot;
  Graph* parent = nullptr;
  std::list<std::shared_ptr<GraphNode>> nodes;
  unsigned node_ids_given = 0;
  std::uint64_t changes = 0;                            // The clock of root_since and leaf_since.
  std::unordered_map<CUgraphNode, CUgraphNode> copies;  // Of a clone, by their originals.
  const Capture* capture = nullptr;
  UserObjects user_objects;
  std::shared_ptr<GraphMemory> memory = std::make_shared<GraphMemory>();
  std::vector<std::shared_ptr<Condition>> conditions;

  bool has_had_children = false;

  // These count the graphs within it too.
  bool has_memory_nodes = false;
  bool has_conditions = false;

  CUgraphExec last_executable = nullptr;

  const Graph& root() const { return parent != nullptr ? parent->root() : *this; }
};

GraphPtr NewGraph(Process& process);
GraphPtr FindGraph(Call& call, CUgraph handle);
std::shared_ptr<GraphNode> FindNode(Call& call, CUgraphNode handle);

// Edges from nodes of `graph`, each of which is named once. `data` may be null.
std::vector<Edge> FindEdges(Call& call, const Graph& graph, const CUgraphNode* nodes,
                            const CUgraphEdgeData* data, std::size_t count);

// Fails unless an edge between nodes of those types can have the data.
void RequireValidEdge(CUgraphNodeType from, CUgraphNodeType to, const CUgraphEdgeData& data);

// Neither can fail, so every check comes first.
GraphNode& AddNode(Process& process, Graph& graph, NodeContent content,
                   std::span<const Edge> dependencies);
void SetContent(Process& process, GraphNode& node, NodeContent content);

// The graph must have no memory nodes and no conditions.
GraphPtr CloneGraph(Process& process, const Graph& original);

// Its executables keep working.
void DestroyGraph(Process& process, const GraphPtr& graph);

// Makes each node's `index` its place in the graph, until that changes.
void NumberNodes(const Graph& graph);

std::vector<const GraphNode*> RootsOf(const Graph& graph);

void RetainUserObjects(const UserObjects& objects);

// An object's destructor runs once it has no references, and `last_use` is done.
void ReleaseUserObjects(Process& process, const UserObjects& objects, const TaskPtr& last_use);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_H_
