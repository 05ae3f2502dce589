#include "cuseam/fake_driver/harness/argument_readers.h"

#include <cstring>
#include <ranges>

namespace cuseam::model::dated {
namespace {

// Fields are read by offset where the toolkit of the build may call them reserved.
template <class T>
T FieldAt(const void* structure, std::size_t offset = 0) {
  T field;
  std::memcpy(&field, static_cast<const char*>(structure) + offset, sizeof field);
  return field;
}

template <class T>
void AddIfSet(Needs& needs, const declared::Declaration& field, const void* structure,
              std::size_t offset) {
  if (FieldAt<T>(structure, offset) != T{}) needs.Add(field);
}

// A caller's enumeration may hold any number.
template <class Enumeration>
int NumberIn(const Enumeration& value) {
  return FieldAt<int>(&value);
}

bool IsAnyHost(const CUmemLocation& location) {
  return NumberIn(location.type) == declared::k_CU_MEM_LOCATION_TYPE_HOST.value;
}

// The driver takes any number for a cluster's scheduling policy here, unlike in a function's.
void LaunchSetting(Needs& needs, int id, const CUlaunchAttributeValue& value) {
  if (id == declared::k_CU_LAUNCH_ATTRIBUTE_SHARED_MEMORY_MODE.value)
    needs.AddValue(declared::MembersOf("CUsharedMemoryMode"), FieldAt<int>(&value));
}

void ConditionalNode(Needs& needs, const void* node) {
  const int type = FieldAt<int>(node, 8);
  needs.AddValue(declared::MembersOf("CUgraphConditionalNodeType"), type);
  if (type == declared::k_CU_GRAPH_COND_TYPE_IF.value && FieldAt<unsigned>(node, 12) == 2)
    needs.Add(behaviour::kElseBodies);
}

}  // namespace

void Needs::Add(const behaviour::Date& date, const char* name) {
  if (date.IsIn(release_)) return;
  release_ = date.first_release;
  newest_ = name;
}

void Needs::AddValue(Family family, std::int64_t value) {
  for (const declared::Declaration& member : std::views::reverse(family)) {
    if (value == 0 || member.IsIn(release_)) return;
    if (member.value == value) Add(member);
  }
}

void Needs::AddFlags(Family family, std::uint64_t flags) {
  for (const declared::Declaration& member : std::views::reverse(family)) {
    if (member.IsIn(release_)) return;
    if ((flags & member.value) != 0) Add(member);
  }
}

void Location(Needs& needs, const CUmemLocation& location) {
  needs.AddValue(declared::MembersOf("CUmemLocationType"), NumberIn(location.type));
}

// Other advice ignores the location.
void AdvisedLocation(Needs& needs, const CUmemLocation& location) {
  const int advice = NumberIn(*needs.call().Find<CUmem_advise>("CUmem_advise advice"));
  if (advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY)
    Location(needs, location);
}

void Grant(Needs& needs, const CUmemAccessDesc& grant) { Location(needs, grant.location); }

void VirtualLocation(Needs& needs, const CUmemLocation& location) {
  Location(needs, location);
  if (IsAnyHost(location)) needs.Add(behaviour::kHostVirtualMemory);
}

void VirtualGrant(Needs& needs, const CUmemAccessDesc& grant) {
  VirtualLocation(needs, grant.location);
}

void Allocation(Needs& needs, const CUmemAllocationProp& properties) {
  needs.AddValue(kAllocationTypes, NumberIn(properties.type));
  needs.AddFlags(kHandleTypes, NumberIn(properties.requestedHandleTypes));
  VirtualLocation(needs, properties.location);
  needs.AddFlags({&declared::k_CU_MEM_CREATE_USAGE_HW_DECOMPRESS, 1}, properties.allocFlags.usage);
}

void Pool(Needs& needs, const CUmemPoolProps& properties) {
  needs.AddValue(kAllocationTypes, NumberIn(properties.allocType));
  needs.AddFlags(kHandleTypes, NumberIn(properties.handleTypes));
  Location(needs, properties.location);
  if (IsAnyHost(properties.location)) needs.Add(behaviour::kHostPools);
  AddIfSet<std::size_t>(needs, declared::k_CUmemPoolProps_maxSize, &properties, 24);
  AddIfSet<std::uint16_t>(needs, declared::k_CUmemPoolProps_usage, &properties, 32);
  needs.AddFlags({&declared::k_CU_MEM_POOL_CREATE_USAGE_HW_DECOMPRESS, 1},
                 FieldAt<std::uint16_t>(&properties, 32));
  AddIfSet<std::uint8_t>(needs, declared::k_CUmemPoolProps_gpuDirectRDMACapable, &properties, 34);
}

void Multicast(Needs& needs, const CUmulticastObjectProp& properties) {
  needs.AddFlags(kHandleTypes, properties.handleTypes);
}

void Array(Needs& needs, const CUDA_ARRAY_DESCRIPTOR& shape) {
  needs.AddValue(kArrayFormats, NumberIn(shape.Format));
}

void Array3d(Needs& needs, const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  static constexpr declared::Declaration kFlags[] = {declared::k_CUDA_ARRAY3D_DEFERRED_MAPPING,
                                                     declared::k_CUDA_ARRAY3D_VIDEO_ENCODE_DECODE};
  needs.AddValue(kArrayFormats, NumberIn(shape.Format));
  needs.AddFlags(kFlags, shape.Flags);
}

void Texels(Needs& needs, const CUDA_RESOURCE_DESC& resource) {
  if (NumberIn(resource.resType) == CU_RESOURCE_TYPE_LINEAR)
    needs.AddValue(kArrayFormats, NumberIn(resource.res.linear.format));
  if (NumberIn(resource.resType) == CU_RESOURCE_TYPE_PITCH2D)
    needs.AddValue(kArrayFormats, NumberIn(resource.res.pitch2D.format));
}

void Sampler(Needs& needs, const CUDA_TEXTURE_DESC& sampler) {
  needs.AddFlags({&declared::k_CU_TRSF_SEAMLESS_CUBEMAP, 1}, sampler.flags);
}

void Resource(Needs& needs, const CUdevResource& resource) {
  needs.AddValue(kResourceTypes, NumberIn(resource.type));
}

void ResourceCount(Needs& needs, const unsigned& count) {
  if (count > 1) needs.Add(behaviour::kMergedResources);
}

void Group(Needs& needs, const CU_DEV_SM_RESOURCE_GROUP_PARAMS& request) {
  needs.AddFlags(declared::MembersOf("CUdevSmResourceGroup_flags"), request.flags);
}

void GreenFlags(Needs& needs, const unsigned& flags) {
  if (flags == 0) needs.Add(declared::k_CU_GREEN_CTX_NONE);
}

void JitOptions(Needs& needs, const void* options, std::size_t count) {
  void** const* values = needs.call().Find<void**>("void** jit_values");
  if (values == nullptr) values = needs.call().Find<void**>("void** values");
  if (*values == nullptr) return;
  for (std::size_t i = 0; i < count; ++i) {
    const int option = FieldAt<int>(options, i * sizeof(CUjit_option));
    needs.AddValue(declared::MembersOf("CUjit_option"), option);
    if (option == CU_JIT_TARGET)
      needs.AddValue(declared::MembersOf("CUjit_target"), FieldAt<int>(*values + i));
  }
}

// The driver refuses a longer batch without reading it.
void WordOperations(Needs& needs, const void* operations, std::size_t count) {
  constexpr std::size_t kLongestBatch = 255;
  if (operations == nullptr || count > kLongestBatch) return;
  for (std::size_t i = 0; i < count; ++i) {
    needs.AddValue(declared::MembersOf("CUstreamBatchMemOpType"),
                   FieldAt<int>(operations, i * sizeof(CUstreamBatchMemOpParams)));
  }
}

void FunctionSetting(Needs& needs, const int& value) {
  const auto* attribute = needs.call().Find<CUfunction_attribute>("CUfunction_attribute attribute");
  if (NumberIn(*attribute) == CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE)
    needs.AddValue(declared::MembersOf("CUclusterSchedulingPolicy"), value);
}

void StreamAttribute(Needs& needs, const int& id) {
  needs.AddValue(kLaunchAttributes, id);
  if (id == CU_LAUNCH_ATTRIBUTE_PRIORITY) needs.Add(behaviour::kPriorityOutsideGraphs);
}

void NodeSetting(Needs& needs, const CUlaunchAttributeValue& value) {
  const auto* id = needs.call().Find<CUkernelNodeAttrID>("CUkernelNodeAttrID attribute");
  LaunchSetting(needs, NumberIn(*id), value);
}

void Launch(Needs& needs, const CUlaunchConfig& config) {
  if (config.attrs == nullptr) return;
  for (const CUlaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    StreamAttribute(needs, NumberIn(attribute.id));
    LaunchSetting(needs, NumberIn(attribute.id), attribute.value);
  }
}

void AllocationNode(Needs& needs, const CUDA_MEM_ALLOC_NODE_PARAMS& node) {
  Pool(needs, node.poolProps);
  if (node.accessDescs == nullptr) return;
  for (const CUmemAccessDesc& grant : std::span(node.accessDescs, node.accessDescCount))
    Grant(needs, grant);
}

void WordsNode(Needs& needs, const CUDA_BATCH_MEM_OP_NODE_PARAMS& node) {
  WordOperations(needs, node.paramArray, node.count);
}

void MemsetUpdate(Needs& needs, const CUDA_MEMSET_NODE_PARAMS& node) {
  if (node.height > 1) needs.Add(behaviour::kUpdatesOf2dMemsets);
}

void Instantiation(Needs& needs, const CUDA_GRAPH_INSTANTIATE_PARAMS& parameters) {
  needs.AddFlags(kInstantiationFlags, parameters.flags);
}

void Node(Needs& needs, const CUgraphNodeParams& node) {
  const void* member =
      reinterpret_cast<const char*>(&node) + offsetof(CUgraphNodeParams, reserved1);
  needs.AddValue(declared::MembersOf("CUgraphNodeType"), NumberIn(node.type));
  switch (NumberIn(node.type)) {
    case CU_GRAPH_NODE_TYPE_HOST:
      AddIfSet<unsigned>(needs, declared::k_CUDA_HOST_NODE_PARAMS_v2_syncMode, member, 16);
      return AddIfSet<std::uintptr_t>(needs, declared::k_CUDA_HOST_NODE_PARAMS_v2_ctx, member, 24);
    case CU_GRAPH_NODE_TYPE_GRAPH:
      return AddIfSet<unsigned>(needs, declared::k_CUDA_CHILD_GRAPH_NODE_PARAMS_ownership, member,
                                8);
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
      return AddIfSet<std::uintptr_t>(needs, declared::k_CUDA_EVENT_RECORD_NODE_PARAMS_ctx, member,
                                      8);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
      return AllocationNode(needs, FieldAt<CUDA_MEM_ALLOC_NODE_PARAMS>(member));
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
      return WordsNode(needs, FieldAt<CUDA_BATCH_MEM_OP_NODE_PARAMS>(member));
    case declared::k_CU_GRAPH_NODE_TYPE_CONDITIONAL.value:
      return ConditionalNode(needs, member);
    default:
      return;
  }
}

}  // namespace cuseam::model::dated
