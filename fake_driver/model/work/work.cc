#include "cuseam/fake_driver/model/work/work.h"

#include "cuseam/fake_driver/model/driver_instance.h"
#include "cuseam/fake_driver/model/graphs/node_parameters.h"
#include "cuseam/fake_driver/model/work/checking.h"
#include "cuseam/fake_driver/ptx/launch.h"

namespace cuseam::model {
namespace {

template <class Op>
concept OnlyOrders = std::is_same_v<Op, op::Marker> || std::is_same_v<Op, op::RecordEvent> ||
                     std::is_same_v<Op, op::AwaitEvent> || std::is_same_v<Op, op::ChildGraph> ||
                     std::is_same_v<Op, op::Conditional>;

bool OnlyOrdersWork(const Operation& operation) {
  return std::visit([]<class Op>(const Op&) { return OnlyOrders<Op>; }, operation);
}

// Null for work that runs on whichever thread finds it ready.
Lane* LaneFor(Process& process, Context& context, const Operation& operation, Occasion occasion) {
  const auto transfer = [&](Shape shape) {
    return shape.is_large() && occasion != Occasion::kAwaited ? &process.streams.copy_engines
                                                              : nullptr;
  };
  return std::visit(OneOf{[&](const op::Copy& copy) { return transfer(copy.shape); },
                          [&](const op::Fill& fill) { return transfer(fill.shape); },
                          [&](const op::HostFunction&) { return &context.owner().host_functions; },
                          [&](const op::Callback&) { return &context.owner().host_functions; },
                          [&](const op::Launch& launch) {
                            return launch.stand_in || launch.program ? &process.kernels.threads
                                                                     : nullptr;
                          },
                          [](const auto&) -> Lane* { return nullptr; }},
                    operation);
}

Purpose PurposeOf(const Work& work) {
  Purpose purpose{work.name};
  const auto use = [&](const Claim& claim) { purpose.uses.push_back({claim.address, claim.size}); };
  std::visit(OneOf{[&](const op::Marker& marker) { purpose.awaited_event = marker.awaited_event; },
                   [&](const op::Copy& copy) {
                     purpose.uses.reserve(2);
                     use(copy.to.claim);
                     use(copy.from.claim);
                   },
                   [&](const op::Fill& fill) { use(*fill.claim); },
                   [&](const op::Patch& patch) { use(patch.claim); },
                   [&](const op::Launch& launch) {
                     purpose.is_brief =
                         launch.program && ptx::IsBrief(*launch.program, launch.grid, launch.block);
                   },
                   [&](const op::WordBatch& batch) {
                     for (const op::WordBatch::Word& word : batch.words) use(word.claim);
                   },
                   [](const auto&) {}},
             work.operation);
  return purpose;
}

bool Execute(const Operation& operation, Execution execution) {
  Context& owner = execution.context.owner();
  if (owner.sticky_error != CUDA_SUCCESS && !std::holds_alternative<op::Callback>(operation))
    return true;
  try {
    return std::visit(OneOf{[&](const op::WordBatch& batch) { return Advance(batch, execution); },
                            [&]<class Op>(const Op& op) {
                              if constexpr (!OnlyOrders<Op>) Run(op, execution);
                              return true;
                            }},
                      operation);
  } catch (const Failure& failure) {
    if (owner.sticky_error == CUDA_SUCCESS) owner.Fault(failure.code, failure.reason);
  } catch (const std::exception& error) {
    owner.Fault(CUDA_ERROR_UNKNOWN, error.what());
  }
  return true;
}

}  // namespace

CUgraphNodeType Work::type() const {
  return std::visit(OneOf{[](const op::Marker&) { return CU_GRAPH_NODE_TYPE_EMPTY; },
                          [](const op::Copy&) { return CU_GRAPH_NODE_TYPE_MEMCPY; },
                          [](const op::Fill&) { return CU_GRAPH_NODE_TYPE_MEMSET; },
                          [](const op::WordBatch&) { return CU_GRAPH_NODE_TYPE_BATCH_MEM_OP; },
                          [](const op::HostFunction&) { return CU_GRAPH_NODE_TYPE_HOST; },
                          [](const op::Callback&) { return CU_GRAPH_NODE_TYPE_HOST; },
                          [](const op::Launch&) { return CU_GRAPH_NODE_TYPE_KERNEL; },
                          [](const op::Allocate&) { return CU_GRAPH_NODE_TYPE_MEM_ALLOC; },
                          [](const op::MapTiles&) { return CU_GRAPH_NODE_TYPE_EMPTY; },
                          [](const op::Patch&) { return CU_GRAPH_NODE_TYPE_EMPTY; },
                          [](const op::ChildGraph&) { return CU_GRAPH_NODE_TYPE_GRAPH; },
                          [](const op::Conditional&) { return NodeParameters::kConditionalType; },
                          [](const op::Free&) { return CU_GRAPH_NODE_TYPE_MEM_FREE; },
                          [](const op::RecordEvent&) { return CU_GRAPH_NODE_TYPE_EVENT_RECORD; },
                          [](const op::AwaitEvent&) { return CU_GRAPH_NODE_TYPE_WAIT_EVENT; }},
                    operation);
}

WorkPtr NewWork(Operation operation, const char* made_by, NoteId stack) {
  const auto* launch = std::get_if<op::Launch>(&operation);
  const char* name = launch != nullptr ? launch->function->kernel->name.c_str() : made_by;
  return std::make_shared<const Work>(Work{std::move(operation), name, stack});
}

TaskPtr Schedule(Process& process, const Stream& stream, const ContextPtr& context, WorkPtr work,
                 Occasion occasion, const std::vector<TaskPtr>& after) {
  CUstream implicit =
      stream.context->default_stream.get() == &stream ? CU_STREAM_LEGACY : CU_STREAM_PER_THREAD;
  Activity described{stream.id, stream.handle != nullptr ? stream.handle : implicit, context,
                     PurposeOf(*work)};
  if (process.checker != nullptr) described.past = process.checker->KnownToHost();
  if (OnlyOrdersWork(work->operation))
    return process.scheduler.Add(after, nullptr, nullptr, std::move(described));

  Lane* lane = LaneFor(process, *context, work->operation, occasion);
  auto step = [&process, work = std::move(work), occasion, progress = std::size_t{0},
               start = Task::Clock::time_point(), checked = std::shared_ptr<checks::CheckedWork>()](
                  Lock& lock, Activity& activity) mutable {
    internal::TraceWriter* trace = process.instance.watcher.trace();
    if (trace != nullptr && start == Task::Clock::time_point()) start = Task::Clock::now();
    if (process.checker != nullptr && checked == nullptr)
      checked = BeginChecking(process, *work, activity);
    if (!Execute(work->operation,
                 {process, *activity.context, lock, activity, occasion, progress, checked.get()}))
      return false;
    if (checked != nullptr) activity.past = checked->End();
    if (trace != nullptr) trace->OnStream(activity.stream_id, activity.stream, work->name, start);
    return true;
  };
  return process.scheduler.Add(after, std::move(step), lane, std::move(described));
}

}  // namespace cuseam::model
