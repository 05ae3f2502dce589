// Rows of behaviours.inc and reported failures, each on the releases at either side of its date.

#include <gmock/gmock.h>

#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/fake_driver/test_libraries.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

struct OnRelease : Session {
  explicit OnRelease(int version) : Session(DriverOf(version)) {}

  static std::unique_ptr<IDriver> DriverOf(int version) {
    MachineDescription machine;
    machine.release.version = version;
    return std::make_unique<FakeDriver>(machine);
  }

  CUresult Split(unsigned flags = 0) {
    CUdevResource whole{};
    unsigned count = std::size(parts);
    Must(cu.DeviceGetDevResource(0, &whole, CU_DEV_RESOURCE_TYPE_SM));
    return cu.DevSmResourceSplitByCount(parts, &count, &whole, nullptr, flags, 16);
  }

  CUgreenCtx NewGreen() {
    CUgreenCtx green = nullptr;
    Must(Split());
    Must(cu.DevResourceGenerateDesc(&description, parts, 1));
    Must(cu.GreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
    return green;
  }

  CUdevResource parts[2]{};
  CUdevResourceDesc description = nullptr;
};

CUresult From(int first, int version, CUresult before) {
  return version >= first ? CUDA_SUCCESS : before;
}

TEST(Behaviours, SplitFlagsAndMergingStartAt12_5) {
  for (const int version : {12040, 12050}) {
    OnRelease gpu(version);
    const CUresult expected = From(12050, version, CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQ(gpu.Split(CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING), expected);
    EXPECT_EQ(gpu.Split(CU_DEV_SM_RESOURCE_SPLIT_MAX_POTENTIAL_CLUSTER_SIZE), expected);
    ASSERT_OK(gpu.Split());
    EXPECT_OK(gpu.cu.DevResourceGenerateDesc(&gpu.description, gpu.parts, 1));
    EXPECT_EQ(gpu.cu.DevResourceGenerateDesc(&gpu.description, gpu.parts, 2), expected);
    EXPECT_EQ(gpu.cu.WhyRefused(EntryPoint::kDevResourceGenerateDesc, expected),
              version < 12050 ? "a description of more than one resource needs driver 12.5" : "");
  }
}

TEST(Behaviours, TheFirstStreamGetCtxRefusesAGreenStreamUntil13_0) {
  for (const int version : {12050, 12090, 13000}) {
    OnRelease gpu(version);
    CUgreenCtx green = gpu.NewGreen();
    CUstream stream = nullptr;
    CUcontext context = nullptr;
    Must(gpu.cu.GreenCtxStreamCreate(&stream, green, CU_STREAM_NON_BLOCKING, 0));
    EXPECT_EQ(gpu.cu.StreamGetCtx(stream, &context),
              From(13000, version, CUDA_ERROR_NOT_SUPPORTED));

    Must(gpu.cu.CtxFromGreenCtx(&context, green));
    Must(gpu.cu.CtxPushCurrent(context));
    EXPECT_OK(gpu.cu.StreamGetCtx(gpu.NewStream(), &context));
    Must(gpu.cu.CtxPopCurrent(nullptr));
  }
}

TEST(Behaviours, ThePoolFlagIsRefusedUntil12_8ThroughEitherLibrary) {
  const CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                     .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0},
                                     .usage = CU_MEM_POOL_CREATE_USAGE_HW_DECOMPRESS};
  constexpr char kReason[] = "CU_MEM_POOL_CREATE_USAGE_HW_DECOMPRESS needs driver 12.8";
  CUmemoryPool pool = nullptr;
  for (const char* release : {"12.2", "12.6", "12.7"}) {
    RuntimeOn runtime(12080, NewMachine(release, false));
    model::IAllEntryPoints& cu = runtime.driver(kLegacy);
    EXPECT_ERROR(runtime->cudaMemPoolCreate(kLegacy, &pool, &properties), INVALID_VALUE);
    EXPECT_EQ(cu.LastReason(), kReason);
    EXPECT_ERROR(cu.MemPoolCreate(&pool, &properties), INVALID_VALUE);
  }
  OnRelease gpu(12080);
  EXPECT_NE(gpu.cu.WhyRefused(EntryPoint::kMemPoolCreate, gpu.cu.MemPoolCreate(&pool, &properties)),
            kReason);
}

TEST(Behaviours, TheRuntimeIsRefusedAFlagThatItsDriverLacks) {
  EXPECT_ERROR(
      RuntimeOn(12080, NewMachine("12.0", false))->cudaSetDeviceFlags(kLegacy, CU_CTX_SYNC_MEMOPS),
      INVALID_VALUE);
  EXPECT_OK(
      RuntimeOn(12080, NewMachine("12.1", false))->cudaSetDeviceFlags(kLegacy, CU_CTX_SYNC_MEMOPS));
}

TEST(Behaviours, AnUninitialisedDriverSaysSoFirst) {
  std::size_t size = 0;
  EXPECT_ERROR(OnRelease::DriverOf(12040)->CtxGetLimit(&size, CU_LIMIT_SHMEM_SIZE),
               NOT_INITIALIZED);
}

TEST(Behaviours, AStreamsPriorityAttributeAndTheEndOfSyncDepthStartAt12_0) {
  for (const int version : {11080, 12000}) {
    OnRelease gpu(version);
    const CUstreamAttrValue value = {.priority = -1};
    EXPECT_EQ(gpu.cu.StreamSetAttribute(gpu.NewStream(), CU_LAUNCH_ATTRIBUTE_PRIORITY, &value),
              From(12000, version, CUDA_ERROR_INVALID_VALUE));
    EXPECT_EQ(gpu.cu.CtxSetLimit(CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH, 4),
              version < 12000 ? CUDA_SUCCESS : CUDA_ERROR_UNSUPPORTED_LIMIT);
  }
}

TEST(Behaviours, OccupancyTakesAKernelFrom12_5) {
  constexpr char kPtx[] = ".version 7.0\n.target sm_80\n.address_size 64\n.entry idle() { ret; }";
  for (const int version : {12040, 12050}) {
    OnRelease gpu(version);
    CUlibrary library = nullptr;
    CUkernel kernel = nullptr;
    CUfunction function = nullptr;
    int blocks = 0;
    Must(gpu.cu.LibraryLoadData(&library, kPtx, nullptr, nullptr, 0, nullptr, nullptr, 0));
    Must(gpu.cu.LibraryGetKernel(&kernel, library, "idle"));
    Must(gpu.cu.KernelGetFunction(&function, kernel));
    EXPECT_OK(gpu.cu.OccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, 32, 0));
    EXPECT_EQ(gpu.cu.OccupancyMaxActiveBlocksPerMultiprocessor(
                  &blocks, reinterpret_cast<CUfunction>(kernel), 32, 0),
              From(12050, version, CUDA_ERROR_INVALID_HANDLE));
  }
}

TEST(Behaviours, AMemsetOfSeveralRowsCanBeUpdatedFrom12_6) {
  for (const int version : {12050, 12060}) {
    OnRelease gpu(version);
    CUDA_MEMSET_NODE_PARAMS fill = {gpu.Allocate(64), 16, 1, 4, 4, 2};
    CUgraph graphs[2] = {};
    CUgraphNode nodes[2] = {};
    for (const int i : {0, 1}) {
      fill.value = i;
      Must(gpu.cu.GraphCreate(&graphs[i], 0));
      Must(gpu.cu.GraphAddMemsetNode(&nodes[i], graphs[i], nullptr, 0, &fill, gpu.primary));
    }
    CUgraphExec executable = nullptr;
    CUgraphExecUpdateResultInfo details{};
    Must(gpu.cu.GraphInstantiateWithFlags(&executable, graphs[0], 0));
    EXPECT_OK(gpu.cu.GraphExecUpdate(executable, graphs[0], &details));
    EXPECT_EQ(gpu.cu.GraphExecUpdate(executable, graphs[1], &details),
              From(12060, version, CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE));
    EXPECT_EQ(gpu.cu.GraphExecMemsetNodeSetParams(executable, nodes[0], &fill, gpu.primary),
              From(12060, version, CUDA_ERROR_INVALID_VALUE));
  }
}

TEST(Behaviours, TheHostAsAWholeHasPoolsAndVirtualMemoryFrom13_0) {
  for (const int version : {12090, 13000}) {
    OnRelease gpu(version);
    const CUmemPoolProps of_pool = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                    .location = {CU_MEM_LOCATION_TYPE_HOST}};
    const CUmemAllocationProp of_memory = {.type = of_pool.allocType, .location = of_pool.location};
    CUmemoryPool pool = nullptr;
    CUmemGenericAllocationHandle memory = 0;
    const CUresult expected = From(13000, version, CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQ(gpu.cu.MemPoolCreate(&pool, &of_pool), expected);
    EXPECT_EQ(gpu.cu.MemCreate(&memory, kPage, &of_memory, 0), expected);
  }
}

}  // namespace
}  // namespace cuseam::test
