#include <algorithm>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/graphs/node_parameters.h"

namespace cuseam::model {
namespace {

// A refusal, with what cuGraphInstantiateWithParams says of it.
struct Unfit {
  CUgraphInstantiateResult result;
  CUgraphNode node;
  const char* reason;
};

constexpr auto kConditionIsUnused = static_cast<CUgraphInstantiateResult>(5);

// Each step comes after its dependencies, and otherwise as it was added.
void Order(Plan& plan) {
  enum class State : char { kUnseen, kOpen, kPlaced };
  std::vector<State> states(plan.steps.size());
  std::vector<std::pair<std::size_t, std::size_t>> path;  // Steps, and their next links.
  plan.order.reserve(plan.steps.size());
  for (std::size_t first = 0; first < plan.steps.size(); ++first) {
    for (Plan& child : plan.steps[first].children) Order(child);
    if (states[first] == State::kUnseen) path.emplace_back(first, 0);
    while (!path.empty()) {
      const auto [index, link] = path.back();
      const Plan::Step& step = plan.steps[index];
      states[index] = link < step.after.size() ? State::kOpen : State::kPlaced;
      if (states[index] == State::kPlaced) {
        plan.order.push_back(index);
        path.pop_back();
        continue;
      }
      ++path.back().second;
      const std::size_t earlier = step.after[link].step;
      if (states[earlier] == State::kOpen)
        throw Unfit{CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE, step.node, "the graph has a cycle"};
      if (states[earlier] == State::kUnseen) path.emplace_back(earlier, 0);
    }
  }
}

// What the device can run by itself: a conditional's body, or a graph for launching from a kernel.
struct DeviceWork {
  void Admit(const Plan::Step& step) {
    const Operation& operation = step.work->operation;
    const CUgraphNodeType type = step.work->type();
    const bool does_work = type == CU_GRAPH_NODE_TYPE_KERNEL || type == CU_GRAPH_NODE_TYPE_MEMCPY ||
                           type == CU_GRAPH_NODE_TYPE_MEMSET;
    const bool steers =
        type == CU_GRAPH_NODE_TYPE_EMPTY || type == NodeParameters::kConditionalType;
    if (!does_work && type != CU_GRAPH_NODE_TYPE_GRAPH && !(is_body && steers))
      throw Unfit{CUDA_GRAPH_INSTANTIATE_NODE_OPERATION_NOT_SUPPORTED, step.node,
                  "the device cannot run a node of that type by itself"};
    const auto* copy = std::get_if<op::Copy>(&operation);
    if (copy != nullptr && (copy->to.memory == op::Copy::Memory::kPageable ||
                            copy->from.memory == op::Copy::Memory::kPageable))
      throw Unfit{CUDA_GRAPH_INSTANTIATE_MULTIPLE_CTXS_NOT_SUPPORTED, step.node,
                  "the device cannot copy pageable memory by itself"};
    if (context == nullptr) context = step.context;
    if (step.context != nullptr && OwnerOf(step.context) != OwnerOf(context))
      throw Unfit{CUDA_GRAPH_INSTANTIATE_MULTIPLE_CTXS_NOT_SUPPORTED, step.node,
                  "nodes that the device runs by itself are of different contexts"};
    has_work |= does_work;
  }

  ContextPtr context;
  bool is_body = false;
  bool has_work = false;
};

// `on_device` is null where the host runs the plan.
void CheckSteps(const Plan& plan, DeviceWork* on_device) {
  for (const Plan::Step& step : plan.steps) {
    plan.Prefetch(&step - plan.steps.data() + Plan::kLookahead);
    const auto* fill = std::get_if<op::Fill>(&step.work->operation);
    Require(fill == nullptr || fill->claim, "a captured memset is not within writable memory");
    if (on_device != nullptr) on_device->Admit(step);
    if (step.children.empty()) continue;
    DeviceWork of_body{.context = step.context, .is_body = true};
    const bool starts_body =
        on_device == nullptr && step.work->type() == NodeParameters::kConditionalType;
    for (const Plan& child : step.children) CheckSteps(child, starts_body ? &of_body : on_device);
  }
}

void AddHoldings(const Graph& graph, Holdings& holdings) {
  if (!graph.memory->ranges.empty() || !graph.memory->borrowed.empty())
    holdings.memories.push_back(graph.memory);
  for (const auto& [object, count] : graph.user_objects) holdings.user_objects[object] += count;
  std::ranges::copy(graph.conditions, std::back_inserter(holdings.conditions));
  if (!graph.has_had_children) return;
  for (const std::shared_ptr<GraphNode>& node : graph.nodes) {
    for (const GraphPtr& child : node->content.children) AddHoldings(*child, holdings);
  }
}

void IndexSteps(Plan& plan, GraphExecutable& executable) {
  for (Plan::Step& step : plan.steps) {
    executable.steps.emplace(step.node, &step);
    for (Plan& child : step.children) IndexSteps(child, executable);
  }
}

void RequireInstantiationFlags(unsigned long long flags) {
  constexpr unsigned long long kFrees = CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
  constexpr unsigned long long kOnDevice = CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH;
  Require((flags & ~(kFrees | kOnDevice | CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY)) == 0,
          "a flag is unknown to this driver");
  Require((flags & kFrees) == 0 || (flags & kOnDevice) == 0,
          "a graph for the device to launch cannot free its memory at each launch");
}

// Throws Unfit, as well as Failure.
void Instantiate(Call& call, CUgraphExec* handle, CUgraph graph, unsigned long long flags) {
  Process& process = call.process();
  CurrentContext(call);
  const GraphPtr found = FindGraph(call, graph);
  RequireOutput(handle);
  RequireInstantiationFlags(flags);
  Require(found->capture == nullptr || !found->capture->made_graph,
          CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "the graph is still being captured");
  Require(found->parent == nullptr, CUDA_ERROR_NOT_SUPPORTED,
          "the graph belongs to a node of another graph");
  Holdings holdings = HoldingsOf(*found);
  Require(
      std::ranges::all_of(holdings.memories, [](const auto& memory) { return memory->users == 1; }),
      CUDA_ERROR_NOT_SUPPORTED,
      "a graph that allocates or frees memory can have only one executable at a time");
  Require(
      !found->has_conditions || process.graphs.executables.Find(found->last_executable) == nullptr,
      CUDA_ERROR_NOT_SUPPORTED, "a graph with conditions can have only one executable at a time");
  if (!std::ranges::all_of(holdings.conditions, &Condition::has_node))
    throw Unfit{kConditionIsUnused, nullptr, "a condition has no conditional node"};

  const auto executable =
      std::make_shared<GraphExecutable>(GraphExecutable{.flags = flags, .plan = PlanOf(*found)});
  Order(executable->plan);
  const bool is_for_device = (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) != 0;
  DeviceWork on_device;
  CheckSteps(executable->plan, is_for_device ? &on_device : nullptr);
  Require(!is_for_device || on_device.has_work,
          "a graph for the device to launch needs a kernel, a copy or a memset");
  ExchangeHoldings(process, *executable, std::move(holdings));
  executable->id = ++process.graphs.ids_given;
  *handle = found->last_executable = call.Hand(process.graphs.executables.Add(executable));
}

void InstantiateAndExplain(Call& call, CUgraphExec* handle, CUgraph graph, unsigned long long flags,
                           CUgraphInstantiateResult* result, CUgraphNode* node) {
  SetIfWanted(result, CUDA_GRAPH_INSTANTIATE_ERROR);
  SetIfWanted(node, nullptr);
  try {
    Instantiate(call, handle, graph, flags);
  } catch (const Unfit& unfit) {
    SetIfWanted(result, unfit.result);
    SetIfWanted(node, unfit.node);
    Fail(CUDA_ERROR_INVALID_VALUE, unfit.reason);
  }
  SetIfWanted(result, CUDA_GRAPH_INSTANTIATE_SUCCESS);
}

}  // namespace

Plan::Step StepFor(CUgraphNode node, const NodeContent& content) {
  Plan::Step step = {node, content.work, content.context,
                     content.context != nullptr ? content.context->id : 0};
  for (const GraphPtr& child : content.children) step.children.push_back(PlanOf(*child));
  return step;
}

// A large graph does not fit in the processor's caches, so this goes through its nodes only once.
Plan PlanOf(const Graph& graph) {
  Plan plan;
  plan.steps.reserve(graph.nodes.size());
  const bool has_lost_nodes = graph.node_ids_given != graph.nodes.size();
  if (has_lost_nodes) NumberNodes(graph);
  std::vector<std::pair<std::uint64_t, std::size_t>> leaves;
  auto ahead = std::ranges::next(graph.nodes.begin(), Plan::kLookahead, graph.nodes.end());
  for (const std::shared_ptr<GraphNode>& node : graph.nodes) {
    if (ahead != graph.nodes.end()) {
      const GraphNode& later = **ahead++;
      __builtin_prefetch(later.content.work.get());
      __builtin_prefetch(later.dependencies.data());
    }
    if (node->dependents.empty()) leaves.emplace_back(node->leaf_since, plan.steps.size());
    Plan::Step& step = plan.steps.emplace_back(StepFor(node->handle, node->content));
    step.after.reserve(node->dependencies.size());
    for (const auto& [from, data] : node->dependencies)
      step.after.push_back({has_lost_nodes ? from->index : from->id, data});
  }
  std::ranges::sort(leaves, std::greater());
  for (const auto& [since, index] : leaves) plan.leaves.push_back(index);
  return plan;
}

Holdings HoldingsOf(const Graph& graph) {
  Holdings holdings;
  AddHoldings(graph, holdings);
  return holdings;
}

void ExchangeHoldings(Process& process, GraphExecutable& executable, Holdings holdings) {
  for (const std::shared_ptr<GraphMemory>& memory : holdings.memories) ++memory->users;
  RetainUserObjects(holdings.user_objects);
  std::swap(executable.holdings, holdings);
  ReleaseUserObjects(process, holdings.user_objects, executable.last_launch);
  for (const std::shared_ptr<GraphMemory>& memory : holdings.memories)
    ReleaseGraphMemory(process, *memory, executable.last_launch);
}

std::shared_ptr<GraphExecutable> FindExecutable(Call& call, CUgraphExec handle) {
  return call.Find(call.process().graphs.executables, handle, CUDA_ERROR_INVALID_VALUE);
}

Plan::Step& StepOf(Call& call, GraphExecutable& executable, CUgraphNode node) {
  FindNode(call, node);
  if (executable.steps.empty()) IndexSteps(executable.plan, executable);
  const auto found = executable.steps.find(node);
  Require(found != executable.steps.end(), "the executable was not instantiated with that node");
  return *found->second;
}

void GraphInstantiateWithFlags(Call& call, CUgraphExec* executable, CUgraph graph,
                               unsigned long long flags) {
  InstantiateAndExplain(call, executable, graph, flags, nullptr, nullptr);
}

void GraphInstantiateWithParams(Call& call, CUgraphExec* executable, CUgraph graph,
                                CUDA_GRAPH_INSTANTIATE_PARAMS* parameters) {
  constexpr unsigned long long kUpload = CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD;
  Require(parameters != nullptr, "the parameters are null");
  const bool uploads = (parameters->flags & kUpload) != 0;
  parameters->result_out = CUDA_GRAPH_INSTANTIATE_ERROR;
  if (uploads) ForbidWhileCapturing(*FindStream(call, parameters->hUploadStream));
  InstantiateAndExplain(call, executable, graph, parameters->flags & ~kUpload,
                        &parameters->result_out, &parameters->hErrNode_out);
  if (uploads) GraphUpload(call, *executable, parameters->hUploadStream);
}

void GraphInstantiateV2(Call& call, CUgraphExec* executable, CUgraph graph,
                        CUgraphNode* failed_node, char* log, size_t log_size) {
  if (log_size > 0) SetIfWanted(log, '\0');
  InstantiateAndExplain(call, executable, graph, 0, nullptr, failed_node);
}

void GraphInstantiateV1(Call& call, CUgraphExec* executable, CUgraph graph,
                        CUgraphNode* failed_node, char* log, size_t log_size) {
  GraphInstantiateV2(call, executable, graph, failed_node, log, log_size);
}

void GraphExecGetFlags(Call& call, CUgraphExec executable, cuuint64_t* flags) {
  RequireOutput(flags);
  *flags = FindExecutable(call, executable)->flags &
           ~cuuint64_t{CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY};
}

void GraphExecGetId(Call& call, CUgraphExec executable, unsigned* id) {
  RequireOutput(id);
  *id = FindExecutable(call, executable)->id;
}

void GraphExecDestroy(Call& call, CUgraphExec executable) {
  ExchangeHoldings(call.process(), *FindExecutable(call, executable), {});
  call.process().graphs.executables.Remove(executable);
}

}  // namespace cuseam::model
