// Each name that cuda.h gained is refused before its release, or has a reason why it need not be.
// tests/system/declarations_test.py shows that the table has every name.

#include "cuseam/fake_driver/profiles/declarations.h"

#include <climits>
#include <cstring>
#include <map>

#include <gmock/gmock.h>

#include "cuseam/driver/result_codes.h"
#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/test_libraries.h"

namespace cuseam::test {
namespace {

using declared::Declaration;
using Cuda = model::IAllEntryPoints;

// A number as any enumeration or set of flags.
struct Number {
  std::int64_t value;

  template <class T>
  operator T() const {  // NOLINT(google-explicit-constructor)
    T converted{};
    std::memcpy(&converted, &value, sizeof converted);
    return converted;
  }
};

CUresult CreatePoolWith(Cuda& cu, const CUmemPoolProps& properties) {
  return cu.MemPoolCreate(nullptr, &properties);
}

CUresult CreateWithUsage(Cuda& cu, Number usage) {
  const CUmemAllocationProp properties = {.allocFlags = {.usage = usage}};
  return cu.MemCreate(nullptr, 0, &properties, 0);
}

CUresult CreateArrayWith(Cuda& cu, Number flags) {
  const CUDA_ARRAY3D_DESCRIPTOR shape = {.Flags = flags};
  return cu.Array3DCreate(nullptr, &shape);
}

CUresult AddNode(Cuda& cu, CUgraphNodeParams parameters) {
  return cu.GraphAddNodeV1(nullptr, nullptr, nullptr, 0, &parameters);
}

CUresult SetOnNode(Cuda& cu, CUlaunchAttributeID id, Number number) {
  CUlaunchAttributeValue value{};
  value.cooperative = number;
  return cu.GraphKernelNodeSetAttribute(nullptr, id, &value);
}

CUresult Link(Cuda& cu, CUjit_option option, void* value) {
  return cu.LinkCreate(1, &option, &value, nullptr);
}

CUresult EncodeMap(Cuda& cu, Number type, Number swizzle) {
  return cu.TensorMapEncodeTiled(nullptr, type, 0, nullptr, nullptr, nullptr, nullptr, nullptr, {},
                                 swizzle, {}, {});
}

// By the name of a macro or a field, or by an enumeration's. Each passes the value to a call, whose
// other arguments need not be valid.
const std::map<std::string, CUresult (*)(Cuda&, Number)>& Uses() {
#define USE(...) [](Cuda& cu, [[maybe_unused]] Number n) -> CUresult { __VA_ARGS__; }
  static const std::map<std::string, CUresult (*)(Cuda&, Number)> kUses = {
      {"CUarray_format", USE(return cu.DeviceGetTexture1DLinearMaxWidth(nullptr, n, 1, 0))},
      {"CUclusterSchedulingPolicy",
       USE(return cu.FuncSetAttribute({}, CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
                                      n))},
      {"CUctx_flags", USE(return cu.CtxCreate(nullptr, n, 0))},
      {"CUdevResourceType", USE(return cu.DeviceGetDevResource(0, nullptr, n))},
      {"CUdevSmResourceGroup_flags", USE(CU_DEV_SM_RESOURCE_GROUP_PARAMS it = {.flags = n};
                                         return cu.DevSmResourceSplit({}, 1, {}, {}, 0, &it))},
      {"CUdevSmResourceSplitByCount_flags",
       USE(return cu.DevSmResourceSplitByCount({}, {}, {}, {}, n, 8))},
      {"CUdevice_P2PAttribute", USE(return cu.DeviceGetP2PAttribute(nullptr, n, 0, 0))},
      {"CUdevice_attribute", USE(return cu.DeviceGetAttribute(nullptr, n, 0))},
      {"CUfunction_attribute", USE(return cu.FuncGetAttribute(nullptr, n, nullptr))},
      {"CUgraphConditionalNodeType", USE(return AddNode(cu, {.type = CU_GRAPH_NODE_TYPE_CONDITIONAL,
                                                             .conditional = {.type = n}}))},
      {"CUgraphDebugDot_flags", USE(return cu.GraphDebugDotPrint(nullptr, nullptr, n))},
      {"CUgraphInstantiate_flags", USE(return cu.GraphInstantiateWithFlags(nullptr, nullptr, n))},
      {"CUgraphNodeType", USE(return AddNode(cu, {.type = n}))},
      {"CUgreenCtxCreate_flags", USE(return cu.GreenCtxCreate(nullptr, nullptr, 0, n))},
      {"CUjit_option", USE(return Link(cu, n, nullptr))},
      {"CUjit_target", USE(return Link(cu, CU_JIT_TARGET, n))},
      {"CUlaunchAttributeID", USE(return SetOnNode(cu, n, {}))},
      {"CUlimit", USE(return cu.CtxGetLimit(nullptr, n))},
      {"CUmemAllocationHandleType", USE(return CreatePoolWith(cu, {.handleTypes = n}))},
      {"CUmemAllocationType", USE(return CreatePoolWith(cu, {.allocType = n}))},
      {"CUmemLocationType",
       USE(CUmemLocation at = {.type = n}; return cu.MemPoolGetAccess(nullptr, nullptr, &at))},
      {"CUmemPool_attribute", USE(return cu.MemPoolGetAttribute(nullptr, n, nullptr))},
      {"CUmemRangeFlags", USE(return cu.MemGetHandleForAddressRange(nullptr, 0, 0, {}, n))},
      {"CUmem_range_attribute", USE(return cu.MemRangeGetAttribute(nullptr, 0, n, 0, 0))},
      {"CUpointer_attribute", USE(return cu.PointerGetAttribute(nullptr, n, 0))},
      {"CUsharedMemoryMode", USE(return SetOnNode(cu, CU_LAUNCH_ATTRIBUTE_SHARED_MEMORY_MODE, n))},
      {"CUstreamBatchMemOpType", USE(CUstreamBatchMemOpParams it = {.operation = n};
                                     return cu.StreamBatchMemOpV1(nullptr, 1, &it, 0))},
      {"CUtensorMapDataType", USE(return EncodeMap(cu, n, {}))},
      {"CUtensorMapSwizzle", USE(return EncodeMap(cu, {}, n))},

      {"CUDA_ARRAY3D_DEFERRED_MAPPING", CreateArrayWith},
      {"CUDA_ARRAY3D_VIDEO_ENCODE_DECODE", CreateArrayWith},
      {"CU_MEM_CREATE_USAGE_HW_DECOMPRESS", CreateWithUsage},
      {"CU_MEM_POOL_CREATE_USAGE_HW_DECOMPRESS", USE(return CreatePoolWith(cu, {.usage = n}))},
      {"CU_TRSF_SEAMLESS_CUBEMAP", USE(const CUDA_TEXTURE_DESC it = {.flags = n};
                                       return cu.TexObjectCreate(nullptr, nullptr, &it, nullptr))},

      {"CUDA_CHILD_GRAPH_NODE_PARAMS::ownership",
       USE(return AddNode(cu, {.type = CU_GRAPH_NODE_TYPE_GRAPH, .reserved1 = {0, 1}}))},
      {"CUDA_EVENT_RECORD_NODE_PARAMS::ctx",
       USE(return AddNode(cu, {.type = CU_GRAPH_NODE_TYPE_EVENT_RECORD, .reserved1 = {0, 1}}))},
      {"CUDA_HOST_NODE_PARAMS_v2::ctx",
       USE(return AddNode(cu, {.type = CU_GRAPH_NODE_TYPE_HOST, .reserved1 = {0, 0, 0, 1}}))},
      {"CUDA_HOST_NODE_PARAMS_v2::syncMode",
       USE(return AddNode(cu, {.type = CU_GRAPH_NODE_TYPE_HOST, .host = {.syncMode = 1}}))},
      {"CUmemPoolProps::gpuDirectRDMACapable", USE(return CreatePoolWith(cu, {.reserved = {1}}))},
      {"CUmemPoolProps::maxSize", USE(return CreatePoolWith(cu, {.maxSize = 1}))},
      {"CUmemPoolProps::usage", USE(return CreatePoolWith(cu, {.usage = 1}))},
  };
#undef USE
  return kUses;
}

struct Excuse {
  std::vector<std::string> names;  // Or types, for all their members up to a release.
  int last_release = INT_MAX;
};

const std::vector<Excuse>& Excuses() {
  static const std::vector<Excuse> kExcuses = {
      // Only outputs have these. The model fills in a resource's fields by their dates.
      {{"CUasyncNotificationType", "CUatomicOperationCapability", "CUdevSmResource",
        "CUdeviceNumaConfig", "CUdriverProcAddressQueryResult", "CUfunctionLoadingState",
        "CUgraphExecUpdateResult", "CUgraphInstantiateResult", "CUlogLevel", "CUmoduleLoadingMode",
        "CUresult"}},
      // The calls that take these are not modelled, or never succeed.
      {{"CUCoredumpGenerationFlags",
        "CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_v2",
        "CUDA_EXT_SEM_WAIT_NODE_PARAMS_v2",
        "CUcheckpointRestoreArgs",
        "CUcigDataType",
        "CUcliqueType",
        "CUcoredumpSettings",
        "CUevent_sched_flags",
        "CUexternalMemoryHandleType",
        "CUfabricCpyOperandType",
        "CUgraphRecaptureStatus",
        "CUlogicalEndpointFlag",
        "CUlogicalEndpointIpcHandleType",
        "CUlogicalEndpointType",
        "CUmemDecompressAlgorithm",
        "CUprocessState",
        "CUstreamCigDataType",
        "CUtensorMapAllocClass",
        "cl_context_flags",
        "cl_event_flags"}},
      // These came with the call, revision or enumerator that leads to them.
      {{"CUkernelNodeAttrValue", "CUmemRangeHandleType", "CUstreamMemoryBarrier_flags"}, 11070},
      {{"CUlaunchMemSyncDomain", "CUlibraryOption", "CUtensorMapFloatOOBfill",
        "CUtensorMapInterleave", "CUtensorMapL2promotion"},
       12000},
      {{"CUmulticastGranularity_flags"}, 12010},
      {{"CUgraphDependencyType", "CU_GRAPH_COND_ASSIGN_DEFAULT",
        "CU_GRAPH_KERNEL_NODE_PORT_DEFAULT", "CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER",
        "CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC"},
       12030},
      {{"CUmemcpy3DOperandType", "CUmemcpyFlags", "CUmemcpySrcAccessOrder",
        "CUtensorMapIm2ColWideMode"},
       12080},
      {{"CUgraphChildGraphNodeOwnership"}, 12090},
      {{"CUatomicOperation"}, 13000},
      {{"CUdevResource", "CUdevWorkqueueConfigScope", "CUstreamAtomicReductionDataType",
        "CUstreamAtomicReductionOpType", "CUstreamBatchMemOpParams"},
       13010},
      {{"CUhostTaskSyncMode", "CUlaunchAttributePortableClusterMode", "CUlaunchAttributeValue"},
       13020},
      {{"CU_DEV_SM_RESOURCE_GROUP_PARAMS", "CUmemLocation"}, 13040},
      {{"CUgraphNodeParams"}, 13050},
      // No value of their own: sizes, parts of other values, and second names.
      {{"CUDA_EVENT_RECORD_NODE_PARAMS::gCtx", "CUDA_HOST_NODE_PARAMS_v2::gCtx",
        "CU_COMPUTE_ACCELERATED_TARGET_BASE", "CU_COMPUTE_FAMILY_TARGET_BASE",
        "CU_GRAPH_CHILD_GRAPH_OWNERSHIP_INVALID", "CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT",
        "CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT", "CU_LAUNCH_PARAM_END_AS_INT",
        "CU_TENSOR_MAP_NUM_QWORDS"}},
      // Driver 580 was recorded to ignore this bit, before it had a name.
      {{"CU_MEM_CREATE_USAGE_GPU_DIRECT_RDMA_OVER_PCIE"}},
      // Every release of the fake refuses a block that is not the one that a kernel requires.
      {{"CU_LAUNCH_KERNEL_REQUIRED_BLOCK_DIM"}},
  };
  return kExcuses;
}

bool IsExcused(const Declaration& it) {
  return std::ranges::any_of(Excuses(), [&](const Excuse& excuse) {
    return it.IsIn(excuse.last_release) &&
           std::ranges::count(excuse.names, it.type) + std::ranges::count(excuse.names, it.name) >
               0;
  });
}

class Declarations : public testing::Test {
 protected:
  // The version need not be a release's.
  std::string WhyRefused(const Declaration& it, int version) {
    std::unique_ptr<Cuda>& cu = drivers_[version];
    if (cu == nullptr) {
      MachineDescription machine;
      machine.release.version = version;
      cu = DriverOn(std::make_shared<model::LiveMachine>(model::LiveMachine::Create(machine)));
      EXPECT_EQ(cu->Init(0), CUDA_SUCCESS);
    }
    return Uses().at(KeyOf(it))(*cu, {it.value}) == CUDA_SUCCESS ? "" : cu->LastReason();
  }

  static const char* KeyOf(const Declaration& it) {
    return it.kind == Declaration::kEnumerator ? it.type : it.name;
  }

 private:
  std::map<int, std::unique_ptr<Cuda>> drivers_;
};

TEST_F(Declarations, EachIsRefusedUntilItsReleaseOrIsExcused) {
  int named = 0;
  for (const Declaration& it : declared::kCuda) {
    SCOPED_TRACE(it.name);
    if (!Uses().contains(KeyOf(it))) {
      EXPECT_TRUE(IsExcused(it)) << "give it a row in harness/dated_arguments.inc and a use here";
      continue;
    }
    const std::string before = WhyRefused(it, it.first_release - 1);
    if (before != "this driver does not have the call" && (it.value != 0 || !it.IsIn(13020))) {
      // It may name another of the same release: a second name, or the attribute that holds it.
      EXPECT_THAT(before, testing::EndsWith(" needs driver " + FormatVersion(it.first_release)));
    }
    named += before.starts_with(it.name);
    const std::string since = WhyRefused(it, it.first_release);
    EXPECT_THAT(since, testing::Not(testing::EndsWith(FormatVersion(it.first_release))));
    if (it.type == std::string_view("CUdevice_attribute")) {
      EXPECT_NE(internal::FindDeviceAttribute(static_cast<int>(it.value)), nullptr);
    } else if (it.first_release > internal::kToolkitVersion) {
      EXPECT_EQ(since, std::string("the fake does not model it with ") + it.name);
    }
  }
  EXPECT_GT(named, 200);
}

TEST_F(Declarations, AgreeWithTheTablesOfDeviceAttributesAndResultCodes) {
  const auto expect = [](std::span<const Declaration> members, int value, int first_release) {
    const auto found = std::ranges::find(members, value, &Declaration::value);
    EXPECT_EQ(first_release, found != members.end() ? found->first_release : Releases()[0].version)
        << value;
  };
  for (const internal::DeviceAttribute& it : internal::DeviceAttributes())
    expect(declared::MembersOf("CUdevice_attribute"), it.id, it.first_driver);
  for (const ResultCode& it : ResultCodes())
    expect(declared::MembersOf("CUresult"), it.code, it.first_driver);
}

}  // namespace
}  // namespace cuseam::test
