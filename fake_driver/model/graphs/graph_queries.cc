// Questions about a graph's shape, and drawing it.

#include <algorithm>
#include <fstream>
#include <iomanip>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

// Nodes, each with the data of the edge that leads to it.
struct Listing {
  void Add(const GraphNode& node, const CUgraphEdgeData& edge = {}) {
    nodes.push_back(node.handle);
    data.push_back(edge);
  }

  // With no array, gives the count. With one, fills it, pads it with nulls and gives how many fit.
  void HandOut(CUgraphNode* to_nodes, CUgraphEdgeData* to_data, size_t* count) const {
    Require(count != nullptr, "the pointer to the count is null");
    Require(to_data == nullptr || to_nodes != nullptr,
            "the edge data cannot be had without the nodes");
    if (to_nodes == nullptr) {
      *count = nodes.size();
      return;
    }
    Require(*count > 0, "an array is given, and its count is 0");
    const std::size_t given = std::min(*count, nodes.size());
    Require(to_data != nullptr || std::all_of(data.begin(), data.begin() + given, IsPlain),
            CUDA_ERROR_LOSSY_QUERY, kEdgeDataIsLost);
    std::fill(std::copy_n(nodes.begin(), given, to_nodes), to_nodes + *count, nullptr);
    if (to_data != nullptr)
      std::fill(std::copy_n(data.begin(), given, to_data), to_data + *count, CUgraphEdgeData{});
    *count = given;
  }

  std::vector<CUgraphNode> nodes;
  std::vector<CUgraphEdgeData> data;
};

Listing ListingOf(const std::vector<Edge>& edges) {
  Listing listing;
  for (const Edge& edge : edges) listing.Add(*edge.node, edge.data);
  return listing;
}

std::string DotName(const GraphNode& node) {
  return "\"graph_" + std::to_string(node.graph->id) + "_node_" + std::to_string(node.id) + '"';
}

void Draw(std::ostream& file, const Graph& graph) {
  file << "subgraph cluster_" << graph.id << " {\nlabel=\"graph_" << graph.id << "\"\n";
  for (const std::shared_ptr<GraphNode>& node : graph.nodes) {
    file << DotName(*node) << " [label=" << std::quoted(node->content.work->name) << "];\n";
    for (const Edge& edge : node->dependencies)
      file << DotName(*edge.node) << " -> " << DotName(*node) << ";\n";
  }
  file << "}\n";
  for (const std::shared_ptr<GraphNode>& node : graph.nodes) {
    for (const GraphPtr& child : node->content.children) Draw(file, *child);
  }
}

}  // namespace

void GraphGetNodes(Call& call, CUgraph graph, CUgraphNode* nodes, size_t* count) {
  Listing listing;
  for (const std::shared_ptr<GraphNode>& node : FindGraph(call, graph)->nodes) listing.Add(*node);
  listing.HandOut(nodes, nullptr, count);
}

void GraphGetRootNodes(Call& call, CUgraph graph, CUgraphNode* nodes, size_t* count) {
  Listing listing;
  for (const GraphNode* node : RootsOf(*FindGraph(call, graph))) listing.Add(*node);
  listing.HandOut(nodes, nullptr, count);
}

void GraphGetEdges(Call& call, CUgraph graph, CUgraphNode* from, CUgraphNode* to, size_t* count) {
  GraphGetEdgesV2(call, graph, from, to, nullptr, count);
}

void GraphGetEdgesV2(Call& call, CUgraph graph, CUgraphNode* from, CUgraphNode* to,
                     CUgraphEdgeData* edges, size_t* count) {
  Listing sources;
  Listing targets;
  for (const std::shared_ptr<GraphNode>& node : FindGraph(call, graph)->nodes) {
    for (const Edge& edge : node->dependents) {
      sources.Add(*node, edge.data);
      targets.Add(*edge.node);
    }
  }
  Require(count != nullptr, "the pointer to the count is null");
  Require((from == nullptr) == (to == nullptr), "only one of the two arrays is null");
  size_t room = *count;
  sources.HandOut(from, edges, &room);
  targets.HandOut(to, nullptr, count);
}

void GraphNodeGetDependencies(Call& call, CUgraphNode node, CUgraphNode* nodes, size_t* count) {
  GraphNodeGetDependenciesV2(call, node, nodes, nullptr, count);
}

void GraphNodeGetDependenciesV2(Call& call, CUgraphNode node, CUgraphNode* nodes,
                                CUgraphEdgeData* edges, size_t* count) {
  ListingOf(FindNode(call, node)->dependencies).HandOut(nodes, edges, count);
}

void GraphNodeGetDependentNodes(Call& call, CUgraphNode node, CUgraphNode* nodes, size_t* count) {
  GraphNodeGetDependentNodesV2(call, node, nodes, nullptr, count);
}

void GraphNodeGetDependentNodesV2(Call& call, CUgraphNode node, CUgraphNode* nodes,
                                  CUgraphEdgeData* edges, size_t* count) {
  ListingOf(FindNode(call, node)->dependents).HandOut(nodes, edges, count);
}

void GraphNodeGetType(Call& call, CUgraphNode node, CUgraphNodeType* type) {
  RequireOutput(type);
  *type = FindNode(call, node)->type();
}

void GraphNodeGetContainingGraph(Call& call, CUgraphNode node, CUgraph* graph) {
  RequireOutput(graph);
  *graph = FindNode(call, node)->graph->handle;
}

void GraphGetId(Call& call, CUgraph graph, unsigned* id) {
  RequireOutput(id);
  *id = FindGraph(call, graph)->id;
}

void GraphNodeGetLocalId(Call& call, CUgraphNode node, unsigned* id) {
  RequireOutput(id);
  *id = FindNode(call, node)->id;
}

void GraphNodeGetToolsId(Call& call, CUgraphNode node, unsigned long long* id) {
  RequireOutput(id);
  const GraphNode& found = *FindNode(call, node);
  *id = std::uint64_t{found.graph->id} << 32 | found.id;
}

// The flags ask for more detail in the labels, whose form no document fixes.
void GraphDebugDotPrint(Call& call, CUgraph graph, const char* path, unsigned /*flags*/) {
  const GraphPtr found = FindGraph(call, graph);
  Require(path != nullptr, "the path is null");
  std::ofstream file(path);
  Draw(file << "digraph dot {\n", *found);
  Require(!(file << "}\n").flush().fail(), CUDA_ERROR_OPERATING_SYSTEM,
          "the file cannot be written");
}

}  // namespace cuseam::model
