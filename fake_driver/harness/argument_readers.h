// Internal to dated_arguments.cc: what a value of each type asks of a release.
#ifndef CUSEAM_FAKE_DRIVER_HARNESS_ARGUMENT_READERS_H_
#define CUSEAM_FAKE_DRIVER_HARNESS_ARGUMENT_READERS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "cuseam/driver/invocation.h"
#include "cuseam/fake_driver/profiles/declarations.h"

namespace cuseam::model::dated {

// The members of one enumeration or set of flags, oldest first.
using Family = std::span<const declared::Declaration>;

// Keeps the newest of the things that a call uses and a release lacks.
class Needs {
 public:
  Needs(int release, const internal::AnyCall& call) : release_(release), call_(call) {}

  const internal::AnyCall& call() const { return call_; }
  int release() const { return release_; }
  const char* newest() const { return newest_; }  // Null while the release has them all.

  void Add(const declared::Declaration& used) { Add(used, used.name); }
  void Add(const behaviour::Behaviour& used) { Add(used, used.summary); }

  // Each takes 0 to ask for nothing.
  void AddValue(Family family, std::int64_t value);
  void AddFlags(Family family, std::uint64_t flags);

 private:
  void Add(const behaviour::Date& date, const char* name);

  int release_;
  const internal::AnyCall& call_;
  const char* newest_ = nullptr;
};

inline constexpr Family kAllocationTypes = declared::MembersOf("CUmemAllocationType");
inline constexpr Family kArrayFormats = declared::MembersOf("CUarray_format");
inline constexpr Family kContextFlags = declared::MembersOf("CUctx_flags");
inline constexpr Family kDeviceAttributes = declared::MembersOf("CUdevice_attribute");
inline constexpr Family kDotFlags = declared::MembersOf("CUgraphDebugDot_flags");
inline constexpr Family kFunctionAttributes = declared::MembersOf("CUfunction_attribute");
inline constexpr Family kHandleTypes = declared::MembersOf("CUmemAllocationHandleType");
inline constexpr Family kInstantiationFlags = declared::MembersOf("CUgraphInstantiate_flags");
inline constexpr Family kLaunchAttributes = declared::MembersOf("CUlaunchAttributeID");
inline constexpr Family kLimits = declared::MembersOf("CUlimit");
inline constexpr Family kPeerAttributes = declared::MembersOf("CUdevice_P2PAttribute");
inline constexpr Family kPointerAttributes = declared::MembersOf("CUpointer_attribute");
inline constexpr Family kPoolAttributes = declared::MembersOf("CUmemPool_attribute");
inline constexpr Family kRangeAttributes = declared::MembersOf("CUmem_range_attribute");
inline constexpr Family kRangeFlags = declared::MembersOf("CUmemRangeFlags");
inline constexpr Family kResourceTypes = declared::MembersOf("CUdevResourceType");
inline constexpr Family kSplitFlags = declared::MembersOf("CUdevSmResourceSplitByCount_flags");
inline constexpr Family kSwizzles = declared::MembersOf("CUtensorMapSwizzle");
inline constexpr Family kTensorTypes = declared::MembersOf("CUtensorMapDataType");

template <const Family& family>
void Enumerator(Needs& needs, const int& value) {
  needs.AddValue(family, value);
}

template <const Family& family>
void Flags(Needs& needs, const unsigned& flags) {
  needs.AddFlags(family, flags);
}

template <const Family& family>
void WideFlags(Needs& needs, const unsigned long long& flags) {
  needs.AddFlags(family, flags);
}

// Memory.
void Location(Needs& needs, const CUmemLocation& location);
void AdvisedLocation(Needs& needs, const CUmemLocation& location);
void Grant(Needs& needs, const CUmemAccessDesc& grant);
void VirtualLocation(Needs& needs, const CUmemLocation& location);
void VirtualGrant(Needs& needs, const CUmemAccessDesc& grant);
void Allocation(Needs& needs, const CUmemAllocationProp& properties);
void Pool(Needs& needs, const CUmemPoolProps& properties);
void Multicast(Needs& needs, const CUmulticastObjectProp& properties);

// Arrays and textures.
void Array(Needs& needs, const CUDA_ARRAY_DESCRIPTOR& shape);
void Array3d(Needs& needs, const CUDA_ARRAY3D_DESCRIPTOR& shape);
void Texels(Needs& needs, const CUDA_RESOURCE_DESC& resource);
void Sampler(Needs& needs, const CUDA_TEXTURE_DESC& sampler);

// Green contexts.
void Resource(Needs& needs, const CUdevResource& resource);
void ResourceCount(Needs& needs, const unsigned& count);
void Group(Needs& needs, const CU_DEV_SM_RESOURCE_GROUP_PARAMS& request);
void GreenFlags(Needs& needs, const unsigned& flags);

// Kernels and streams. Two are given a whole array, since they need more than each element.
void JitOptions(Needs& needs, const void* options, std::size_t count);
void WordOperations(Needs& needs, const void* operations, std::size_t count);
void FunctionSetting(Needs& needs, const int& value);
void StreamAttribute(Needs& needs, const int& id);
void NodeSetting(Needs& needs, const CUlaunchAttributeValue& value);
void Launch(Needs& needs, const CUlaunchConfig& config);

// Graphs.
void AllocationNode(Needs& needs, const CUDA_MEM_ALLOC_NODE_PARAMS& node);
void WordsNode(Needs& needs, const CUDA_BATCH_MEM_OP_NODE_PARAMS& node);
void MemsetUpdate(Needs& needs, const CUDA_MEMSET_NODE_PARAMS& node);
void Instantiation(Needs& needs, const CUDA_GRAPH_INSTANTIATE_PARAMS& parameters);
void Node(Needs& needs, const CUgraphNodeParams& node);

}  // namespace cuseam::model::dated

#endif  // CUSEAM_FAKE_DRIVER_HARNESS_ARGUMENT_READERS_H_
