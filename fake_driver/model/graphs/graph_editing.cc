// Building a graph by hand, and drawing it.

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <span>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/streams/transfer.h"

namespace cuseam::model {
namespace {

GraphNode& NodeOf(Call& call, const Graph& graph, CUgraphNode handle) {
  GraphNode& node = *FindNode(call, handle);
  Require(node.graph == &graph, "a node belongs to another graph");
  return node;
}

void AddDependency(GraphNode& node, GraphNode& earlier) {
  Require(&node != &earlier, "a node cannot depend on itself");
  Require(std::ranges::count(node.dependencies, &earlier) == 0, "the dependency exists already");
  node.dependencies.push_back(&earlier);
}

void AddByHand(Call& call, CUgraphNode* handle, CUgraph graph, const CUgraphNode* dependencies,
               size_t count, ContextPtr context, Operation operation) {
  GraphNode node{.graph = FindGraph(call, graph).get(),
                 .context = std::move(context),
                 .work = NewWork(std::move(operation), call.name())};
  RequireOutput(handle);
  Require(count == 0 || dependencies != nullptr, "the array of dependencies is null");
  for (CUgraphNode earlier : std::span(dependencies, count)) {
    AddDependency(node, NodeOf(call, *node.graph, earlier));
  }
  *handle = AddNode(call.process(), std::move(node)).handle;
}

EventPtr FindEventForNode(Call& call, CUevent handle) {
  Require(handle != nullptr, "the event is null");
  return FindEvent(call, handle);
}

}  // namespace

GraphNode& AddNode(Process& process, GraphNode node) {
  node.frees = FreesUpTo(node.dependencies);
  node.index = node.graph->nodes.size();
  const auto added = std::make_shared<GraphNode>(std::move(node));
  added->graph->nodes.push_back(added);
  process.graphs.nodes.Add(added);
  return *added;
}

void GraphAddEmptyNode(Call& call, CUgraphNode* node, CUgraph graph,
                       const CUgraphNode* dependencies, size_t count) {
  AddByHand(call, node, graph, dependencies, count, nullptr, op::Marker{});
}

void GraphAddEventRecordNode(Call& call, CUgraphNode* node, CUgraph graph,
                             const CUgraphNode* dependencies, size_t count, CUevent event) {
  const EventPtr found = FindEventForNode(call, event);
  AddByHand(call, node, graph, dependencies, count, found->context, op::RecordEvent{found});
}

void GraphAddEventWaitNode(Call& call, CUgraphNode* node, CUgraph graph,
                           const CUgraphNode* dependencies, size_t count, CUevent event) {
  const EventPtr found = FindEventForNode(call, event);
  AddByHand(call, node, graph, dependencies, count, found->context, op::AwaitEvent{found});
}

// Unlike a capture, it checks the range at once. It needs no context, not even a current one.
void GraphAddMemsetNode(Call& call, CUgraphNode* node, CUgraph graph,
                        const CUgraphNode* dependencies, size_t count,
                        const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext context) {
  Require(parameters != nullptr, "the parameters are null");
  const auto& [address, pitch, value, element_size, width, height] = *parameters;
  Require(element_size == 1 || element_size == 2 || element_size == 4,
          "the size of an element is not 1, 2 or 4");
  const Shape shape{CheckedSize(width, element_size), height};
  Require(!shape.empty(), "the width or the height is 0");
  // An H200 ORs the spare bits into the neighbouring elements, which makes no difference to -1.
  if (element_size < 4 && value >> 8 * element_size != 0 && value != UINT32_MAX)
    call.NotModelled("a value that is wider than its element");
  op::Fill fill = DescribeFill(address, pitch, shape, value, element_size);
  ClaimRange(call.process(), fill);
  AddByHand(call, node, graph, dependencies, count,
            context != nullptr ? FindContext(call, context) : nullptr, fill);
}

// A cycle is found only when the graph is instantiated.
void GraphAddDependencies(Call& call, CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                          size_t count) {
  const std::shared_ptr<Graph> found = FindGraph(call, graph);
  Require(count == 0 || (from != nullptr && to != nullptr), "an array of nodes is null");
  for (size_t i = 0; i < count; ++i)
    AddDependency(NodeOf(call, *found, to[i]), NodeOf(call, *found, from[i]));
}

void GraphAddDependenciesV2(Call& call, CUgraph graph, const CUgraphNode* from,
                            const CUgraphNode* to, const CUgraphEdgeData* edges, size_t count) {
  for (const CUgraphEdgeData& edge : std::span(edges, edges != nullptr ? count : 0)) {
    if (edge.from_port != 0 || edge.to_port != 0 || edge.type != 0) call.NotModelled("edge data");
  }
  GraphAddDependencies(call, graph, from, to, count);
}

// The flags ask for more detail in the labels, whose form no document fixes.
void GraphDebugDotPrint(Call& call, CUgraph graph, const char* path, unsigned /*flags*/) {
  const std::shared_ptr<Graph> found = FindGraph(call, graph);
  Require(path != nullptr, "the path is null");
  std::ofstream file(path);
  file << "digraph dot {\n";
  for (const std::shared_ptr<GraphNode>& node : found->nodes) {
    file << '"' << node->handle << "\" [label=" << std::quoted(node->work->name) << "];\n";
    for (const GraphNode* earlier : node->dependencies) {
      file << '"' << earlier->handle << "\" -> \"" << node->handle << "\";\n";
    }
  }
  Require(!(file << "}\n").flush().fail(), CUDA_ERROR_OPERATING_SYSTEM,
          "the file cannot be written");
}

}  // namespace cuseam::model
