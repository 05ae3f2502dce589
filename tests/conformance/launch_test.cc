// Launches, and what they take.

#include <algorithm>

#include "cuseam/tests/conformance/module_fixture.h"

namespace cuseam::test {
namespace {

TEST_F(Module, LargeParametersLoadOnAnyDriverAndLaunchFrom12_1) {
  ASSERT_OK(Load(Image("large_parameters.cubin")));
  char bytes[8192] = {};
  void* arguments[] = {bytes};
  EXPECT_EQ(cu.LaunchKernel(Function("large"), 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr),
            cu.Version() >= 12010 ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED);
}

TEST_F(Module, LaunchesAreChecked) {
  CUfunction nothing = Function("nothing");
  EXPECT_ERROR(Launch(nullptr, 1, 1), INVALID_HANDLE);
  EXPECT_ERROR(Launch(nothing, 0, 1), INVALID_VALUE);
  EXPECT_ERROR(Launch(nothing, 1, 1025), INVALID_VALUE);
  EXPECT_ERROR(Launch(Function("bounded"), 1, 129), INVALID_VALUE);
  EXPECT_ERROR(Launch(Function("add"), 1, 1), INVALID_VALUE);
  EXPECT_ERROR(Launch(nothing, 1, 1, 49153), INVALID_VALUE);
  EXPECT_OK(cu.FuncSetAttribute(nothing, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000));
  EXPECT_OK(cu.FuncSetCacheConfig(nothing, CU_FUNC_CACHE_PREFER_SHARED));
  EXPECT_OK(Launch(nothing, 1, 1024, 60000));

  const unsigned resident = 2 * Attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  EXPECT_OK(cu.LaunchCooperativeKernel(nothing, resident, 1, 1, 1024, 1, 1, 0, nullptr, nullptr));
  EXPECT_ERROR(
      cu.LaunchCooperativeKernel(nothing, resident + 1, 1, 1, 1024, 1, 1, 0, nullptr, nullptr),
      COOPERATIVE_LAUNCH_TOO_LARGE);
  CUlaunchAttribute cluster{.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
  cluster.value.clusterDim = {2, 1, 1};
  CUlaunchConfig config{4, 1, 1, 32, 1, 1, 0, nullptr, &cluster, 1};
  EXPECT_OK(cu.LaunchKernelEx(&config, nothing, nullptr, nullptr));
  config.gridDimX = 3;
  EXPECT_ERROR(cu.LaunchKernelEx(&config, nothing, nullptr, nullptr), INVALID_CLUSTER_SIZE);
}

TEST_F(Module, OccupancyFollowsWarpsAndSharedMemory) {
  CUfunction nothing = Function("nothing");
  int block = 0;
  EXPECT_OK(cu.OccupancyMaxActiveBlocksPerMultiprocessor(&number, nothing, 96, 0));
  EXPECT_EQ(number, 21);
  EXPECT_OK(cu.OccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&number, nothing, 32, 49152, 0));
  EXPECT_EQ(number, 4);
  EXPECT_OK(cu.OccupancyMaxPotentialBlockSize(&number, &block, nothing, nullptr, 40000, 300));
  EXPECT_EQ(block, 300);
  EXPECT_OK(cu.OccupancyAvailableDynamicSMemPerBlock(&size, nothing, 8, 128));
  EXPECT_EQ(size, 29184);
}

TEST_F(Module, KernelsOfSiblingGreenContextsRunOnDisjointSms) {
  SKIP_WITHOUT(GreenCtxStreamCreate);
  CUdevResource all{};
  CUdevResource parts[3];
  unsigned count = 2;
  ASSERT_OK(cu.DeviceGetDevResource(0, &all, CU_DEV_RESOURCE_TYPE_SM));
  ASSERT_OK(cu.DevSmResourceSplitByCount(parts, &count, &all, &parts[2], 0, 24));
  auto* seen = static_cast<unsigned*>(AllocatePinned(4 * 256));
  std::fill_n(seen, 256, 0);
  void* arguments[] = {static_cast<void*>(&seen)};
  unsigned expected = 0;
  for (CUdevResource& part : parts) {
    CUdevResourceDesc description = nullptr;
    CUgreenCtx green = nullptr;
    CUstream stream = nullptr;
    ASSERT_OK(cu.DevResourceGenerateDesc(&description, &part, 1));
    ASSERT_OK(cu.GreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
    Must(cu.GreenCtxStreamCreate(&stream, green, CU_STREAM_NON_BLOCKING, 0));
    EXPECT_OK(
        cu.LaunchKernel(Function("mark_sms"), 2048, 1, 1, 32, 1, 1, 0, stream, arguments, nullptr));
    EXPECT_OK(cu.StreamSynchronize(stream));
    EXPECT_EQ(std::count(seen, seen + 256, 1), expected += part.sm.smCount);
    Must(cu.StreamDestroy(stream));
    Must(cu.GreenCtxDestroy(green));
  }
}

TEST_F(Module, TensorMapsAreChecked) {
  CUtensorMap map{};
  const cuuint64_t dimensions[] = {64, 64};
  const cuuint32_t steps[] = {1, 1};
  const auto encode = [&](cuuint64_t stride, cuuint32_t width, CUtensorMapSwizzle swizzle) {
    const cuuint32_t box[] = {width, 16};
    return cu.TensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, nullptr, dimensions,
                                   &stride, box, steps, {}, swizzle, {}, {});
  };
  EXPECT_OK(encode(256, 16, CU_TENSOR_MAP_SWIZZLE_64B));
  EXPECT_ERROR(encode(256, 16, CU_TENSOR_MAP_SWIZZLE_32B), INVALID_VALUE);
  EXPECT_ERROR(encode(8, 16, CU_TENSOR_MAP_SWIZZLE_NONE), INVALID_VALUE);
  EXPECT_ERROR(encode(256, 3, CU_TENSOR_MAP_SWIZZLE_NONE), INVALID_VALUE);
}

TEST_F(Module, OccupancyFollowsTheSharedMemoryThatAKernelPrefers) {
  CUfunction function = Function("nothing");
  const auto blocks = [&] {
    Must(cu.OccupancyMaxActiveBlocksPerMultiprocessor(&number, function, 32, 16384));
    return number;
  };
  EXPECT_EQ(blocks(), 13);
  Must(cu.FuncSetCacheConfig(function, CU_FUNC_CACHE_PREFER_EQUAL));
  EXPECT_EQ(blocks(), 7);
  for (const auto& [percent, expected] : {std::pair(0, 1), {25, 3}, {44, 7}, {75, 11}, {100, 13}}) {
    Must(
        cu.FuncSetAttribute(function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, percent));
    EXPECT_EQ(blocks(), expected) << percent;
  }
}

TEST_F(Module, ALaunchTakesOnlyTheAttributesOfItsRelease) {
  const auto launch = [&](int id, int value, unsigned shared = 0) {
    CUlaunchAttribute attribute{static_cast<CUlaunchAttributeID>(id)};
    attribute.value.cooperative = value;
    const CUlaunchConfig config = {1, 1, 1, 1, 1, 1, shared, nullptr, &attribute, 1};
    return cu.LaunchKernelEx(&config, Function("nothing"), nullptr, nullptr);
  };
  EXPECT_ERROR(launch(CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, 0), INVALID_VALUE);
  EXPECT_ERROR(launch(15, 0), INVALID_VALUE);
  EXPECT_EQ(launch(18, 2, 60000), cu.Version() >= 13020 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE);
  if (cu.Version() < 12080) return;
  EXPECT_ERROR(launch(13, 1), NOT_SUPPORTED);
  EXPECT_ERROR(launch(11, 2), INVALID_CLUSTER_SIZE);
}

TEST_F(Module, TakesArgumentsPackedInOneBuffer) {
  struct {
    CUdeviceptr words;
    std::uint8_t amount;
    unsigned count;
    std::uint64_t excess;
  } packed{Allocate(4), 2, 1, 0};
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  const auto launch = [&](std::size_t bytes) {
    size = bytes;
    return cu.LaunchKernel(Function("add"), 1, 1, 1, 32, 1, 1, 0, nullptr, nullptr, extra);
  };
  Write(packed.words, 40);
  EXPECT_ERROR(launch(sizeof packed), LAUNCH_OUT_OF_RESOURCES);
  EXPECT_OK(launch(sizeof packed - sizeof packed.excess));
  EXPECT_EQ(Read(packed.words), 42);
}

}  // namespace
}  // namespace cuseam::test
