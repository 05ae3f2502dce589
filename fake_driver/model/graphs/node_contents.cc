#include "cuseam/fake_driver/model/graphs/node_contents.h"

#include <algorithm>
#include <cstring>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/kernels/launch_request.h"
#include "cuseam/fake_driver/model/streams/copies.h"
#include "cuseam/fake_driver/model/streams/transfer.h"

namespace cuseam::model {
namespace {

// Graphs are walked by recursion.
constexpr int kDeepestNesting = 256;

ContextPtr ContextIfGiven(Call& call, CUcontext handle) {
  return handle != nullptr ? FindContext(call, handle) : nullptr;
}

std::size_t BytesUsedBy(CUgraphNodeType type) {
  switch (static_cast<int>(type)) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
      return sizeof NodeParameters::kernel;
    case CU_GRAPH_NODE_TYPE_MEMCPY:
      return sizeof NodeParameters::copy;
    case CU_GRAPH_NODE_TYPE_MEMSET:
      return sizeof NodeParameters::fill;
    case CU_GRAPH_NODE_TYPE_HOST:
      return sizeof NodeParameters::host;
    case CU_GRAPH_NODE_TYPE_GRAPH:
      return sizeof NodeParameters::child;
    case CU_GRAPH_NODE_TYPE_EMPTY:
      return 0;
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
      return sizeof(CUevent);
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT:
      return sizeof(CUDA_EXT_SEM_WAIT_NODE_PARAMS);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
      return sizeof NodeParameters::allocation;
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
      return sizeof NodeParameters::freed;
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
      return sizeof NodeParameters::words;
    default:
      Require(type == NodeParameters::kConditionalType,
              "this driver does not know the type of node");
      return sizeof NodeParameters::conditional;
  }
}

NodeContent DescribeKernelNode(Call& call, const CUDA_KERNEL_NODE_PARAMS& given,
                               const Work* replaced) {
  LaunchRequest request = {given.func,
                           {given.gridDimX, given.gridDimY, given.gridDimZ},
                           {given.blockDimX, given.blockDimY, given.blockDimZ},
                           given.sharedMemBytes,
                           given.kernelParams,
                           given.extra};
  if (replaced != nullptr)
    request.attributes = std::get<op::Launch>(replaced->operation).attributes;
  ContextPtr context = ContextIfGiven(call, given.ctx);
  if (given.func != nullptr || given.kern == nullptr) {
    // The context that is named does not count. A green one that is current does.
    const ContextPtr own = FindFunction(call, given.func)->context;
    const std::vector<ContextPtr>& stack = call.thread().context_stack;
    if (stack.empty())
      call.Misuse(CUDA_ERROR_INVALID_CONTEXT, "was given a function while no context is current");
    context = OwnerOf(stack.back()) == own ? stack.back() : own;
  } else {
    request.function = reinterpret_cast<CUfunction>(given.kern);
    if (context == nullptr) context = CurrentContext(call);
  }
  RequireUsable(*context);
  std::optional<op::Launch> launch;
  while (!launch) launch = PrepareLaunch(call, context, request);
  return {NewWork(*std::move(launch), call.facts().name), context};
}

op::Copy DescribeCopyNode(Call& call, const NodeParameters::Copy& given) {
  Require(given.flags == 0 && given.reserved == 0, "the flags and the reserved word must be 0");
  Require(given.copy.WidthInBytes > 0 && given.copy.Height > 0 && given.copy.Depth > 0,
          "a dimension of the copy is 0");
  return CheckCopy(call, given.copy);
}

// Unlike a capture, it checks the range at once.
op::Fill DescribeFillNode(Call& call, const CUDA_MEMSET_NODE_PARAMS& given) {
  const auto& [address, pitch, value, element_size, width, height] = given;
  Require(element_size == 1 || element_size == 2 || element_size == 4,
          "the size of an element is not 1, 2 or 4");
  const Shape shape{CheckedSize(width, element_size), height};
  Require(!shape.empty(), "the width or the height is 0");
  // An H200 ORs the spare bits into the neighbouring elements, which makes no difference to -1.
  if (element_size < 4 && value >> 8 * element_size != 0 && value != UINT32_MAX)
    call.NotModelled("a value that is wider than its element");
  op::Fill fill = DescribeFill(address, pitch, shape, value, element_size);
  ClaimRange(call.process(), fill);
  return fill;
}

int LevelsWithin(const Graph& graph) {
  int levels = 0;
  for (const std::shared_ptr<GraphNode>& node : graph.nodes) {
    for (const GraphPtr& child : node->content.children)
      levels = std::max(levels, LevelsWithin(*child));
  }
  return levels + 1;
}

void RequireRoomToNest(Call& call, const Graph& parent, int levels) {
  for (const Graph* holder = &parent; holder != nullptr; holder = holder->parent) ++levels;
  if (levels > kDeepestNesting)
    call.NotModelled("graphs that are nested more than " + std::to_string(kDeepestNesting) +
                     " deep");
}

NodeContent AdoptChild(Call& call, const Graph& parent, const NodeParameters::Child& given) {
  GraphPtr child = FindGraph(call, given.graph);
  const bool moves = given.ownership == NodeParameters::Child::kMoved;
  if (child.get() == &parent || (moves && child.get() == &parent.root()))
    call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given a graph to nest within itself");
  Require(child->role == Graph::Role::kRoot, CUDA_ERROR_NOT_SUPPORTED,
          "the child belongs to another graph");
  Require(moves || !child->has_memory_nodes, CUDA_ERROR_NOT_SUPPORTED,
          "a graph that allocates or frees memory can be a child only if it is moved");
  Require(!child->has_conditions, CUDA_ERROR_NOT_SUPPORTED,
          "a graph with conditions cannot be a child");
  RequireRoomToNest(call, parent, LevelsWithin(*child));
  if (moves) {
    call.process().ledger.RemoveAll(NumberOf(child->handle));
  } else {
    child = CloneGraph(call.process(), *child);
  }
  child->role = moves ? Graph::Role::kMovedChild : Graph::Role::kCopiedChild;
  return {NewWork(op::ChildGraph{}, call.facts().name), nullptr, {child}};
}

NodeContent MakeConditional(Call& call, const Graph& parent,
                            const NodeParameters::Conditional& given) {
  using enum op::Conditional::Type;
  Process& process = call.process();
  const auto type = static_cast<op::Conditional::Type>(given.type);
  Require(type <= kSwitch, "this driver does not know the type of conditional");
  Require(given.size > 0 && (type == kSwitch || given.size <= (type == kIf ? 2U : 1U)),
          "this driver does not allow the conditional that number of bodies");
  Require(given.context != nullptr, CUDA_ERROR_INVALID_CONTEXT, "the context is null");
  const ContextPtr context = FindContext(call, given.context);
  const std::shared_ptr<Condition> condition = process.graphs.FindCondition(given.condition);
  const GraphPtr owner =
      condition != nullptr ? process.graphs.by_handle.Find(condition->graph) : nullptr;
  Require(owner != nullptr && &owner->root() == &parent.root(),
          "the condition was not made for this graph");
  Require(condition->context == context, "the condition was made for another context");
  Require(!condition->has_node, "another node already has the condition");
  RequireRoomToNest(call, parent, 1);
  NodeContent content = {NewWork(op::Conditional{condition, type}, call.facts().name), context};
  content.children.resize(given.size);
  for (GraphPtr& body : content.children) {
    body = NewGraph(process);
    body->role = Graph::Role::kBody;
  }
  condition->has_node = true;
  return content;
}

CUDA_KERNEL_NODE_PARAMS ParametersOfLaunch(const op::Launch& launch, GraphNode& node) {
  GraphNode::Reported& reported = *node.reported;
  reported.arguments = launch.arguments;
  reported.pointers.clear();
  for (const auto& parameter : launch.function->kernel->parameters)
    reported.pointers.push_back(reported.arguments.data() + parameter.offset);
  reported.size = reported.arguments.size();
  reported.extra = {CU_LAUNCH_PARAM_BUFFER_POINTER, reported.arguments.data(),
                    CU_LAUNCH_PARAM_BUFFER_SIZE, &reported.size, CU_LAUNCH_PARAM_END};
  const auto& [grid, block] = std::tie(launch.grid, launch.block);
  return {launch.function->handle,
          grid[0],
          grid[1],
          grid[2],
          block[0],
          block[1],
          block[2],
          launch.dynamic_shared,
          launch.came_packed ? nullptr : reported.pointers.data(),
          launch.came_packed ? reported.extra.data() : nullptr,
          launch.function->of_library,
          node.content.context->handle};
}

}  // namespace

NodeContent DescribeNode(Call& call, const NodeParameters& parameters, const Work* replaced) {
  const auto in = [&](ContextPtr context, Operation operation) {
    return NodeContent{NewWork(std::move(operation), call.facts().name), std::move(context)};
  };
  switch (parameters.type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
      return DescribeKernelNode(call, parameters.kernel, replaced);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
      return in(ContextIfGiven(call, parameters.copy.context),
                DescribeCopyNode(call, parameters.copy));
    case CU_GRAPH_NODE_TYPE_MEMSET:
      return in(ContextIfGiven(call, parameters.fill.context),
                DescribeFillNode(call, parameters.fill.fill));
    case CU_GRAPH_NODE_TYPE_HOST:
      Require(parameters.host.call.fn != nullptr, "the function is null");
      Require(parameters.host.sync_mode <= 1, "the synchronisation mode is unknown");
      return in(nullptr, op::HostFunction{parameters.host.call.fn, parameters.host.call.userData,
                                          parameters.host.sync_mode});
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD: {
      Require(parameters.event != nullptr, "the event is null");
      const EventPtr event = FindEvent(call, parameters.event);
      if (parameters.type == CU_GRAPH_NODE_TYPE_WAIT_EVENT)
        return in(event->context, op::AwaitEvent{event});
      return in(event->context, op::RecordEvent{event});
    }
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP: {
      const auto& [handle, count, operations, flags] = parameters.words;
      Require(handle != nullptr, "the context is null");
      const ContextPtr context = FindContext(call, handle);
      return in(context,
                CheckWordBatch(call, *context, count, operations, flags, Unmapped::kFaults));
    }
    case CU_GRAPH_NODE_TYPE_EMPTY:
      return in(nullptr, op::Marker{});
    default:
      call.NotModelled("external semaphores");
  }
}

NodeParameters ParametersOf(GraphNode& node) {
  if (node.reported == nullptr) node.reported = std::make_unique<GraphNode::Reported>();
  GraphNode::Reported& reported = *node.reported;
  CUcontext context = node.content.context != nullptr ? node.content.context->handle : nullptr;
  NodeParameters made{.type = node.type()};
  std::visit(
      OneOf{[&](const op::Launch& launch) { made.kernel = ParametersOfLaunch(launch, node); },
            [&](const op::Copy& copy) { made.copy = {0, 0, context, *copy.described}; },
            [&](const op::Fill& fill) {
              made.fill = {
                  {fill.address, fill.pitch, fill.value, static_cast<unsigned>(fill.element_size),
                   fill.shape.width / fill.element_size, fill.shape.height},
                  context};
            },
            [&](const op::HostFunction& host) {
              made.host = {{host.function, host.data}, host.sync_mode};
            },
            [&](const op::ChildGraph&) {
              const Graph& child = *node.content.children.front();
              made.child = {child.handle, child.role == Graph::Role::kMovedChild
                                              ? NodeParameters::Child::kMoved
                                              : 0};
            },
            [&](const op::AwaitEvent& wait) { made.event = wait.event->handle; },
            [&](const op::RecordEvent& record) { made.event = record.event->handle; },
            [&](const op::Allocate& allocate) {
              static constexpr CUmemAccessDesc kNoGrants{};
              const auto& [properties, grants] = *allocate.request;
              made.allocation = {properties, grants.empty() ? &kNoGrants : grants.data(),
                                 grants.size(), allocate.size, allocate.address};
            },
            [&](const op::Free& free) { made.freed = free.address; },
            [&](const op::WordBatch& batch) {
              reported.words.resize(batch.words.size());
              std::ranges::transform(batch.words, reported.words.begin(), EntryOf);
              made.words = {context, static_cast<unsigned>(reported.words.size()),
                            reported.words.data(), 0};
            },
            [&](const op::Conditional& conditional) {
              reported.bodies.resize(node.content.children.size());
              std::ranges::transform(node.content.children, reported.bodies.begin(),
                                     &Graph::handle);
              made.conditional = {
                  conditional.condition->handle, static_cast<unsigned>(conditional.type),
                  static_cast<unsigned>(reported.bodies.size()), reported.bodies.data(), context};
            },
            [](const auto&) {}},
      node.content.work->operation);
  return made;
}

NodeParameters ReadNodeParameters(const CUgraphNodeParams* given) {
  Require(given != nullptr, "the parameters are null");
  NodeParameters read;
  std::memcpy(&read, given, sizeof read);
  const auto is_zero = [](auto value) { return value == 0; };
  Require(std::ranges::all_of(read.reserved_head, is_zero) && read.reserved_tail == 0 &&
              std::ranges::all_of(std::span(read.bytes).subspan(BytesUsedBy(read.type)), is_zero),
          "a byte of the parameters that this driver does not use for the type is not 0");
  return read;
}

void AddNodeByHand(Call& call, CUgraphNode* handle, CUgraph graph, const CUgraphNode* dependencies,
                   const CUgraphEdgeData* edges, size_t count, NodeParameters& parameters) {
  FindGraph(call, graph);
  RequireOutput(handle);
  const CUgraphNodeType type = parameters.type;
  const bool is_nested =
      type == CU_GRAPH_NODE_TYPE_GRAPH || type == NodeParameters::kConditionalType;
  const bool is_memory =
      type == CU_GRAPH_NODE_TYPE_MEM_ALLOC || type == CU_GRAPH_NODE_TYPE_MEM_FREE;
  NodeContent content = is_nested || is_memory ? NodeContent() : DescribeNode(call, parameters);
  Graph& found = *FindGraph(call, graph);
  const std::vector<Edge> after = FindEdges(call, found, dependencies, edges, count);
  for (const Edge& edge : after) RequireValidEdge(edge.node->type(), type, edge.data);

  // Nothing may fail after these, since they change more than the graph.
  if (is_memory) {
    *handle = type == CU_GRAPH_NODE_TYPE_MEM_ALLOC
                  ? AddAllocationNode(call, found, after, parameters.allocation).handle
                  : AddFreeNode(call, found, after, parameters.freed).handle;
    return;
  }
  if (type == CU_GRAPH_NODE_TYPE_GRAPH) content = AdoptChild(call, found, parameters.child);
  if (type == NodeParameters::kConditionalType)
    content = MakeConditional(call, found, parameters.conditional);
  GraphNode& node = AddNode(call.process(), found, std::move(content), after);
  if (type == NodeParameters::kConditionalType)
    parameters.conditional.bodies = ParametersOf(node).conditional.bodies;
  *handle = node.handle;
}

void SetNodeParameters(Call& call, CUgraphNode handle, const NodeParameters& parameters) {
  const std::shared_ptr<GraphNode> node = FindNodeOfType(call, handle, parameters.type);
  RequireChangeable(parameters.type);
  const WorkPtr replaced = node->content.work;
  NodeContent content = parameters.type == CU_GRAPH_NODE_TYPE_GRAPH
                            ? AdoptChild(call, *node->graph, parameters.child)
                            : DescribeNode(call, parameters, replaced.get());
  SetContent(call.process(), *FindNode(call, handle), std::move(content));
}

std::shared_ptr<GraphNode> FindNodeOfType(Call& call, CUgraphNode handle, CUgraphNodeType type) {
  std::shared_ptr<GraphNode> node = FindNode(call, handle);
  Require(node->type() == type, "the node is of another type");
  return node;
}

void RequireChangeable(CUgraphNodeType type) {
  Require(type != CU_GRAPH_NODE_TYPE_MEM_ALLOC && type != CU_GRAPH_NODE_TYPE_MEM_FREE &&
              type != NodeParameters::kConditionalType,
          CUDA_ERROR_NOT_SUPPORTED,
          "the parameters of a node that allocates, frees or is conditional cannot be changed");
}

void GraphConditionalHandleCreate(Call& call, CUgraphConditionalHandle* handle, CUgraph graph,
                                  CUcontext context, unsigned value, unsigned flags) {
  constexpr unsigned kAssignDefault = 1;
  const GraphPtr found = FindGraph(call, graph);
  RequireOutput(handle);
  Require(context != nullptr, CUDA_ERROR_INVALID_CONTEXT, "the context is null");
  Require(flags <= kAssignDefault, "the flags are unknown");
  const auto condition = std::make_shared<Condition>(
      Condition{.handle = NewHandle(), .graph = graph, .context = FindContext(call, context)});
  if (flags == kAssignDefault) condition->value_at_launch = value;
  call.process().graphs.AddCondition(condition);
  found->conditions.push_back(condition);
  for (Graph* holder = found.get(); holder != nullptr; holder = holder->parent)
    holder->has_conditions = true;
  *handle = condition->handle;
}

}  // namespace cuseam::model
