// The structures that Props gives, and the nodes that are made from them.

#include "cuseam/fake_driver/runtime/array_types.h"
#include "cuseam/fake_driver/runtime/types.h"
#include "cuseam/tests/conformance/argument_trials/props.h"

namespace cuseam::test {
namespace {

constexpr CUmemLocation kGpu = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
constexpr CUDA_HOST_NODE_PARAMS kHostNode = {[](void* /*data*/) {}, nullptr};

template <class Copy>
Copy PlainCopy(CUdeviceptr address) {
  Copy copy{};
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = address;
  copy.dstDevice = address + 512;
  copy.WidthInBytes = 16;
  copy.Height = 1;
  if constexpr (requires { copy.Depth; }) copy.Depth = 1;
  return copy;
}

CUDA_MEMSET_NODE_PARAMS FillNode(CUdeviceptr address) {
  return {.dst = address, .elementSize = 4, .width = 4, .height = 1};
}

CUstreamBatchMemOpParams WordWrite(CUdeviceptr address) {
  CUstreamBatchMemOpParams write{};
  write.writeValue.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32;
  write.writeValue.address = address;
  return write;
}

CUDA_MEM_ALLOC_NODE_PARAMS AllocationNode() {
  return {.poolProps = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED, .location = kGpu},
          .bytesize = 16};
}

}  // namespace

CUDA_ARRAY3D_DESCRIPTOR Props::ArrayShape() const {
  const unsigned flags = Is("Sparse")               ? CUDA_ARRAY3D_SPARSE
                         : Is("MemoryRequirements") ? CUDA_ARRAY3D_DEFERRED_MAPPING
                                                    : CUDA_ARRAY3D_SURFACE_LDST;
  return {32, 32, 0, CU_AD_FORMAT_FLOAT, 1, flags};
}

CUmemPoolProps Props::PoolProperties() {
  return {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
          .handleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
          .location = kGpu};
}

CUmemAllocationProp Props::MemoryProperties() {
  return {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
          .requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
          .location = kGpu};
}

CUDA_KERNEL_NODE_PARAMS Props::KernelNode() {
  return {Kernel(), 1, 1, 1, 1, 1, 1, 0, KernelArguments()};
}

// Of the kind that the function is for.
CUgraphNode Props::NewNode() {
  CUgraphNode node = nullptr;
  const auto add = [&](auto adder, auto... rest) {
    Must(adder(&node, Graph(), nullptr, 0, rest...));
  };
  const auto handle = [&]<class T>(const char* type, T /*tag*/) {
    return Valid({type, "child"}).template As<T>();
  };
  if (Is("Memcpy")) {
    add(cuGraphAddMemcpyNode, Keep(PlainCopy<CUDA_MEMCPY3D>(NewAddress())), context_);
  } else if (Is("Memset")) {
    add(cuGraphAddMemsetNode, Keep(FillNode(NewAddress())), context_);
  } else if (Is("HostNode|cuGraphNodeSetParams|cudaGraphNodeSetParams|ExecNodeSetParams")) {
    add(cuGraphAddHostNode, &kHostNode);
  } else if (Is("ChildGraph")) {
    add(cuGraphAddChildGraphNode, handle("CUgraph", CUgraph()));
  } else if (Is("EventRecord|EventWait")) {
    add(Is("Wait") ? cuGraphAddEventWaitNode : cuGraphAddEventRecordNode,
        handle("CUevent", CUevent()));
  } else if (Is("BatchMemOp")) {
    add(cuGraphAddBatchMemOpNode,
        Keep(CUDA_BATCH_MEM_OP_NODE_PARAMS{context_, 1, Keep(WordWrite(NewAddress())), 0}));
  } else if (Is("MemAllocNode|MemFreeNode")) {
    CUDA_MEM_ALLOC_NODE_PARAMS allocation = AllocationNode();
    add(cuGraphAddMemAllocNode, &allocation);
    if (Is("MemFreeNodeGet"))
      Must(cuGraphAddMemFreeNode(&node, Graph(), Keep(node), 1, allocation.dptr));
  } else {
    add(cuGraphAddKernelNode, Keep(KernelNode()));
  }
  return node;
}

std::optional<Argument> Props::Structure(const std::string& type) {
  if (type == "CUmemLocation") return kGpu;
  if (type == "CUmemLocation*") return Keep(kGpu);
  if (type == "CUmemAccessDesc*")
    return Keep(CUmemAccessDesc{kGpu, CU_MEM_ACCESS_FLAGS_PROT_READWRITE});
  if (type == "CUmemPoolProps*") return Keep(PoolProperties());
  if (type == "CUmemAllocationProp*") return Keep(MemoryProperties());
  if (type == "CUdevResource*") return AllSms();
  if (type == "CUDA_ARRAY3D_DESCRIPTOR*") return Keep(ArrayShape());
  if (type == "CUDA_ARRAY_DESCRIPTOR*")
    return Keep(CUDA_ARRAY_DESCRIPTOR{32, 32, CU_AD_FORMAT_FLOAT, 1});
  if (type == "CUDA_RESOURCE_VIEW_DESC*" && Is("Create")) return 0;
  if (type == "CUDA_RESOURCE_DESC*")
    return Keep(CUDA_RESOURCE_DESC{.res = {.array = {NewArray()}}});
  if (type == "CUDA_MEMCPY2D*") return Keep(PlainCopy<CUDA_MEMCPY2D>(NewAddress()));
  if (type == "CUDA_MEMCPY3D*") return Keep(PlainCopy<CUDA_MEMCPY3D>(NewAddress()));
  if (type == "CUDA_MEMCPY3D_PEER*") {
    CUDA_MEMCPY3D_PEER* copy = Keep(PlainCopy<CUDA_MEMCPY3D_PEER>(NewAddress()));
    copy->srcContext = copy->dstContext = context_;
    return copy;
  }
  if (type == "CUmemcpyAttributes*")
    return Keep(CUmemcpyAttributes{CU_MEMCPY_SRC_ACCESS_ORDER_STREAM});
  if (type == "CUDA_MEMCPY3D_BATCH_OP*") {
    const auto end = [&] {
      return CUmemcpy3DOperand{CU_MEMCPY_OPERAND_TYPE_POINTER, {.ptr = {NewAddress()}}};
    };
    return Keep(
        CUDA_MEMCPY3D_BATCH_OP{end(), end(), {16, 1, 1}, CU_MEMCPY_SRC_ACCESS_ORDER_STREAM});
  }
  if (type == "CU_DEV_SM_RESOURCE_GROUP_PARAMS*") return Keep(CU_DEV_SM_RESOURCE_GROUP_PARAMS{16});
  if (type == "CUstreamBatchMemOpParams*") return Keep(WordWrite(NewAddress()));
  if (type == "CUlaunchConfig*") return Keep(CUlaunchConfig{1, 1, 1, 1, 1, 1, 0, Stream()});
  if (type.starts_with("CUDA_KERNEL_NODE_PARAMS")) return Keep(KernelNode());
  if (type == "CUDA_MEMSET_NODE_PARAMS*") return Keep(FillNode(NewAddress()));
  if (type == "CUDA_HOST_NODE_PARAMS*") return Keep(kHostNode);
  if (type == "CUDA_MEM_ALLOC_NODE_PARAMS*") return Keep(AllocationNode());
  if (type == "CUDA_BATCH_MEM_OP_NODE_PARAMS*")
    return Keep(CUDA_BATCH_MEM_OP_NODE_PARAMS{context_, 1, Keep(WordWrite(NewAddress())), 0});
  if (type == "CUgraphNodeParams*") {
    CUgraphNodeParams* node = Keep(CUgraphNodeParams{CU_GRAPH_NODE_TYPE_HOST});
    node->host.fn = kHostNode.fn;
    return node;
  }
  if (type == "CUgraphEdgeData*" && Is("Get")) return 0;
  return std::nullopt;
}

std::optional<Argument> Props::RuntimeStructure(const std::string& type) {
  using namespace runtime;  // NOLINT(google-build-using-namespace): it names nearly all of them.
  constexpr Extent kOne = {1, 1, 1};
  const auto end = [&] { return CopyEnd{.memory = {NewAddress(), 512, 16, 1}}; };
  if (type == "Direction") return Direction::kInferred;
  if (type == "Extent") return kOne;
  if (type == "Volume") return Volume{16, 16, 1};
  if (type == "PitchedMemory") return PitchedMemory{NewAddress(), 512, 16, 16};
  if (type == "ChannelFormat*") return Keep(ChannelFormat{{32}, 2});
  if (type == "Copy3D*") return Keep(Copy3D{end(), end(), {16, 1, 1}, Direction::kInferred});
  if (type == "PeerCopy3D*") return Keep(PeerCopy3D{end(), 0, end(), 0, {16, 1, 1}});
  if (type == "LaunchConfig*") return Keep(LaunchConfig{kOne, kOne, 0, Stream()});
  if (type == "KernelNode*")
    return Keep(runtime::KernelNode{library_.kernel, kOne, kOne, 0, KernelArguments()});
  if (type == "ResourceView*" && Is("Create")) return 0;
  if (type == "Resource*") {
    Resource* resource = Keep(Resource{});
    resource->array = NewArray();
    return resource;
  }
  return std::nullopt;
}

}  // namespace cuseam::test
