// Making and destroying graphs, nodes and edges.

#include <algorithm>
#include <ranges>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

GraphNode& NodeOf(Call& call, const Graph& graph, CUgraphNode handle) {
  GraphNode& node = *FindNode(call, handle);
  Require(node.graph == &graph, "a node belongs to another graph");
  return node;
}

// It searches the shorter list, so that a node can have any number of edges.
bool AreConnected(const GraphNode& from, const GraphNode& to) {
  return from.dependents.size() < to.dependencies.size()
             ? std::ranges::count(from.dependents, &to, &Edge::node) > 0
             : std::ranges::count(to.dependencies, &from, &Edge::node) > 0;
}

void Connect(GraphNode& from, GraphNode& to, const CUgraphEdgeData& data) {
  from.dependents.push_back({&to, data});
  to.dependencies.push_back({&from, data});
}

// Whether that was the last.
bool RemoveEdge(std::vector<Edge>& edges, const GraphNode& node) {
  *std::ranges::find(edges, &node, &Edge::node) = edges.back();
  edges.pop_back();
  return edges.empty();
}

void Disconnect(GraphNode& from, GraphNode& to) {
  if (RemoveEdge(from.dependents, to)) from.leaf_since = ++from.graph->changes;
  if (RemoveEdge(to.dependencies, from)) to.root_since = ++to.graph->changes;
}

void RequireShrinkable(const Graph& graph) {
  Require(graph.capture == nullptr, CUDA_ERROR_ILLEGAL_STATE, "the graph is being captured");
  Require(!graph.has_memory_nodes, CUDA_ERROR_NOT_SUPPORTED,
          "nothing can be removed from a graph that allocates or frees memory");
}

void RequireEdgeArrays(const CUgraphNode* from, const CUgraphNode* to, size_t count) {
  Require(count == 0 || (from != nullptr && to != nullptr), "an array of nodes is null");
}

}  // namespace

GraphPtr NewGraph(Process& process) {
  const auto graph = std::make_shared<Graph>();
  graph->id = ++process.graphs.ids_given;
  process.graphs.by_handle.Add(graph);
  return graph;
}

GraphPtr FindGraph(Call& call, CUgraph handle) {
  return call.Find(call.process().graphs.by_handle, handle, CUDA_ERROR_INVALID_VALUE);
}

std::shared_ptr<GraphNode> FindNode(Call& call, CUgraphNode handle) {
  return call.Find(call.process().graphs.nodes, handle, CUDA_ERROR_INVALID_VALUE);
}

std::vector<Edge> FindEdges(Call& call, const Graph& graph, const CUgraphNode* nodes,
                            const CUgraphEdgeData* data, std::size_t count) {
  Require(count == 0 || nodes != nullptr, "the array of dependencies is null");
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < count; ++i) {
    GraphNode& node = NodeOf(call, graph, nodes[i]);
    if (node.index < i && edges[node.index].node == &node) {
      // The driver finds out after it has made the earlier edges, and then removes them.
      for (const Edge& edge : edges) edge.node->leaf_since = ++edge.node->graph->changes;
      Fail(CUDA_ERROR_INVALID_VALUE, "a dependency is named twice");
    }
    node.index = i;
    edges.push_back({&node, data != nullptr ? data[i] : CUgraphEdgeData{}});
  }
  return edges;
}

void RequireValidEdge(CUgraphNodeType from, CUgraphNodeType to, const CUgraphEdgeData& data) {
  Require(std::ranges::count(data.reserved, 0) == std::ssize(data.reserved),
          "a reserved byte of an edge's data is not 0");
  Require(data.type <= Edge::kProgrammaticType, "the type of an edge is unknown");
  Require(data.to_port == 0, "no node has a port for an edge to end at");
  Require(data.from_port <= (from == CU_GRAPH_NODE_TYPE_KERNEL ? Edge::kLaunchOrderPort : 0),
          "an edge starts at a port that its node does not have");
  const bool is_programmatic = data.type == Edge::kProgrammaticType;
  Require(
      !is_programmatic || (from == CU_GRAPH_NODE_TYPE_KERNEL && to == CU_GRAPH_NODE_TYPE_KERNEL),
      "a programmatic edge can only join two kernels");
  Require(is_programmatic || data.from_port != Edge::kProgrammaticPort,
          "only a programmatic edge can start at the programmatic port");
  Require(!is_programmatic || data.from_port != 0,
          "a programmatic edge cannot start at the default port");
}

GraphNode& AddNode(Process& process, Graph& graph, NodeContent content,
                   std::span<const Edge> dependencies) {
  const auto node = std::make_shared<GraphNode>();
  node->graph = &graph;
  node->id = graph.node_ids_given++;
  node->root_since = node->leaf_since = ++graph.changes;
  node->frees = FreesBefore(dependencies);
  node->place = graph.nodes.insert(graph.nodes.end(), node);
  for (const Edge& edge : dependencies) Connect(*edge.node, *node, edge.data);
  SetContent(process, *node, std::move(content));
  process.graphs.nodes.Add(node);
  return *node;
}

void SetContent(Process& process, GraphNode& node, NodeContent content) {
  for (const GraphPtr& child : node.content.children) DestroyGraph(process, child);
  node.content = std::move(content);
  for (const GraphPtr& child : node.content.children) {
    child->parent = node.graph;
    node.graph->has_had_children = true;
    for (Graph* holder = node.graph; holder != nullptr; holder = holder->parent) {
      holder->has_memory_nodes |= child->has_memory_nodes;
      holder->has_conditions |= child->has_conditions;
    }
  }
}

GraphPtr CloneGraph(Process& process, const Graph& original) {
  const GraphPtr clone = NewGraph(process);
  clone->user_objects = original.user_objects;
  RetainUserObjects(clone->user_objects);
  std::vector<GraphNode*> copies;
  for (const std::shared_ptr<GraphNode>& node : original.nodes) {
    NodeContent content = node->content;
    for (GraphPtr& child : content.children) {
      child = CloneGraph(process, *child);
      child->role = Graph::Role::kCopiedChild;
    }
    node->index = copies.size();
    copies.push_back(&AddNode(process, *clone, std::move(content), {}));
    copies.back()->leaf_since = node->leaf_since;
    clone->copies[node->handle] = copies.back()->handle;
  }
  for (const std::shared_ptr<GraphNode>& node : original.nodes) {
    for (const Edge& edge : node->dependencies)
      Connect(*copies[edge.node->index], *copies[node->index], edge.data);
  }
  clone->changes = std::max(clone->changes, original.changes);
  return clone;
}

void DestroyGraph(Process& process, const GraphPtr& graph) {
  for (const std::shared_ptr<Capture>& capture : std::vector(process.graphs.captures)) {
    if (capture->graph == graph) EndCapture(process, *capture);
  }
  ReleaseUserObjects(process, graph->user_objects, nullptr);
  for (const std::shared_ptr<GraphNode>& node : graph->nodes) {
    for (const GraphPtr& child : node->content.children) DestroyGraph(process, child);
    process.graphs.nodes.Remove(node->handle);
  }
  process.graphs.by_handle.Remove(graph->handle);
  ReleaseGraphMemory(process, *graph->memory, nullptr);
}

void NumberNodes(const Graph& graph) {
  std::size_t index = 0;
  for (const std::shared_ptr<GraphNode>& node : graph.nodes) node->index = index++;
}

std::vector<const GraphNode*> RootsOf(const Graph& graph) {
  std::vector<const GraphNode*> roots;
  for (const std::shared_ptr<GraphNode>& node : graph.nodes) {
    if (node->dependencies.empty()) roots.push_back(node.get());
  }
  std::ranges::sort(roots, std::greater(), &GraphNode::root_since);
  return roots;
}

void GraphCreate(Call& call, CUgraph* graph, unsigned flags) {
  Process& process = call.process();
  RequireOutput(graph);
  RequireNoFlags(flags);
  *graph = call.Hand(NewGraph(process)->handle);
}

void GraphDestroy(Call& call, CUgraph graph) {
  const GraphPtr found = FindGraph(call, graph);
  Require(found->parent == nullptr, "the graph belongs to a node of another graph");
  Require(found->capture == nullptr, CUDA_ERROR_ILLEGAL_STATE, "the graph is still being captured");
  DestroyGraph(call.process(), found);
}

void GraphClone(Call& call, CUgraph* clone, CUgraph original) {
  const GraphPtr found = FindGraph(call, original);
  RequireOutput(clone);
  Require(!found->has_memory_nodes, CUDA_ERROR_NOT_SUPPORTED,
          "a graph that allocates or frees memory cannot be cloned");
  Require(!found->has_conditions && found->role != Graph::Role::kBody, CUDA_ERROR_NOT_SUPPORTED,
          "a graph with conditions, or the body of a conditional, cannot be cloned");
  *clone = call.Hand(CloneGraph(call.process(), *found)->handle);
}

void GraphNodeFindInClone(Call& call, CUgraphNode* node, CUgraphNode original, CUgraph clone) {
  const GraphPtr found = FindGraph(call, clone);
  RequireOutput(node);
  const auto copy = found->copies.find(FindNode(call, original)->handle);
  Require(copy != found->copies.end(), "the graph was not cloned from one that had the node");
  Require(call.process().graphs.nodes.Find(copy->second) != nullptr,
          "the node's copy has been destroyed");
  *node = copy->second;
}

void GraphDestroyNode(Call& call, CUgraphNode node) {
  Process& process = call.process();
  const std::shared_ptr<GraphNode> found = FindNode(call, node);
  RequireShrinkable(*found->graph);
  while (!found->dependencies.empty()) Disconnect(*found->dependencies.front().node, *found);
  while (!found->dependents.empty()) Disconnect(*found, *found->dependents.front().node);
  if (const auto* conditional = std::get_if<op::Conditional>(&found->content.work->operation))
    conditional->condition->has_node = false;
  SetContent(process, *found, {});
  found->graph->nodes.erase(found->place);
  process.graphs.nodes.Remove(node);
}

void GraphAddDependencies(Call& call, CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                          size_t count) {
  GraphAddDependenciesV2(call, graph, from, to, nullptr, count);
}

// A cycle is found only when the graph is instantiated.
void GraphAddDependenciesV2(Call& call, CUgraph graph, const CUgraphNode* from,
                            const CUgraphNode* to, const CUgraphEdgeData* edges, size_t count) {
  const GraphPtr found = FindGraph(call, graph);
  RequireEdgeArrays(from, to, count);
  for (size_t i = 0; i < count; ++i) {
    GraphNode& earlier = NodeOf(call, *found, from[i]);
    GraphNode& later = NodeOf(call, *found, to[i]);
    const CUgraphEdgeData data = edges != nullptr ? edges[i] : CUgraphEdgeData{};
    Require(&earlier != &later, "a node cannot depend on itself");
    Require(!AreConnected(earlier, later), "the dependency exists already");
    RequireValidEdge(earlier.type(), later.type(), data);
    Connect(earlier, later, data);
  }
}

// Those before one that is refused stay removed.
void GraphRemoveDependencies(Call& call, CUgraph graph, const CUgraphNode* from,
                             const CUgraphNode* to, size_t count) {
  const GraphPtr found = FindGraph(call, graph);
  RequireEdgeArrays(from, to, count);
  RequireShrinkable(*found);
  for (size_t i = 0; i < count; ++i) {
    GraphNode& earlier = NodeOf(call, *found, from[i]);
    GraphNode& later = NodeOf(call, *found, to[i]);
    Require(AreConnected(earlier, later), "the dependency does not exist");
    Disconnect(earlier, later);
  }
}

// The documentation says that the data must match. The driver does not look.
void GraphRemoveDependenciesV2(Call& call, CUgraph graph, const CUgraphNode* from,
                               const CUgraphNode* to, const CUgraphEdgeData* /*edges*/,
                               size_t count) {
  GraphRemoveDependencies(call, graph, from, to, count);
}

}  // namespace cuseam::model
