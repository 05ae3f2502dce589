// The fake does as its attributes say, whatever a machine file makes them.

#include <functional>
#include <set>
#include <vector>

#include "cuseam/tests/machines/support.h"

namespace cuseam::test {
namespace {

// For a probe that looks at an answer.
constexpr CUresult kOtherAnswer = CUDA_ERROR_ASSERT;
CUresult Holds(bool holds) { return holds ? CUDA_SUCCESS : kOtherAnswer; }

constexpr auto kOnHost = static_cast<CUmemLocationType>(2);
constexpr auto kOnHostNuma = static_cast<CUmemLocationType>(3);

using Probe = std::function<CUresult(Session&)>;

Probe Creates(const std::function<void(CUmemAllocationProp&)>& change) {
  return [=](Session& on) {
    CUmemAllocationProp properties = Session::OnDevice();
    change(properties);
    CUmemGenericAllocationHandle handle = 0;
    return on.cu.MemCreate(&handle, kPage, &properties, 0);
  };
}

Probe CreatesShareable(int type, CUmemLocationType location = CU_MEM_LOCATION_TYPE_DEVICE) {
  return Creates([=](auto& it) {
    it.location.type = location;
    it.requestedHandleTypes = static_cast<CUmemAllocationHandleType>(type);
  });
}

Probe MakesPool(CUmemLocationType location, int handle_types = 0) {
  return [=](Session& on) {
    const CUmemPoolProps properties{CU_MEM_ALLOCATION_TYPE_PINNED,
                                    static_cast<CUmemAllocationHandleType>(handle_types),
                                    {location, 0}};
    CUmemoryPool pool = nullptr;
    return on.cu.MemPoolCreate(&pool, &properties);
  };
}

Probe Registers(unsigned flags) {
  static char bytes[64];
  return [=](Session& on) { return on.cu.MemHostRegister(bytes, sizeof bytes, flags); };
}

Probe Prefetches(CUdevice device) {
  return [=](Session& on) {
    CUdeviceptr address = 0;
    const CUresult made = on.cu.MemAllocManaged(&address, 64, CU_MEM_ATTACH_GLOBAL);
    return made != CUDA_SUCCESS ? made : on.cu.MemPrefetchAsync(address, 64, device, nullptr);
  };
}

Probe MakesArray(unsigned flags, std::size_t width = 256, std::size_t height = 256,
                 std::size_t depth = 0) {
  return [=](Session& on) {
    const CUDA_ARRAY3D_DESCRIPTOR shape{width, height, depth, CU_AD_FORMAT_FLOAT, 1, flags};
    CUarray array = nullptr;
    return CallByName(on.cu, "cuArray3DCreate", &array, &shape);
  };
}

Probe Launches(const std::function<void(CUlaunchConfig&, CUlaunchAttribute&)>& change) {
  return [=](Session& on) {
    CUfunction kernel = nullptr;
    Must(LoadKernel(on.cu, &kernel));
    CUlaunchAttribute attribute{};
    CUlaunchConfig config{2, 2, 2, 8, 8, 8, 0, nullptr, &attribute, 1};
    change(config, attribute);
    return on.cu.LaunchKernelEx(&config, kernel, nullptr, nullptr);
  };
}

Probe LaunchesWith(CUlaunchAttributeID id,
                   const std::function<void(CUlaunchAttributeValue&)>& fill) {
  return Launches([=](auto&, CUlaunchAttribute& attribute) {
    attribute.id = id;
    fill(attribute.value);
  });
}

Probe FitsOnAnSm(int blocks, std::size_t shared = 0) {
  return [=](Session& on) {
    CUfunction kernel = nullptr;
    Must(LoadKernel(on.cu, &kernel));
    int fit = 0;
    Must(on.cu.OccupancyMaxActiveBlocksPerMultiprocessor(&fit, kernel, 256, shared));
    return Holds(fit >= blocks);
  };
}

CUresult GetsIpcHandle(Session& on) {
  CUipcMemHandle handle;
  return on.cu.IpcGetMemHandle(&handle, on.Allocate(64));
}

struct Gate {
  std::string attribute;
  int value;
  CUresult result;  // With that value. With an H100's, the probe succeeds.
  Probe probe;
};

std::vector<Gate> Gates() {
  constexpr CUresult kLacks = CUDA_ERROR_NOT_SUPPORTED;
  constexpr CUresult kTooMuch = CUDA_ERROR_INVALID_VALUE;
  const Probe launches = Launches([](auto&, auto&) {});
  return {
      {"MAX_THREADS_PER_BLOCK", 256, kTooMuch, launches},
      {"MAX_BLOCK_DIM_X", 4, kTooMuch, launches},
      {"MAX_BLOCK_DIM_Y", 4, kTooMuch, launches},
      {"MAX_BLOCK_DIM_Z", 4, kTooMuch, launches},
      {"MAX_GRID_DIM_X", 1, kTooMuch, launches},
      {"MAX_GRID_DIM_Y", 1, kTooMuch, launches},
      {"MAX_GRID_DIM_Z", 1, kTooMuch, launches},
      {"MAX_REGISTERS_PER_BLOCK", 8192, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, launches},
      {"MAX_SHARED_MEMORY_PER_BLOCK", 1024, kTooMuch,
       Launches([](auto& it, auto&) { it.sharedMemBytes = 2048; })},
      {"MAX_REGISTERS_PER_MULTIPROCESSOR", 32768, kOtherAnswer, FitsOnAnSm(8)},
      {"MAX_THREADS_PER_MULTIPROCESSOR", 1024, kOtherAnswer, FitsOnAnSm(8)},
      {"MAX_BLOCKS_PER_MULTIPROCESSOR", 4, kOtherAnswer, FitsOnAnSm(8)},
      {"MAX_SHARED_MEMORY_PER_MULTIPROCESSOR", 65536, kOtherAnswer, FitsOnAnSm(8, 16384)},
      {"RESERVED_SHARED_MEMORY_PER_BLOCK", 32768, kOtherAnswer, FitsOnAnSm(8)},
      {"MAX_SHARED_MEMORY_PER_BLOCK_OPTIN", 65536, kTooMuch,
       [](Session& on) {
         CUfunction kernel = nullptr;
         Must(LoadKernel(on.cu, &kernel));
         return on.cu.FuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                       1 << 17);
       }},
      {"TOTAL_CONSTANT_MEMORY", 1024, CUDA_ERROR_INVALID_PTX,
       [](Session& on) {
         CUfunction kernel = nullptr;
         return LoadKernel(on.cu, &kernel, "sm_70", ".const .b8 table[2048];");
       }},
      {"COOPERATIVE_LAUNCH", 0, kLacks,
       LaunchesWith(CU_LAUNCH_ATTRIBUTE_COOPERATIVE, [](auto& it) { it.cooperative = 1; })},
      {"CLUSTER_LAUNCH", 0, CUDA_ERROR_INVALID_CLUSTER_SIZE,
       LaunchesWith(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                    [](auto& it) { it.clusterDim = {2, 1, 1}; })},
      {"MEM_SYNC_DOMAIN_COUNT", 1, kTooMuch,
       LaunchesWith(CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP,
                    [](auto& it) { it.memSyncDomainMap = {0, 3}; })},
      {"MAX_ACCESS_POLICY_WINDOW_SIZE", 0, kTooMuch,
       LaunchesWith(CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW,
                    [](auto& it) { it.accessPolicyWindow.num_bytes = 64; })},
      {"MAX_PERSISTING_L2_CACHE_SIZE", 0, CUDA_ERROR_UNSUPPORTED_LIMIT,
       [](Session& on) { return on.cu.CtxSetLimit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, 64); }},
      {"TENSOR_MAP_ACCESS_SUPPORTED", 0, kLacks,
       [](Session& on) {
         CUtensorMap map;
         const cuuint64_t size = 64;
         const cuuint32_t box = 16;
         const cuuint32_t step = 1;
         return on.cu.TensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 1,
                                           reinterpret_cast<void*>(on.Allocate(256)), &size, &size,
                                           &box, &step, {}, {}, {}, {});
       }},

      {"STREAM_PRIORITIES_SUPPORTED", 0, kOtherAnswer,
       [](Session& on) {
         CUstream stream = nullptr;
         int priority = 0;
         int greatest = 0;
         Must(on.cu.StreamCreateWithPriority(&stream, 0, -1));
         Must(on.cu.StreamGetPriority(stream, &priority));
         Must(on.cu.CtxGetStreamPriorityRange(nullptr, &greatest));
         return Holds(priority != 0 || greatest != 0);
       }},
      {"CAN_USE_64_BIT_STREAM_MEM_OPS", 0, kLacks,
       [](Session& on) { return on.cu.StreamWriteValue64(nullptr, on.Allocate(8), 1, 0); }},
      {"CAN_USE_STREAM_WAIT_VALUE_NOR", 0, kLacks,
       [](Session& on) {
         return on.cu.StreamWaitValue32(nullptr, on.Allocate(4), 0, CU_STREAM_WAIT_VALUE_NOR);
       }},
      {"GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS", 0, kLacks,
       [](Session& on) {
         return CallByName(on.cu, "cuFlushGPUDirectRDMAWrites",
                           CU_FLUSH_GPU_DIRECT_RDMA_WRITES_TARGET_CURRENT_CTX,
                           CU_FLUSH_GPU_DIRECT_RDMA_WRITES_TO_OWNER);
       }},
      {"MAX_PITCH", 128, kTooMuch,
       [](Session& on) {
         const CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                  .srcDevice = on.Allocate(512),
                                  .srcPitch = 256,
                                  .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                  .dstDevice = on.Allocate(512),
                                  .dstPitch = 64,
                                  .WidthInBytes = 64,
                                  .Height = 2};
         return on.cu.Memcpy2DAsync(&copy, nullptr);
       }},

      {"CAN_MAP_HOST_MEMORY", 0, kLacks,
       [](Session& on) {
         CUdeviceptr address = 0;
         return on.cu.MemHostGetDevicePointer(&address, on.AllocatePinned(64), 0);
       }},
      {"HOST_REGISTER_SUPPORTED", 0, kLacks, Registers(0)},
      {"READ_ONLY_HOST_REGISTER_SUPPORTED", 0, kLacks, Registers(CU_MEMHOSTREGISTER_READ_ONLY)},
      {"MANAGED_MEMORY", 0, kLacks, Prefetches(0)},
      {"CONCURRENT_MANAGED_ACCESS", 0, CUDA_ERROR_INVALID_DEVICE, Prefetches(0)},
      {"CONCURRENT_MANAGED_ACCESS", 0, CUDA_ERROR_INVALID_DEVICE, Prefetches(CU_DEVICE_CPU)},
      {"UNIFIED_ADDRESSING", 0, kLacks, GetsIpcHandle},
      {"IPC_EVENT_SUPPORTED", 0, kLacks, GetsIpcHandle},
      {"IPC_EVENT_SUPPORTED", 0, kLacks,
       [](Session& on) {
         CUipcEventHandle handle;
         return on.cu.IpcGetEventHandle(
             &handle, on.NewEvent(CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING));
       }},
      {"DMA_BUF_SUPPORTED", 0, kLacks,
       [](Session& on) {
         int descriptor = -1;
         return on.cu.MemGetHandleForAddressRange(&descriptor, on.Allocate(kPage), kPage,
                                                  CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD, 0);
       }},
      {"GPU_DIRECT_RDMA_SUPPORTED", 0, kOtherAnswer,
       [](Session& on) {
         int is_capable = 0;
         Must(on.cu.PointerGetAttribute(
             &is_capable, CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE, on.Allocate(64)));
         return Holds(is_capable != 0);
       }},

      {"VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED", 0, kLacks, CreatesShareable(0)},
      {"VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED", 0, kLacks,
       [](Session& on) {
         CUdeviceptr address = 0;
         return on.cu.MemAddressReserve(&address, kPage, 0, 0, 0);
       }},
      {"HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED", 0, kLacks, CreatesShareable(kByDescriptor)},
      {"HANDLE_TYPE_FABRIC_SUPPORTED", 0, kLacks, CreatesShareable(CU_MEM_HANDLE_TYPE_FABRIC)},
      {"HOST_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED", 0, kLacks, CreatesShareable(0, kOnHost)},
      {"HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED", 0, kLacks,
       CreatesShareable(0, kOnHostNuma)},
      {"GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED", 0, CUDA_ERROR_INVALID_DEVICE,
       Creates([](auto& it) { it.allocFlags.gpuDirectRDMACapable = 1; })},
      {"GENERIC_COMPRESSION_SUPPORTED", 0, kOtherAnswer,
       [](Session& on) {
         CUmemAllocationProp properties = Session::OnDevice();
         properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
         Must(
             on.cu.MemGetAllocationPropertiesFromHandle(&properties, on.Create(kPage, properties)));
         return Holds(properties.allocFlags.compressionType != 0);
       }},
      {"MULTICAST_SUPPORTED", 0, kLacks,
       [](Session& on) {
         const CUmulticastObjectProp properties{2, 512 * kMiB};
         CUmemGenericAllocationHandle handle = 0;
         return on.cu.MulticastCreate(&handle, &properties);
       }},

      {"MEMORY_POOLS_SUPPORTED", 0, kLacks, MakesPool(CU_MEM_LOCATION_TYPE_DEVICE)},
      {"MEMORY_POOLS_SUPPORTED", 0, kLacks,
       [](Session& on) {
         CUdeviceptr address = 0;
         return on.cu.MemAllocAsync(&address, 64, nullptr);
       }},
      {"MEMORY_POOLS_SUPPORTED", 0, kLacks,
       [](Session& on) {
         CUgraph graph = nullptr;
         CUgraphNode node = nullptr;
         CUDA_MEM_ALLOC_NODE_PARAMS allocation{
             .poolProps = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                           .location = Session::OnDevice().location},
             .bytesize = 64};
         Must(on.cu.GraphCreate(&graph, 0));
         return on.cu.GraphAddMemAllocNode(&node, graph, nullptr, 0, &allocation);
       }},
      {"MEMPOOL_SUPPORTED_HANDLE_TYPES", 0, kTooMuch,
       MakesPool(CU_MEM_LOCATION_TYPE_DEVICE, kByDescriptor)},
      {"HOST_MEMORY_POOLS_SUPPORTED", 0, kLacks, MakesPool(kOnHost)},
      {"HOST_NUMA_MEMORY_POOLS_SUPPORTED", 0, kLacks, MakesPool(kOnHostNuma)},

      {"CAN_TEX2D_GATHER", 0, kLacks, MakesArray(CUDA_ARRAY3D_TEXTURE_GATHER)},
      {"SPARSE_CUDA_ARRAY_SUPPORTED", 0, kLacks, MakesArray(CUDA_ARRAY3D_SPARSE)},
      {"DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED", 0, kLacks,
       MakesArray(CUDA_ARRAY3D_DEFERRED_MAPPING)},
      {"MAXIMUM_TEXTURE1D_WIDTH", 128, kTooMuch, MakesArray(0, 256, 0)},
      {"MAXIMUM_TEXTURE2D_HEIGHT", 128, kTooMuch, MakesArray(0)},
      {"MAXIMUM_SURFACE3D_DEPTH", 2, kTooMuch, MakesArray(CUDA_ARRAY3D_SURFACE_LDST, 4, 4, 4)},
  };
}

CUresult TryWith(const std::string& setting, const Probe& probe) {
  Session session(DriverOn(MachineOf("imex = true\n" + WithAttribute(setting))));
  return probe(session);
}

TEST(Attributes, EachGatesItsFeatureOrSetsItsLimit) {
  for (const auto& [attribute, value, result, probe] : Gates()) {
    EXPECT_EQ(TryWith("", probe), CUDA_SUCCESS) << attribute;
    EXPECT_EQ(TryWith(attribute + " = " + std::to_string(value), probe), result) << attribute;
  }
}

TEST(Attributes, FabricHandlesOfHostMemoryNeedWhatAnH100Lacks) {
  const Probe probe = CreatesShareable(CU_MEM_HANDLE_TYPE_FABRIC, kOnHostNuma);
  EXPECT_ERROR(TryWith("", probe), NOT_SUPPORTED);
  EXPECT_OK(TryWith("HOST_NUMA_MULTINODE_IPC_SUPPORTED = 1", probe));
}

// A new attribute that an H100 has needs a gate, or a place here.
TEST(Attributes, NoFeatureOfAnH100IsWithoutAGate) {
  std::set<std::string> known = {
      // No call depends on these.
      "GPU_OVERLAP", "CONCURRENT_KERNELS", "ECC_ENABLED", "GLOBAL_L1_CACHE_SUPPORTED",
      "LOCAL_L1_CACHE_SUPPORTED", "COMPUTE_PREEMPTION_SUPPORTED", "LOCALITY_DOMAIN_COUNT",
      // Registered memory always has the host's address.
      "CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM",
      // Their calls are not modelled, and fail on any GPU.
      "COOPERATIVE_MULTI_DEVICE_LAUNCH", "TIMELINE_SEMAPHORE_INTEROP_SUPPORTED",
      "UNIFIED_FUNCTION_POINTERS", "ATOMIC_REDUCTION_SUPPORTED"};
  for (const Gate& gate : Gates()) known.insert(gate.attribute);
  for (const internal::DeviceAttribute& attribute : internal::DeviceAttributes()) {
    EXPECT_TRUE(attribute.on_h100 != 1 || known.contains(attribute.name)) << attribute.name;
  }
}

}  // namespace
}  // namespace cuseam::test
