#include <algorithm>
#include <optional>
#include <span>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

using Nodes = std::vector<CUgraphNode>;

std::shared_ptr<GraphExecutable> FindExecutable(Call& call, CUgraphExec handle) {
  Require(handle != nullptr, "the executable graph is null");
  return call.Find(call.process().graphs.executables, handle, CUDA_ERROR_INVALID_VALUE);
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
void HandOut(const Nodes& found, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count) {
  Require(count != nullptr, "the pointer to the count is null");
  Require(edges == nullptr || nodes != nullptr, "the edge data cannot be had without the nodes");
  if (nodes == nullptr) {
    *count = found.size();
    return;
  }
  std::fill_n(nodes, *count, nullptr);
  if (edges != nullptr) std::fill_n(edges, *count, CUgraphEdgeData{});
  *count = std::min(*count, found.size());
  std::copy_n(found.begin(), *count, nodes);
}

bool FillsUnwritableMemory(const std::shared_ptr<GraphNode>& node) {
  const auto* fill = std::get_if<op::Fill>(&node->work->operation);
  return fill != nullptr && !fill->claim;
}

// Each node comes after its dependencies, and otherwise as it was added. Fails on a cycle.
std::vector<GraphExecutable::Step> StepsOf(const Graph& graph) {
  std::vector<GraphExecutable::Step> steps;
  steps.reserve(graph.nodes.size());
  std::vector<std::optional<std::size_t>> places(graph.nodes.size());
  const auto is_placed = [&](const GraphNode* node) { return places[node->index].has_value(); };
  while (steps.size() < graph.nodes.size()) {
    const std::size_t before = steps.size();
    for (const std::shared_ptr<GraphNode>& node : graph.nodes) {
      if (is_placed(node.get()) || !std::ranges::all_of(node->dependencies, is_placed)) continue;
      places[node->index] = steps.size();
      steps.push_back(
          {node->work, node->context, node->context != nullptr ? node->context->id : 0});
      for (const GraphNode* earlier : node->dependencies)
        steps.back().after.push_back(*places[earlier->index]);
    }
    Require(steps.size() > before, "the graph has a cycle");
  }
  return steps;
}

TaskPtr LaunchStep(Process& process, const Stream& stream, const GraphExecutable::Step& step,
                   std::vector<TaskPtr> after) {
  const Operation& operation = step.work->operation;
  if (const auto* wait = std::get_if<op::AwaitEvent>(&operation))
    after.push_back(TaskOf(process, *wait->event));
  TaskPtr task = Schedule(process, stream, step.context ? step.context : stream.context, step.work,
                          Occasion::kReplayed, after);
  if (const auto* record = std::get_if<op::RecordEvent>(&operation))
    MarkRecorded(process, *record->event, task);
  return task;
}

}  // namespace

std::shared_ptr<Graph> FindGraph(Call& call, CUgraph handle) {
  Require(handle != nullptr, "the graph is null");
  return call.Find(call.process().graphs.by_handle, handle, CUDA_ERROR_INVALID_VALUE);
}

std::shared_ptr<GraphNode> FindNode(Call& call, CUgraphNode handle) {
  Require(handle != nullptr, "the node is null");
  return call.Find(call.process().graphs.nodes, handle, CUDA_ERROR_INVALID_VALUE);
}

std::vector<bool> NodesUpTo(const Graph& graph, std::vector<GraphNode*> nodes) {
  std::vector<bool> reached(graph.nodes.size());
  while (!nodes.empty()) {
    const GraphNode* node = nodes.back();
    nodes.pop_back();
    if (reached[node->index]) continue;
    reached[node->index] = true;
    nodes.insert(nodes.end(), node->dependencies.begin(), node->dependencies.end());
  }
  return reached;
}

void DestroyGraph(Process& process, const std::shared_ptr<Graph>& graph) {
  ReleaseUserObjects(process, graph->user_objects, nullptr);
  for (const std::shared_ptr<GraphNode>& node : graph->nodes)
    process.graphs.nodes.Remove(node->handle);
  process.graphs.by_handle.Remove(graph->handle);
  ReleaseGraphMemory(process, *graph->memory, nullptr);
}

void GraphCreate(Call& call, CUgraph* graph, unsigned flags) {
  Process& process = call.process();
  RequireOutput(graph);
  RequireNoFlags(flags);
  *graph = call.Hand(process.graphs.by_handle.Add(std::make_shared<Graph>()));
}

void GraphDestroy(Call& call, CUgraph graph) {
  const std::shared_ptr<Graph> found = FindGraph(call, graph);
  Require(!found->being_captured, CUDA_ERROR_ILLEGAL_STATE, "the graph is still being captured");
  DestroyGraph(call.process(), found);
}

void GraphGetNodes(Call& call, CUgraph graph, CUgraphNode* nodes, size_t* count) {
  HandOut(Select(*FindGraph(call, graph), [](const GraphNode&) { return true; }), nodes, nullptr,
          count);
}

void GraphGetRootNodes(Call& call, CUgraph graph, CUgraphNode* nodes, size_t* count) {
  const auto is_root = [](const GraphNode& node) { return node.dependencies.empty(); };
  HandOut(Select(*FindGraph(call, graph), is_root), nodes, nullptr, count);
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
  Require(count != nullptr, "the pointer to the count is null");
  Require((from == nullptr) == (to == nullptr), "only one of the two arrays is null");
  size_t room = *count;
  HandOut(sources, from, edges, &room);
  HandOut(targets, to, nullptr, count);
}

void GraphNodeGetType(Call& call, CUgraphNode node, CUgraphNodeType* type) {
  RequireOutput(type);
  *type = FindNode(call, node)->work->type();
}

void GraphMemsetNodeGetParams(Call& call, CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* parameters) {
  const auto* fill = std::get_if<op::Fill>(&FindNode(call, node)->work->operation);
  Require(fill != nullptr, "the node is not a memset");
  RequireOutput(parameters);
  *parameters = {fill->address,
                 fill->pitch,
                 fill->value,
                 static_cast<unsigned>(fill->element_size),
                 fill->shape.width / fill->element_size,
                 fill->shape.height};
}

void GraphNodeGetDependencies(Call& call, CUgraphNode node, CUgraphNode* nodes, size_t* count) {
  GraphNodeGetDependenciesV2(call, node, nodes, nullptr, count);
}

void GraphNodeGetDependenciesV2(Call& call, CUgraphNode node, CUgraphNode* nodes,
                                CUgraphEdgeData* edges, size_t* count) {
  Nodes found;
  for (const GraphNode* earlier : FindNode(call, node)->dependencies)
    found.push_back(earlier->handle);
  HandOut(found, nodes, edges, count);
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
  HandOut(Select(*found->graph, depends), nodes, edges, count);
}

void GraphInstantiateWithFlags(Call& call, CUgraphExec* executable, CUgraph graph,
                               unsigned long long flags) {
  const unsigned long long known = CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH |
                                   (call.Has(behaviour::kDeviceLaunchAndNodePriority)
                                        ? CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH |
                                              CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY
                                        : 0);
  CurrentContext(call);
  const std::shared_ptr<Graph> found = FindGraph(call, graph);
  RequireOutput(executable);
  Require((flags & ~known) == 0, "a flag is unknown to this driver");
  Require(!found->being_captured, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
          "the graph is still being captured");
  Require(std::ranges::none_of(found->nodes, FillsUnwritableMemory),
          "a captured memset is not within writable memory");
  Require(found->memory->ranges.empty() || found->memory->users == 1, CUDA_ERROR_NOT_SUPPORTED,
          "a graph that allocates memory can have only one executable at a time");
  if ((flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) != 0) call.NotModelled("device launch");
  *executable =
      call.process().graphs.executables.Add(std::make_shared<GraphExecutable>(GraphExecutable{
          .steps = StepsOf(*found),
          .memory = found->memory,
          .frees_on_launch = (flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH) != 0,
          .user_objects = found->user_objects}));
  ++found->memory->users;
  for (const auto& [object, count] : found->user_objects) object->references += count;
  call.Hand(*executable);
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
  found->last_launch = Submit(call, on, op::Marker{}, {found->last_launch});
}

// Branches run side by side, and launches of one executable one after another.
void GraphLaunch(Call& call, CUgraphExec executable, CUstream stream) {
  const std::shared_ptr<GraphExecutable> found = FindExecutable(call, executable);
  const StreamPtr on = FindStream(call, stream);
  ForbidWhileCapturing(*on);
  for (const GraphExecutable::Step& step : found->steps) {
    if (step.context == nullptr) continue;
    RequireUsable(*step.context);
    if (step.context->id != step.context_id)
      call.Misuse(CUDA_ERROR_CONTEXT_IS_DESTROYED,
                  "was given a graph of a context that has been reset");
  }
  AllocateForLaunch(call, *found->memory, found->frees_on_launch);

  const TaskPtr start = Submit(call, on, op::Marker{}, {found->last_launch});
  std::vector<TaskPtr> tasks;
  tasks.reserve(found->steps.size());
  for (const GraphExecutable::Step& step : found->steps) {
    std::vector<TaskPtr> after;
    after.reserve(step.after.size());
    for (const std::size_t earlier : step.after) after.push_back(tasks[earlier]);
    if (after.empty()) after = {start};
    tasks.push_back(LaunchStep(call.process(), *on, step, std::move(after)));
  }
  found->last_launch = Submit(call, on, op::Marker{}, std::move(tasks));
}

void GraphExecDestroy(Call& call, CUgraphExec executable) {
  const std::shared_ptr<GraphExecutable> found = FindExecutable(call, executable);
  call.process().graphs.executables.Remove(executable);
  ReleaseUserObjects(call.process(), found->user_objects, found->last_launch);
  ReleaseGraphMemory(call.process(), *found->memory, found->last_launch);
}

}  // namespace cuseam::model
