#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/graphs/node_contents.h"
#include "cuseam/fake_driver/model/kernels/launch_request.h"

namespace cuseam::model {
namespace {

// It leaves the rest of the value as it was.
template <class T>
bool WriteMember(CUlaunchAttributeValue& value, const T& member) {
  std::memcpy(&value, &member, sizeof member);
  return true;
}

unsigned UpTo(unsigned last, const CUlaunchAttributeValue& value, const char* otherwise) {
  Require(MemberOf<unsigned>(value) <= last, otherwise);
  return MemberOf<unsigned>(value);
}

CUaccessPolicyWindow CheckWindow(const GpuModel& gpu, const CUaccessPolicyWindow& window) {
  Require(std::cmp_less_equal(window.num_bytes,
                              gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE)),
          "the window is larger than the GPU allows");
  Require(window.hitRatio >= 0 && window.hitRatio <= 1,
          "the window's ratio of hits is not from 0 to 1");
  Require(window.missProp != CU_ACCESS_PROPERTY_PERSISTING, "a window's misses cannot persist");
  return window;
}

Attribute KnownAttribute(Call& call, CUlaunchAttributeID id, const CUlaunchAttributeValue* value) {
  if (value == nullptr)
    call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given a null pointer for the value");
  Require(IsKnown(static_cast<Attribute>(id)), "this driver does not know the attribute");
  return static_cast<Attribute>(id);
}

constexpr char kNotOfAStream[] = "a stream does not have the attribute";
constexpr char kNotOfANode[] = "a kernel node does not have the attribute";

const op::Launch& LaunchOf(const GraphNode& node) {
  return std::get<op::Launch>(node.content.work->operation);
}

// The launch is checked again, since its attributes limit its shape.
void GiveAttributes(Call& call, GraphNode& node, const LaunchAttributes& attributes) {
  op::Launch launch = LaunchOf(node);
  launch.attributes = attributes;
  CheckShapeOfLaunch(*node.content.context, launch);
  node.content.work = NewWork(std::move(launch), call.facts().name);
}

}  // namespace

bool IsKnown(Attribute id) {
  using enum Attribute;
  return id <= kCarveout || (id >= kNvlinkScheduling && id <= kSharedMemoryMode);
}

bool GetHint(const Hints& hints, Attribute id, CUlaunchAttributeValue& value) {
  switch (id) {
    case Attribute::kAccessWindow:
      return WriteMember(value, hints.window);
    case Attribute::kPriority:
      return WriteMember(value, ClampPriority(hints.priority));
    case Attribute::kSyncDomainMap:
      return WriteMember(value, hints.sync_domains);
    case Attribute::kSyncDomain:
      return WriteMember(value, hints.sync_domain);
    default:
      return false;
  }
}

bool SetHint(const Context& context, Hints& hints, Attribute id,
             const CUlaunchAttributeValue& value) {
  const GpuModel& gpu = *context.device->model;
  if (id == Attribute::kAccessWindow) {
    hints.window = CheckWindow(gpu, value.accessPolicyWindow);
  } else if (id == Attribute::kPriority) {
    hints.priority = value.priority;
  } else if (id == Attribute::kSyncDomainMap) {
    const auto domains = MemberOf<decltype(hints.sync_domains)>(value);
    // A GPU with one domain takes the default map, whose second is 1.
    Require(std::ranges::max(domains) <
                std::max(gpu.Attribute(CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT), 2),
            "the GPU does not have a domain of the map");
    hints.sync_domains = domains;
  } else if (id == Attribute::kSyncDomain) {
    hints.sync_domain = UpTo(1, value, "the domain is neither the default nor the remote one");
  } else {
    return false;
  }
  return true;
}

bool GetLaunchAttribute(const LaunchAttributes& attributes, Attribute id,
                        CUlaunchAttributeValue& value) {
  switch (id) {
    case Attribute::kCooperative:
      return WriteMember(value, attributes.cooperative);
    case Attribute::kCluster:
      return WriteMember(value, attributes.cluster.value_or(images::Extent{}));
    case Attribute::kClusterScheduling:
      return WriteMember(value, attributes.cluster_scheduling);
    case Attribute::kCarveout:
      return WriteMember(value, attributes.carveout);
    case Attribute::kClusterMode:
      return WriteMember(value, attributes.cluster_mode);
    case Attribute::kSharedMemoryMode:
      return WriteMember(value, attributes.shared_memory_mode);
    default:
      return GetHint(attributes.hints, id, value);
  }
}

bool SetLaunchAttribute(const Context& context, LaunchAttributes& attributes, Attribute id,
                        const CUlaunchAttributeValue& value) {
  if (id == Attribute::kCooperative) {
    attributes.cooperative = value.cooperative;
  } else if (id == Attribute::kCluster) {
    attributes.cluster = MemberOf<images::Extent>(value);
    if (attributes.cluster == images::Extent{}) attributes.cluster.reset();
  } else if (id == Attribute::kClusterScheduling) {
    attributes.cluster_scheduling = MemberOf<unsigned>(value);
  } else if (id == Attribute::kCarveout) {
    attributes.carveout = UpTo(100, value, "the carve-out is not from 0 to 100");
  } else if (id == Attribute::kNvlinkScheduling) {
    UpTo(1, value, "the value is neither 0 nor 1");  // Nothing can read it back.
  } else if (id == Attribute::kClusterMode || id == Attribute::kSharedMemoryMode) {
    (id == Attribute::kClusterMode ? attributes.cluster_mode : attributes.shared_memory_mode) =
        static_cast<LaunchAttributes::Portability>(
            UpTo(2, value, "the mode of an attribute is unknown"));
  } else {
    return SetHint(context, attributes.hints, id, value);
  }
  return true;
}

void StreamGetAttribute(Call& call, CUstream stream, CUstreamAttrID attribute,
                        CUstreamAttrValue* value) {
  const StreamPtr found = FindStream(call, stream);
  const Attribute id = KnownAttribute(call, attribute, value);
  Require(id == Attribute::kSyncPolicy ? WriteMember(*value, found->sync_policy)
                                       : GetHint(found->hints, id, *value),
          kNotOfAStream);
}

void StreamSetAttribute(Call& call, CUstream stream, CUstreamAttrID attribute,
                        const CUstreamAttrValue* value) {
  const StreamPtr found = FindStream(call, stream);
  const Attribute id = KnownAttribute(call, attribute, value);
  if (id == Attribute::kSyncPolicy) {
    const int policy = MemberOf<int>(*value);
    Require(policy >= CU_SYNC_POLICY_AUTO && policy <= CU_SYNC_POLICY_BLOCKING_SYNC,
            "the policy is unknown");
    found->sync_policy = policy;
    return;
  }
  Require(SetHint(*found->context, found->hints, id, *value), kNotOfAStream);
  found->hints.priority = ClampPriority(*found->context->device->model, found->hints.priority);
}

void StreamCopyAttributes(Call& call, CUstream to, CUstream from) {
  const StreamPtr target = FindStream(call, to);
  const StreamPtr source = FindStream(call, from);
  Require(OwnerOf(target->context) == OwnerOf(source->context),
          "the streams belong to different contexts");
  target->hints = source->hints;
  target->sync_policy = source->sync_policy;
}

void GraphKernelNodeGetAttribute(Call& call, CUgraphNode node, CUkernelNodeAttrID attribute,
                                 CUkernelNodeAttrValue* value) {
  const op::Launch& launch = LaunchOf(*FindNodeOfType(call, node, CU_GRAPH_NODE_TYPE_KERNEL));
  const Attribute id = KnownAttribute(call, attribute, value);
  if (id != Attribute::kUpdatableNode)
    return Require(GetLaunchAttribute(launch.attributes, id, *value), kNotOfANode);
  // No node is one that the device can update, so the flag and the handle after it are null.
  WriteMember(*value, 0);
  std::memset(reinterpret_cast<char*>(value) + sizeof(void*), 0, sizeof(void*));
}

void GraphKernelNodeSetAttribute(Call& call, CUgraphNode node, CUkernelNodeAttrID attribute,
                                 const CUkernelNodeAttrValue* value) {
  GraphNode& found = *FindNodeOfType(call, node, CU_GRAPH_NODE_TYPE_KERNEL);
  const Attribute id = KnownAttribute(call, attribute, value);
  if (id == Attribute::kUpdatableNode) return RequireNoDeviceUpdates(call, *value);
  LaunchAttributes attributes = LaunchOf(found).attributes;
  Require(SetLaunchAttribute(*found.content.context, attributes, id, *value), kNotOfANode);
  GiveAttributes(call, found, attributes);
}

void GraphKernelNodeCopyAttributes(Call& call, CUgraphNode to, CUgraphNode from) {
  GraphNode& target = *FindNodeOfType(call, to, CU_GRAPH_NODE_TYPE_KERNEL);
  const GraphNode& source = *FindNodeOfType(call, from, CU_GRAPH_NODE_TYPE_KERNEL);
  Require(OwnerOf(target.content.context) == OwnerOf(source.content.context),
          "the nodes belong to different contexts");
  GiveAttributes(call, target, LaunchOf(source).attributes);
}

}  // namespace cuseam::model
