#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/kernels/kernel_choice.h"
#include "cuseam/fake_driver/model/kernels/launch_request.h"
#include "cuseam/fake_driver/model/kernels/running_kernel.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

// The arguments come one by one, or packed in a buffer that `extra` names.
std::vector<std::byte> CopyArguments(const LaunchRequest& request, const images::Kernel& kernel) {
  std::vector<std::byte> packed(kernel.ParameterBytes());
  const void* buffer = nullptr;
  const std::size_t* size = nullptr;
  for (void** item = request.extra; item != nullptr && *item != CU_LAUNCH_PARAM_END; item += 2) {
    Require(*item == CU_LAUNCH_PARAM_BUFFER_POINTER || *item == CU_LAUNCH_PARAM_BUFFER_SIZE,
            "a key in `extra` is unknown");
    if (*item == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = item[1];
    if (*item == CU_LAUNCH_PARAM_BUFFER_SIZE) size = static_cast<const std::size_t*>(item[1]);
  }
  if (buffer != nullptr) {
    Require(request.arguments == nullptr,
            "the arguments are given both one by one and in a buffer");
    Require(size != nullptr, "the buffer of arguments has no size");
    Require(*size <= packed.size(), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
            "the buffer of arguments is larger than the kernel's parameters");
    std::copy_n(static_cast<const std::byte*>(buffer), *size, packed.begin());
    return packed;
  }
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    Require(request.arguments != nullptr, "the kernel has parameters, and no arguments are given");
    Require(request.arguments[i] != nullptr, "the pointer to an argument is null");
    std::memcpy(packed.data() + kernel.parameters[i].offset, request.arguments[i],
                kernel.parameters[i].size);
  }
  return packed;
}

// An event that stands for a moment within a kernel.
struct KernelEvent {
  EventPtr event;
  CUgraphEdgeData edge;  // That leads from that moment, in a capture.
};

// The attributes that bear on other work, and not on the kernel.
struct Overlaps {
  bool with_previous = false;
  std::vector<KernelEvent> events;
};

KernelEvent FindKernelEvent(Call& call, const Stream& stream, Attribute id,
                            const CUlaunchAttributeValue& value) {
  const EventPtr event = FindEvent(call, value.programmaticEvent.event);
  const auto flags = static_cast<unsigned>(value.programmaticEvent.flags);
  Require((event->flags & CU_EVENT_DISABLE_TIMING) != 0, CUDA_ERROR_NOT_SUPPORTED,
          "an event of a launch needs CU_EVENT_DISABLE_TIMING");
  Require(flags <= CU_EVENT_RECORD_EXTERNAL, "the flags of an event are unknown");
  Require(flags == 0 || stream.capture != nullptr, CUDA_ERROR_ILLEGAL_STATE,
          "the external flag is only for a stream that is capturing");
  if (flags != 0) call.NotModelled("an external event");
  Require(event->context == OwnerOf(stream.context), CUDA_ERROR_INVALID_HANDLE,
          "an event and the stream belong to different contexts");
  if (id == Attribute::kCompletionEvent) return {event, {.from_port = Edge::kLaunchOrderPort}};
  return {event, {.from_port = Edge::kProgrammaticPort, .type = Edge::kProgrammaticType}};
}

void Apply(Call& call, const Stream& stream, const CUlaunchAttribute& attribute,
           LaunchAttributes& attributes, Overlaps& overlaps) {
  const auto id = static_cast<Attribute>(attribute.id);
  Require(IsKnown(id) && id != Attribute::kSyncPolicy,
          "an attribute is not one that this driver takes for a launch");
  if (id == Attribute::kUpdatableNode) {
    Require(stream.capture != nullptr, CUDA_ERROR_NOT_SUPPORTED,
            "only a captured launch can be a node that the device updates");
    RequireNoDeviceUpdates(call, attribute.value);
  } else if (id == Attribute::kPreferredCluster) {
    attributes.preferred_cluster = MemberOf<images::Extent>(attribute.value);
  } else if (id == Attribute::kOverlapsPrevious) {
    overlaps.with_previous = MemberOf<int>(attribute.value) != 0;
  } else if (id == Attribute::kProgrammaticEvent || id == Attribute::kCompletionEvent) {
    overlaps.events.push_back(FindKernelEvent(call, stream, id, attribute.value));
  } else {
    SetLaunchAttribute(*stream.context, attributes, id, attribute.value);
  }
}

// The launch's own policy, or else its function's, or else to spread.
void ChooseClusterScheduling(op::Launch& launch) {
  unsigned& policy = launch.attributes.cluster_scheduling;
  Require(policy <= CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING,
          "the policy for scheduling clusters is unknown");
  if (policy == CU_CLUSTER_SCHEDULING_POLICY_DEFAULT)
    policy = TraitsOf(*launch.function).Get(CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE);
  if (policy == CU_CLUSTER_SCHEDULING_POLICY_DEFAULT) policy = CU_CLUSTER_SCHEDULING_POLICY_SPREAD;
}

// No kernel starts before the one that it follows has ended. A graph only records that it may.
void SubmitLaunch(Call& call, const StreamPtr& stream, op::Launch launch,
                  const Overlaps& overlaps) {
  for (Edge& edge : stream->capture_frontier) {
    if (overlaps.with_previous && IsPlain(edge.data) &&
        edge.node->type() == CU_GRAPH_NODE_TYPE_KERNEL)
      edge.data = {.from_port = Edge::kProgrammaticPort, .type = Edge::kProgrammaticType};
  }
  const TaskPtr task = Submit(call, stream, std::move(launch));
  for (const auto& [event, edge] : overlaps.events) {
    if (stream->capture == nullptr) {
      MarkRecorded(call.process(), *event, task);
      continue;
    }
    event->capture = stream->capture;
    event->capture_frontier = {{stream->capture_frontier.front().node, edge}};
  }
}

// Applying the attributes again, after a pause to decode, gives the same request.
void CheckAndSubmit(Call& call, CUstream handle, LaunchRequest request,
                    std::span<const CUlaunchAttribute> attributes = {}) {
  const StreamPtr stream = FindStream(call, handle);
  request.attributes.hints = stream->hints;
  Overlaps overlaps;
  for (const CUlaunchAttribute& attribute : attributes)
    Apply(call, *stream, attribute, request.attributes, overlaps);
  std::optional<op::Launch> launch = PrepareLaunch(call, stream->context, request);
  if (!launch) return CheckAndSubmit(call, handle, request, attributes);
  ChooseClusterScheduling(*launch);
  call.process().kernels.output.Flush();
  SubmitLaunch(call, stream, *std::move(launch), overlaps);
}

}  // namespace

std::optional<op::Launch> PrepareLaunch(Call& call, const ContextPtr& context,
                                        const LaunchRequest& request) {
  const std::shared_ptr<Function> function = FindFunctionOrKernel(call, request.function, context);
  Require(function->context == OwnerOf(context), CUDA_ERROR_INVALID_HANDLE,
          "the function was loaded in another context than the stream's");
  op::Launch launch = {.function = function,
                       .grid = request.grid,
                       .block = request.block,
                       .dynamic_shared = request.dynamic_shared,
                       .attributes = request.attributes};
  CheckShapeOfLaunch(*context, launch);
  Require(function->kernel->ParameterBytes() <= images::kSmallParameterSpace ||
              call.Has(behaviour::kLargeKernelParameters),
          CUDA_ERROR_NOT_SUPPORTED, "more than 4,352 bytes of parameters need driver 12.1");
  launch.arguments = CopyArguments(request, *function->kernel);
  launch.came_packed = request.arguments == nullptr && request.extra != nullptr;
  if (DecodeIfNeeded(call, *function)) return std::nullopt;
  ChooseWhatRuns(call.process(), launch);
  function->is_loaded = true;
  return launch;
}

void RequireNoDeviceUpdates(Call& call, const CUlaunchAttributeValue& value) {
  if (MemberOf<int>(value) != 0) call.NotModelled("a node that the device can update");
}

void Run(const op::Launch& launch, Execution& execution) {
  if (launch.stand_in != nullptr) return RunStandIn(launch, execution);
  if (launch.program != nullptr) return RunProgram(launch, execution);
  NoteSkipped(execution.process, launch);
  execution.process.notices.journal().Append(NoteKind::kKernelSkipped,
                                             launch.function->kernel->name);
}

void LaunchKernel(Call& call, CUfunction function, unsigned grid_x, unsigned grid_y,
                  unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                  unsigned dynamic_shared, CUstream stream, void** arguments, void** extra) {
  CheckAndSubmit(call, stream,
                 {function,
                  {grid_x, grid_y, grid_z},
                  {block_x, block_y, block_z},
                  dynamic_shared,
                  arguments,
                  extra});
}

void LaunchCooperativeKernel(Call& call, CUfunction function, unsigned grid_x, unsigned grid_y,
                             unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                             unsigned dynamic_shared, CUstream stream, void** arguments) {
  CheckAndSubmit(call, stream,
                 {function,
                  {grid_x, grid_y, grid_z},
                  {block_x, block_y, block_z},
                  dynamic_shared,
                  arguments,
                  nullptr,
                  {.cooperative = 1}});
}

void LaunchKernelEx(Call& call, const CUlaunchConfig* config, CUfunction function, void** arguments,
                    void** extra) {
  Require(config != nullptr, "the configuration is null");
  Require(config->numAttrs == 0 || config->attrs != nullptr, "the array of attributes is null");
  CheckAndSubmit(call, config->hStream,
                 {function,
                  {config->gridDimX, config->gridDimY, config->gridDimZ},
                  {config->blockDimX, config->blockDimY, config->blockDimZ},
                  config->sharedMemBytes,
                  arguments,
                  extra},
                 {config->attrs, config->numAttrs});
}

}  // namespace cuseam::model
