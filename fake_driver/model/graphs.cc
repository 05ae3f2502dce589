#include <algorithm>
#include <span>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

using Nodes = std::vector<CUgraphNode>;

std::shared_ptr<Graph> FindGraph(Call& call, CUgraph handle) {
  Require(handle != nullptr);
  return call.Find(call.process().graphs, handle, CUDA_ERROR_INVALID_VALUE);
}

std::shared_ptr<GraphNode> FindNode(Call& call, CUgraphNode handle) {
  Require(handle != nullptr);
  return call.Find(call.process().graph_nodes, handle, CUDA_ERROR_INVALID_VALUE);
}

std::shared_ptr<GraphExecutable> FindExecutable(Call& call, CUgraphExec handle) {
  Require(handle != nullptr);
  return call.Find(call.process().executables, handle, CUDA_ERROR_INVALID_VALUE);
}

template <class Predicate>
Nodes Select(const Graph& graph, Predicate wanted) {
  Nodes nodes;
  for (const std::shared_ptr<GraphNode>& node : graph.nodes) {
    if (wanted(*node)) nodes.push_back(node->handle);
  }
  return nodes;
}

// With no array, gives the count. With one, fills it, pads it with nulls and gives how many fit.
void Report(const Nodes& found, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count) {
  Require(count != nullptr && (edges == nullptr || nodes != nullptr));
  if (nodes == nullptr) {
    *count = found.size();
    return;
  }
  std::fill_n(nodes, *count, nullptr);
  if (edges != nullptr) std::fill_n(edges, *count, CUgraphEdgeData{});
  *count = std::min(*count, found.size());
  std::copy_n(found.begin(), *count, nodes);
}

void ReleaseGraph(Process& process, Graph& graph, const TaskPtr& last_use) {
  graph.last_use = process.scheduler.Add(std::vector{graph.last_use, last_use});
  if (--graph.users > 0) return;
  for (const CUdeviceptr base : graph.temporaries) {
    if (process.allocations.FindBase(base) != nullptr) FreeToPool(process, base, 0, graph.last_use);
  }
}

TaskPtr LaunchNode(Process& process, const Stream& stream, const GraphNode& node,
                   std::vector<TaskPtr> after) {
  if (node.work.type == CU_GRAPH_NODE_TYPE_WAIT_EVENT)
    after.push_back(TaskOf(process, *node.event));
  TaskPtr task = Schedule(process, stream, node.context, node.work, after);
  if (node.work.type == CU_GRAPH_NODE_TYPE_EVENT_RECORD) MarkRecorded(process, *node.event, task);
  return task;
}

}  // namespace

void DestroyGraph(Process& process, const std::shared_ptr<Graph>& graph) {
  for (const std::shared_ptr<GraphNode>& node : graph->nodes)
    process.graph_nodes.Remove(node->handle);
  process.graphs.Remove(graph->handle);
  ReleaseGraph(process, *graph, nullptr);
}

void GraphCreate(Call& call, CUgraph* graph, unsigned flags) {
  Process& process = call.process();
  Require(graph != nullptr && flags == 0);
  *graph = call.Hand(HandleKind::kGraph, process.graphs.Add(std::make_shared<Graph>()));
}

void GraphDestroy(Call& call, CUgraph graph) {
  const std::shared_ptr<Graph> found = FindGraph(call, graph);
  Require(!found->being_captured, CUDA_ERROR_ILLEGAL_STATE);
  DestroyGraph(call.process(), found);
}

void GraphGetNodes(Call& call, CUgraph graph, CUgraphNode* nodes, size_t* count) {
  Report(Select(*FindGraph(call, graph), [](const GraphNode&) { return true; }), nodes, nullptr,
         count);
}

void GraphGetRootNodes(Call& call, CUgraph graph, CUgraphNode* nodes, size_t* count) {
  const auto is_root = [](const GraphNode& node) { return node.dependencies.empty(); };
  Report(Select(*FindGraph(call, graph), is_root), nodes, nullptr, count);
}

void GraphGetEdges(Call& call, CUgraph graph, CUgraphNode* from, CUgraphNode* to, size_t* count) {
  GraphGetEdgesV2(call, graph, from, to, nullptr, count);
}

void GraphGetEdgesV2(Call& call, CUgraph graph, CUgraphNode* from, CUgraphNode* to,
                     CUgraphEdgeData* edges, size_t* count) {
  Nodes sources;
  Nodes targets;
  for (const std::shared_ptr<GraphNode>& node : FindGraph(call, graph)->nodes) {
    for (const GraphNode* dependency : node->dependencies) {
      sources.push_back(dependency->handle);
      targets.push_back(node->handle);
    }
  }
  Require(count != nullptr && (from == nullptr) == (to == nullptr));
  size_t room = *count;
  Report(sources, from, edges, &room);
  Report(targets, to, nullptr, count);
}

void GraphNodeGetType(Call& call, CUgraphNode node, CUgraphNodeType* type) {
  Require(type != nullptr);
  *type = FindNode(call, node)->work.type;
}

void GraphNodeGetDependencies(Call& call, CUgraphNode node, CUgraphNode* nodes, size_t* count) {
  GraphNodeGetDependenciesV2(call, node, nodes, nullptr, count);
}

void GraphNodeGetDependenciesV2(Call& call, CUgraphNode node, CUgraphNode* nodes,
                                CUgraphEdgeData* edges, size_t* count) {
  Nodes found;
  for (const GraphNode* earlier : FindNode(call, node)->dependencies)
    found.push_back(earlier->handle);
  Report(found, nodes, edges, count);
}

void GraphNodeGetDependentNodes(Call& call, CUgraphNode node, CUgraphNode* nodes, size_t* count) {
  GraphNodeGetDependentNodesV2(call, node, nodes, nullptr, count);
}

void GraphNodeGetDependentNodesV2(Call& call, CUgraphNode node, CUgraphNode* nodes,
                                  CUgraphEdgeData* edges, size_t* count) {
  const std::shared_ptr<GraphNode> found = FindNode(call, node);
  const auto depends = [&](const GraphNode& later) {
    return std::ranges::find(later.dependencies, found.get()) != later.dependencies.end();
  };
  Report(Select(*found->graph, depends), nodes, edges, count);
}

void GraphInstantiateWithFlags(Call& call, CUgraphExec* executable, CUgraph graph,
                               unsigned long long flags) {
  const unsigned long long known =
      CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH |
      (call.version() >= 12000 ? CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH |
                                     CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY
                               : 0);
  CurrentContext(call);
  const std::shared_ptr<Graph> found = FindGraph(call, graph);
  Require(executable != nullptr && (flags & ~known) == 0);
  Require(!found->being_captured, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  Require(!found->has_invalid_node);
  if ((flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) != 0) call.NotModelled("device launch");
  ++found->users;
  *executable = call.process().executables.Add(
      std::make_shared<GraphExecutable>(GraphExecutable{.graph = found}));
  call.Hand(HandleKind::kGraphExecutable, *executable);
}

void GraphInstantiateV2(Call& call, CUgraphExec* executable, CUgraph graph,
                        CUgraphNode* failed_node, char* log, size_t log_size) {
  SetIfWanted(failed_node, nullptr);
  if (log_size > 0) SetIfWanted(log, '\0');
  GraphInstantiateWithFlags(call, executable, graph, 0);
}

void GraphInstantiateV1(Call& call, CUgraphExec* executable, CUgraph graph,
                        CUgraphNode* failed_node, char* log, size_t log_size) {
  GraphInstantiateV2(call, executable, graph, failed_node, log, log_size);
}

void GraphUpload(Call& call, CUgraphExec executable, CUstream stream) {
  const std::shared_ptr<GraphExecutable> found = FindExecutable(call, executable);
  const StreamPtr on = FindStream(call, stream);
  ForbidWhileCapturing(*on);
  found->last_launch = Submit(call, on, {}, {found->last_launch});
}

// Branches run side by side, and launches of one executable one after another.
void GraphLaunch(Call& call, CUgraphExec executable, CUstream stream) {
  const std::shared_ptr<GraphExecutable> found = FindExecutable(call, executable);
  const StreamPtr on = FindStream(call, stream);
  ForbidWhileCapturing(*on);
  for (const std::shared_ptr<GraphNode>& node : found->graph->nodes) RequireUsable(*node->context);

  const TaskPtr start = Submit(call, on, {}, {found->last_launch});
  std::vector<TaskPtr> tasks;
  for (const std::shared_ptr<GraphNode>& node : found->graph->nodes) {
    std::vector<TaskPtr> after = {start};
    for (const GraphNode* earlier : node->dependencies) after.push_back(tasks[earlier->index]);
    tasks.push_back(LaunchNode(call.process(), *on, *node, std::move(after)));
  }
  found->last_launch = Submit(call, on, {}, std::move(tasks));
}

void GraphExecDestroy(Call& call, CUgraphExec executable) {
  const std::shared_ptr<GraphExecutable> found = FindExecutable(call, executable);
  call.process().executables.Remove(executable);
  ReleaseGraph(call.process(), *found->graph, found->last_launch);
}

}  // namespace cuseam::model
