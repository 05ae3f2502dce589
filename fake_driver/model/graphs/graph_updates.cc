// Changing an executable without instantiating it again.

#include <algorithm>
#include <tuple>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/graphs/node_contents.h"

namespace cuseam::model {
namespace {

// A refusal, with what cuGraphExecUpdate says of it.
struct Mismatch {
  CUgraphExecUpdateResult result;
  const char* reason;
  CUgraphNode node = nullptr;
  CUgraphNode from_node = nullptr;
};

// A step of an executable, and the one whose work it is to take.
using Replacements = std::vector<std::pair<Plan::Step*, Plan::Step*>>;

// The rest give null if the second can take the place of the first.

const char* WhyFillDiffers(const Call& call, const op::Fill& old, const op::Fill& fresh) {
  if (!fresh.claim) return "a captured memset is not within writable memory";
  const auto dimensions = [](const op::Fill& it) {
    return std::tuple(it.shape.width, it.shape.height, it.pitch, it.element_size);
  };
  if ((old.shape.height > 1 || fresh.shape.height > 1) && dimensions(old) != dimensions(fresh))
    return "the dimensions of a memset with more than one row cannot change";
  if (old.shape.height > 1 && (old.address != fresh.address || old.value != fresh.value) &&
      !call.Has(behaviour::kUpdatesOf2dMemsets))
    return "on this driver a memset with more than one row cannot change";
  const unsigned long long contexts[] = {old.claim->context, fresh.claim->context};
  const bool has_moved = contexts[0] != 0 && contexts[1] != 0
                             ? contexts[0] != contexts[1]
                             : old.claim->device != fresh.claim->device;
  return has_moved ? "a memset cannot move to the memory of another context" : nullptr;
}

const char* WhyCopyDiffers(const op::Copy& old, const op::Copy& fresh) {
  const CUDA_MEMCPY3D& before = *old.described;
  const CUDA_MEMCPY3D& after = *fresh.described;
  if (before.srcMemoryType != after.srcMemoryType || before.dstMemoryType != after.dstMemoryType)
    return "the memory types of a copy cannot change";
  const auto is_linear = [](const CUDA_MEMCPY3D& it) { return it.Height == 1 && it.Depth == 1; };
  const auto layout = [](const CUDA_MEMCPY3D& it) {
    return std::tuple(it.WidthInBytes, it.Height, it.Depth, it.srcPitch, it.dstPitch, it.srcHeight,
                      it.dstHeight);
  };
  const bool is_same = layout(before) == layout(after) &&
                       old.to.claim.address == fresh.to.claim.address &&
                       old.from.claim.address == fresh.from.claim.address;
  if (!is_same && !(is_linear(before) && is_linear(after)))
    return "a copy with more than one row cannot change";
  for (const auto end : {&op::Copy::to, &op::Copy::from}) {
    const bool on_devices = (old.*end).memory == op::Copy::Memory::kDevice &&
                            (fresh.*end).memory == op::Copy::Memory::kDevice;
    if (on_devices && (old.*end).claim.device != (fresh.*end).claim.device)
      return "a copy cannot move to the memory of another device";
    if (((old.*end).claim.kind == Allocation::Kind::kPooled) !=
        ((fresh.*end).claim.kind == Allocation::Kind::kPooled))
      return "a copy cannot move between a pool's memory and other memory";
  }
  return nullptr;
}

const char* WhyBatchDiffers(const op::WordBatch& old, const op::WordBatch& fresh) {
  const auto is_alike = [](const op::WordBatch::Word& left, const op::WordBatch::Word& right) {
    return left.waits == right.waits && left.width == right.width &&
           (left.waits || left.flags == right.flags);
  };
  return std::ranges::equal(old.words, fresh.words, is_alike)
             ? nullptr
             : "the number and kinds of a batch's operations cannot change";
}

class Pairing {
 public:
  Pairing(const Call& call, const GraphExecutable& executable)
      : call_(call), flags_(executable.flags) {}

  // These throw Mismatch, and change nothing.
  void PairSteps(Plan::Step& old, Plan::Step& fresh) {
    CheckChange(old, fresh);
    replacements_.emplace_back(&old, &fresh);
    for (std::size_t i = 0; i < old.children.size(); ++i)
      PairPlans(old.children[i], fresh.children[i]);
  }

  // The driver pairs the leaves in order, and then the dependencies of each pair in order.
  void PairPlans(Plan& old, Plan& fresh) {
    constexpr auto kChanged = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
    constexpr std::size_t kNone = SIZE_MAX;
    if (old.steps.size() != fresh.steps.size())
      throw Mismatch{kChanged, "the number of nodes differs"};
    if (old.leaves.size() != fresh.leaves.size())
      throw Mismatch{kChanged, "the number of nodes with no dependents differs",
                     fresh.leaves.size() > old.leaves.size()
                         ? fresh.steps[fresh.leaves[old.leaves.size()]].node
                         : nullptr};
    std::vector<std::size_t> partners(old.steps.size(), kNone);
    std::vector<bool> is_taken(old.steps.size());
    std::vector<std::size_t> queue;
    queue.reserve(old.steps.size());
    if (replacements_.empty()) replacements_.reserve(old.steps.size());
    const auto pair = [&](std::size_t own, std::size_t other) {
      if (partners[own] != kNone || is_taken[other]) return partners[own] == other;
      partners[own] = other;
      is_taken[other] = true;
      queue.push_back(own);
      return true;
    };
    for (std::size_t i = 0; i < old.leaves.size(); ++i) pair(old.leaves[i], fresh.leaves[i]);
    for (std::size_t visited = 0; visited < queue.size();) {
      const std::size_t index = queue[visited++];
      Plan::Step& own = old.steps[index];
      old.Prefetch(index - Plan::kLookahead);
      fresh.Prefetch(partners[index] - Plan::kLookahead);
      Plan::Step& other = fresh.steps[partners[index]];
      if (own.after.size() != other.after.size())
        throw Mismatch{kChanged, "a node's number of dependencies differs", other.node};
      PairSteps(own, other);
      for (std::size_t i = 0; i < own.after.size(); ++i) {
        if (!IsSame(own.after[i].data, other.after[i].data) ||
            !pair(own.after[i].step, other.after[i].step))
          throw Mismatch{kChanged, "a dependency does not match", other.node,
                         fresh.steps[other.after[i].step].node};
      }
    }
    if (queue.size() < old.steps.size()) throw Mismatch{kChanged, "the graph has a cycle"};
  }

  // A step stays disabled. The fresh steps get the old work, which touches none of it.
  void Commit() const {
    for (const auto& [old, fresh] : replacements_) {
      old->work.swap(fresh->work);
      old->context.swap(fresh->context);
      old->context_id = fresh->context_id;
    }
  }

 private:
  void CheckChange(const Plan::Step& old, const Plan::Step& fresh) const {
    const auto refuse = [&](CUgraphExecUpdateResult result, const char* reason) {
      if (reason != nullptr) throw Mismatch{result, reason, fresh.node};
    };
    constexpr auto kParameters = CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED;
    if (old.work->type() != fresh.work->type())
      refuse(CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, "a node's type differs");
    const bool has_moved = old.context != nullptr && fresh.context != nullptr &&
                           OwnerOf(old.context) != OwnerOf(fresh.context);
    const Operation& other = fresh.work->operation;
    std::visit(OneOf{[&](const op::Launch& launch) {
                       const LaunchAttributes& attributes = std::get<op::Launch>(other).attributes;
                       if (has_moved)
                         refuse(CU_GRAPH_EXEC_UPDATE_ERROR_UNSUPPORTED_FUNCTION_CHANGE,
                                "a kernel cannot move to another context");
                       if ((launch.attributes.cooperative != 0) != (attributes.cooperative != 0))
                         refuse(CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED,
                                "whether a kernel is cooperative cannot change");
                       if ((flags_ & CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY) != 0 &&
                           launch.attributes.hints.priority != attributes.hints.priority)
                         refuse(CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED,
                                "the executable uses its nodes' priorities, so they cannot change");
                     },
                     [&](const op::Fill& fill) {
                       refuse(kParameters, WhyFillDiffers(call_, fill, std::get<op::Fill>(other)));
                     },
                     [&](const op::Copy& copy) {
                       refuse(kParameters, WhyCopyDiffers(copy, std::get<op::Copy>(other)));
                     },
                     [&](const op::WordBatch& batch) {
                       refuse(kParameters,
                              has_moved ? "a batch cannot move to another context"
                                        : WhyBatchDiffers(batch, std::get<op::WordBatch>(other)));
                     },
                     [&](const op::Conditional& conditional) {
                       if (has_moved || conditional.type != std::get<op::Conditional>(other).type ||
                           old.children.size() != fresh.children.size())
                         refuse(CU_GRAPH_EXEC_UPDATE_ERROR_NOT_SUPPORTED,
                                "a conditional's type, size and context cannot change");
                     },
                     [&]<class Op>(const Op&) {
                       if (has_moved && (std::is_same_v<Op, op::RecordEvent> ||
                                         std::is_same_v<Op, op::AwaitEvent>))
                         refuse(kParameters, "a node cannot move to an event of another context");
                     }},
               old.work->operation);
  }

  const Call& call_;
  unsigned long long flags_;
  Replacements replacements_;
};

Plan::Step& StepThatCanBeDisabled(Call& call, CUgraphExec executable, CUgraphNode node) {
  Plan::Step& step = StepOf(call, *FindExecutable(call, executable), node);
  const CUgraphNodeType type = step.work->type();
  Require(type == CU_GRAPH_NODE_TYPE_KERNEL || type == CU_GRAPH_NODE_TYPE_MEMCPY ||
              type == CU_GRAPH_NODE_TYPE_MEMSET,
          "only a kernel, a copy or a memset can be disabled");
  return step;
}

}  // namespace

void SetStepParameters(Call& call, CUgraphExec executable, CUgraphNode handle,
                       const NodeParameters& parameters) {
  const std::shared_ptr<GraphExecutable> found = FindExecutable(call, executable);
  FindNodeOfType(call, handle, parameters.type);
  RequireChangeable(parameters.type);
  if (parameters.type == CU_GRAPH_NODE_TYPE_EMPTY) return;
  Plan::Step& step = StepOf(call, *found, handle);
  const WorkPtr replaced = step.work;
  const bool is_child = parameters.type == CU_GRAPH_NODE_TYPE_GRAPH;
  Plan::Step fresh = StepFor(
      handle, is_child ? NodeContent{replaced, nullptr, {FindGraph(call, parameters.child.graph)}}
                       : DescribeNode(call, parameters, replaced.get()));
  if (is_child && (FindNode(call, handle)->content.children.front()->has_memory_nodes ||
                   FindGraph(call, parameters.child.graph)->has_memory_nodes ||
                   FindGraph(call, parameters.child.graph)->has_conditions))
    call.NotModelled("a child that has memory nodes or conditions");
  Pairing pairing(call, *found);
  try {
    pairing.PairSteps(step, fresh);
  } catch (const Mismatch& mismatch) {
    Fail(is_child ? CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE : CUDA_ERROR_INVALID_VALUE,
         mismatch.reason);
  }
  pairing.Commit();
}

void GraphExecUpdate(Call& call, CUgraphExec executable, CUgraph graph,
                     CUgraphExecUpdateResultInfo* details) {
  const std::shared_ptr<GraphExecutable> found = FindExecutable(call, executable);
  const GraphPtr source = FindGraph(call, graph);
  Require(source->parent == nullptr, "the graph belongs to a node of another graph");
  Holdings holdings = HoldingsOf(*source);
  for (const std::shared_ptr<GraphMemory>& memory : holdings.memories) {
    Require(memory->users == 1 || std::ranges::count(found->holdings.memories, memory) > 0,
            CUDA_ERROR_NOT_SUPPORTED,
            "the graph allocates or frees memory, and has another executable");
  }
  Plan plan = PlanOf(*source);
  Pairing pairing(call, *found);
  try {
    pairing.PairPlans(found->plan, plan);
  } catch (const Mismatch& mismatch) {
    SetIfWanted(details,
                CUgraphExecUpdateResultInfo{mismatch.result, mismatch.node, mismatch.from_node});
    Fail(CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE, mismatch.reason);
  }
  pairing.Commit();
  ExchangeHoldings(call.process(), *found, std::move(holdings));
  SetIfWanted(details, CUgraphExecUpdateResultInfo{});
}

void GraphExecUpdateV1(Call& call, CUgraphExec executable, CUgraph graph, CUgraphNode* failed_node,
                       CUgraphExecUpdateResult* result) {
  CUgraphExecUpdateResultInfo details = {CU_GRAPH_EXEC_UPDATE_ERROR};
  const std::optional<Failure> failure =
      Attempt([&] { GraphExecUpdate(call, executable, graph, &details); });
  SetIfWanted(failed_node, details.errorNode);
  SetIfWanted(result, details.result);
  if (failure) Fail(failure->code, failure->reason);
}

void GraphNodeSetEnabled(Call& call, CUgraphExec executable, CUgraphNode node,
                         unsigned is_enabled) {
  StepThatCanBeDisabled(call, executable, node).is_enabled = is_enabled != 0;
}

void GraphNodeGetEnabled(Call& call, CUgraphExec executable, CUgraphNode node,
                         unsigned* is_enabled) {
  RequireOutput(is_enabled);
  *is_enabled = StepThatCanBeDisabled(call, executable, node).is_enabled;
}

}  // namespace cuseam::model
