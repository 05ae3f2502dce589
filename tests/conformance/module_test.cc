#include <algorithm>
#include <set>
#include <string>

#include <gmock/gmock.h>

#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

std::string Ptx(const std::string& version, const std::string& target,
                const std::string& body = ".entry nothing() { ret; }") {
  return ".version " + version + "\n.target " + target + "\n.address_size 64\n" + body + "\n";
}

class Module : public Conformance {
 protected:
  void SetUp() override {
    if (cu.Version() < 12000) GTEST_SKIP() << "the kernels need driver 12.0";
    if (Attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) != 9)
      GTEST_SKIP() << "not a Hopper";
    ASSERT_OK(cu.ModuleLoad(&module, "tests/kernels/kernels.ptx"));
  }

  static std::string Image(const std::string& name) { return ReadFile("tests/kernels/" + name); }
  CUresult Load(const std::string& image) { return cu.ModuleLoadData(&module, image.c_str()); }

  CUfunction Function(const char* name) {
    CUfunction function = nullptr;
    Must(cu.ModuleGetFunction(&function, module, name));
    return function;
  }

  int AttributeOf(const char* name, CUfunction_attribute attribute) {
    Must(cu.FuncGetAttribute(&number, attribute, Function(name)));
    return number;
  }

  CUresult Launch(CUfunction function, unsigned grid, unsigned block, unsigned shared = 0) {
    return cu.LaunchKernel(function, grid, 1, 1, block, 1, 1, shared, nullptr, nullptr, nullptr);
  }

  // What `add` makes of 40.
  std::uint32_t AddTwo(CUfunction add) {
    CUdeviceptr words = Allocate(4);
    std::uint8_t amount = 2;
    unsigned one = 1;
    void* arguments[] = {&words, &amount, &one};
    Write(words, 40);
    Must(cu.LaunchKernel(add, 2, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr));
    return Read(words);
  }

  CUmodule module = nullptr;
  CUdeviceptr address = 0;
  std::size_t size = 0;
  int number = 0;
};

TEST_F(Module, EveryKindOfImageGivesTheSameKernelsAndVariables) {
  for (const char* name : {"kernels.ptx", "sm_90.cubin", "packed.fatbin"}) {
    SCOPED_TRACE(name);
    ASSERT_OK(cu.ModuleLoadFatBinary(&module, Image(name).c_str()));
    EXPECT_EQ(AddTwo(Function("add")), 42);
    EXPECT_EQ(AttributeOf("bounded", CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), 128);
    EXPECT_EQ(AttributeOf("bounded", CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES), 1024);
    EXPECT_EQ(AttributeOf("add", CU_FUNC_ATTRIBUTE_PTX_VERSION), 80);
    EXPECT_EQ(AttributeOf("add", CU_FUNC_ATTRIBUTE_BINARY_VERSION), 90);
    ASSERT_OK(cu.ModuleGetGlobal(&address, &size, module, "table"));
    EXPECT_EQ(size, 16);
    EXPECT_EQ(Read(address + 4), 2);
    EXPECT_EQ(Read(address + 12), 0);
    EXPECT_ERROR(cu.MemFree(address), INVALID_VALUE);
    EXPECT_ERROR(cu.ModuleGetGlobal(&address, &size, module, "absent"), NOT_FOUND);
    EXPECT_OK(cu.ModuleUnload(module));
  }
}

TEST_F(Module, ImagesAreCheckedAgainstTheGpuAndTheRelease) {
  EXPECT_ERROR(Load("not a module"), INVALID_IMAGE);
  EXPECT_ERROR(Load(Image("sm_80.cubin")), NO_BINARY_FOR_GPU);
  EXPECT_ERROR(Load(Ptx("9.9", "sm_80")), UNSUPPORTED_PTX_VERSION);
  EXPECT_ERROR(Load(Ptx("7.0", "sm_90")), INVALID_PTX);
  EXPECT_ERROR(Load(Ptx("7.0", "sm_80", ".entry open() { ret;")), INVALID_PTX);
  EXPECT_EQ(Load(Ptx("8.7", "sm_80")) == CUDA_SUCCESS, cu.Version() >= 12080);
  EXPECT_EQ(Load(Ptx("9.0", "sm_80")) == CUDA_SUCCESS, cu.Version() >= 13000);
  EXPECT_OK(cu.ModuleLoadDataEx(&module, Ptx("8.0", "sm_90a").c_str(), 0, nullptr, nullptr));
  EXPECT_OK(Load(Ptx("6.0", "sm_50")));
  EXPECT_ERROR(cu.ModuleLoad(&module, "/no/such/file"), FILE_NOT_FOUND);
}

TEST_F(Module, TheLogOfPtxThatIsTooNewNamesBothVersions) {
  char log[512] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, reinterpret_cast<void*>(sizeof log)};
  EXPECT_ERROR(cu.ModuleLoadDataEx(&module, Ptx("9.9", "sm_80").c_str(), 2, options, values),
               UNSUPPORTED_PTX_VERSION);
  const std::string named = "Unsupported .version 9.9; current version is '";
  ASSERT_THAT(log, testing::HasSubstr(named));
  const std::string newest =
      std::string(log).substr(std::string(log).find(named) + named.size(), 3);
  EXPECT_OK(Load(Ptx(newest, "sm_80")));
}

TEST_F(Module, TheVersionAndTheTargetLimitTheParameters) {
  const auto load = [&](const char* version, const char* target, int bytes) {
    return Load(Ptx(version, target,
                    ".entry k(.param .align 4 .b8 all[" + std::to_string(bytes) + "]) { ret; }"));
  };
  EXPECT_OK(load("8.0", "sm_80", 4352));
  EXPECT_ERROR(load("8.0", "sm_80", 4356), INVALID_PTX);
  if (cu.Version() < 12010) return;
  EXPECT_OK(load("8.1", "sm_80", 32764));
  EXPECT_ERROR(load("8.1", "sm_80", 32768), INVALID_PTX);
  EXPECT_ERROR(load("8.1", "sm_60", 4356), INVALID_PTX);
}

TEST_F(Module, LargeParametersLoadOnAnyDriverAndLaunchFrom12_1) {
  ASSERT_OK(Load(Image("large_parameters.cubin")));
  char bytes[8192] = {};
  void* arguments[] = {bytes};
  EXPECT_EQ(cu.LaunchKernel(Function("large"), 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr),
            cu.Version() >= 12010 ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED);
}

TEST_F(Module, BadPtxIsRefusedWithItsLine) {
  for (const char* line :
       {"frob.u32 r, r;", "add.u32 r, r, absent;", "bra nowhere;", "add.u32 r, r;",
        "add.f32 r, r, 1;", "add.u64 r, r, r;", "add.rn.u32 r, r, r;", "@r ret;",
        "again: again: ret;", ".reg .b32 r;", "elect.sync r|p, -1;", "call absent;",
        "add.u32 r, r, r r;", "ld.shared.u32 r, [word];"}) {
    char log[512] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void* values[] = {log, reinterpret_cast<void*>(sizeof log)};
    const std::string text = Ptx(
        "8.0", "sm_80",
        ".global .u32 word; .entry k() { .reg .b32 r; .reg .pred p;\n" + std::string(line) + "\n}");
    EXPECT_ERROR(cu.ModuleLoadDataEx(&module, text.c_str(), 2, options, values), INVALID_PTX)
        << line;
    EXPECT_THAT(log, testing::HasSubstr("line 5")) << line;
  }
  EXPECT_ERROR(Load(Ptx("8.0", "sm_80", ".const .b8 all[65537];")), INVALID_PTX);
  const int most = Attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  for (const int bytes : {most, most + 1}) {
    EXPECT_EQ(Load(Ptx("8.0", "sm_80",
                       ".visible .entry k() { .shared .b8 all[" + std::to_string(bytes) +
                           "]; .reg .b32 r, s; "
                           "mov.u32 r, %tid.x; mov.u32 s, all; add.u32 r, r, s; "
                           "st.volatile.shared.u8 [r], 0; }")),
              bytes == most ? CUDA_SUCCESS : CUDA_ERROR_INVALID_PTX);
  }
}

TEST_F(Module, LinkedUnitsCallEachOtherAndKeepTheirOwnVariables) {
  std::string caller = Ptx("7.0", "sm_80", R"(
    .extern .func (.param .u32 sum) bump(.param .u32 x);
    .extern .global .u32 step;
    .global .u32 own = 1000;
    .visible .entry sum(.param .u64 words) {
      .reg .b32 x, y; .reg .b64 address; .param .u32 in; .param .u32 out;
      ld.global.u32 x, [own]; ld.global.u32 y, [step]; add.u32 x, x, y;
      st.param.u32 [in], x; call (out), bump, (in); ld.param.u32 x, [out];
      ld.param.u64 address, [words]; st.global.u32 [address], x;
    })");
  std::string callee = Ptx("7.0", "sm_80", R"(
    .visible .global .u32 step = 200;
    .global .u32 own = 34;
    .global .u64 pointer = generic(own);
    .visible .func (.param .u32 sum) bump(.param .u32 x) {
      .reg .b32 a, b; .reg .b64 address;
      ld.param.u32 a, [x]; ld.global.u64 address, [pointer]; ld.u32 b, [address]; add.u32 a, a, b;
      st.param.u32 [sum], a; ret;
    })");
  EXPECT_ERROR(Load(caller), INVALID_PTX);
  for (const bool is_whole : {false, true}) {
    CUlinkState state = nullptr;
    void* image = nullptr;
    Must(cu.LinkCreate(0, nullptr, nullptr, &state));
    Must(cu.LinkAddData(state, CU_JIT_INPUT_PTX, caller.data(), caller.size(), "", 0, nullptr,
                        nullptr));
    if (is_whole)
      Must(cu.LinkAddData(state, CU_JIT_INPUT_PTX, callee.data(), callee.size(), "", 0, nullptr,
                          nullptr));
    EXPECT_EQ(cu.LinkComplete(state, &image, &size), is_whole ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN);
    if (is_whole) Must(cu.ModuleLoadData(&module, image));
    Must(cu.LinkDestroy(state));
  }
  CUdeviceptr word = Allocate(4);
  void* arguments[] = {&word};
  Must(cu.LaunchKernel(Function("sum"), 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  EXPECT_EQ(Read(word), 1234);
}

TEST_F(Module, AnInitialValueMayBeAnAddress) {
  for (const char* name : {"kernels.ptx", "sm_90.cubin", "packed.fatbin"}) {
    CUdeviceptr pointer = 0;
    Must(Load(Image(name)));
    Must(cu.ModuleGetGlobal(&address, &size, module, "pointer"));
    Must(cu.MemcpyDtoH(&pointer, address, sizeof pointer));
    Must(cu.ModuleGetGlobal(&address, &size, module, "table"));
    EXPECT_EQ(pointer, address + 4) << name;
  }
}

TEST_F(Module, OnlyALibraryTakesNvccsWrapperRoundAFatbin) {
  const std::string fatbin = Image("packed.fatbin");
  const struct {
    int magic = 0x466243b1;
    int version = 1;
    const void* data;
    const void* unused = nullptr;
  } wrapper{.data = fatbin.data()};
  CUlibrary library = nullptr;
  EXPECT_ERROR(cu.ModuleLoadData(&module, &wrapper), INVALID_IMAGE);
  ASSERT_OK(cu.LibraryLoadData(&library, &wrapper, nullptr, nullptr, 0, nullptr, nullptr, 0));
  ASSERT_OK(cu.LibraryGetModule(&module, library));
  EXPECT_EQ(AddTwo(Function("add")), 42);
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

TEST_F(Module, DescribesItsFunctions) {
  SKIP_WITHOUT(FuncGetParamInfo);
  unsigned count = 0;
  CUfunction functions[4];
  CUmodule owner = nullptr;
  std::set<std::string> names;
  EXPECT_OK(cu.ModuleGetFunctionCount(&count, module));
  ASSERT_EQ(count, 4);
  ASSERT_OK(cu.ModuleEnumerateFunctions(functions, count, module));
  for (CUfunction function : functions) {
    const char* name = "";
    EXPECT_OK(cu.FuncGetName(&name, function));
    names.insert(name);
  }
  EXPECT_THAT(names, testing::ElementsAre("add", "bounded", "mark_sms", "nothing"));
  EXPECT_OK(cu.FuncGetModule(&owner, Function("add")));
  EXPECT_EQ(owner, module);
  EXPECT_OK(cu.FuncGetParamInfo(Function("add"), 2, &size, nullptr));
  EXPECT_EQ(size, 12);
}

TEST_F(Module, ALibraryIsCheckedOnlyWhenItIsUsed) {
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  CUfunction function = nullptr;
  ASSERT_OK(cu.LibraryLoadData(&library, Image("sm_80.cubin").c_str(), nullptr, nullptr, 0, nullptr,
                               nullptr, 0));
  EXPECT_ERROR(cu.LibraryGetKernel(&kernel, library, "add"), NO_BINARY_FOR_GPU);
  EXPECT_OK(cu.LibraryUnload(library));

  ASSERT_OK(cu.LibraryLoadFromFile(&library, "tests/kernels/packed.fatbin", nullptr, nullptr, 0,
                                   nullptr, nullptr, 0));
  ASSERT_OK(cu.LibraryGetKernel(&kernel, library, "add"));
  EXPECT_OK(
      cu.KernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000, kernel, 0));
  EXPECT_OK(cu.KernelSetCacheConfig(kernel, CU_FUNC_CACHE_PREFER_L1, 0));
  EXPECT_EQ(AddTwo(reinterpret_cast<CUfunction>(kernel)), 42);
  ASSERT_OK(cu.KernelGetFunction(&function, kernel));
  EXPECT_OK(
      cu.FuncGetAttribute(&number, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function));
  EXPECT_EQ(number, 60000);
  ASSERT_OK(cu.LibraryGetGlobal(&address, &size, library, "counter"));
  EXPECT_EQ(Read(address), 7);
  EXPECT_OK(cu.LibraryGetManaged(&address, &size, library, "shared_with_host"));
  ASSERT_OK(cu.LibraryGetModule(&module, library));
  EXPECT_ERROR(cu.ModuleUnload(module), NOT_PERMITTED);
  EXPECT_OK(cu.LibraryUnload(library));
}

TEST_F(Module, ALibraryDescribesItsKernels) {
  SKIP_WITHOUT(KernelGetLibrary);
  CUlibrary library = nullptr;
  CUlibrary owner = nullptr;
  CUkernel kernels[4] = {};
  unsigned total = 0;
  const char* text = nullptr;
  std::size_t at = 0;
  ASSERT_OK(cu.LibraryLoadFromFile(&library, "tests/kernels/packed.fatbin", nullptr, nullptr, 0,
                                   nullptr, nullptr, 0));
  EXPECT_OK(cu.LibraryGetKernelCount(&total, library));
  EXPECT_EQ(total, 4);
  ASSERT_OK(cu.LibraryEnumerateKernels(kernels, 4, library));
  EXPECT_OK(cu.KernelGetLibrary(&owner, kernels[3]));
  EXPECT_EQ(owner, library);
  ASSERT_OK(cu.LibraryGetKernel(kernels, library, "add"));
  EXPECT_OK(cu.KernelGetName(&text, kernels[0]));
  EXPECT_STREQ(text, "add");
  EXPECT_OK(cu.KernelGetParamInfo(kernels[0], 2, &at, &size));
  EXPECT_EQ(at, 12);
  EXPECT_OK(cu.KernelGetAttribute(&number, CU_FUNC_ATTRIBUTE_BINARY_VERSION, kernels[0], 0));
  EXPECT_EQ(number, 90);
  EXPECT_OK(cu.LibraryUnload(library));
}

TEST_F(Module, TheLinkerJoinsPtxAndRefusesDuplicates) {
  CUlinkState state = nullptr;
  void* image = nullptr;
  std::string extra = Ptx("7.0", "sm_80", ".visible .entry extra() { ret; }");
  const auto add_extra = [&] {
    return cu.LinkAddData(state, CU_JIT_INPUT_PTX, extra.data(), extra.size(), "", 0, nullptr,
                          nullptr);
  };
  ASSERT_OK(cu.LinkCreate(0, nullptr, nullptr, &state));
  EXPECT_OK(
      cu.LinkAddFile(state, CU_JIT_INPUT_PTX, "tests/kernels/kernels.ptx", 0, nullptr, nullptr));
  EXPECT_OK(add_extra());
  ASSERT_OK(cu.LinkComplete(state, &image, &size));
  ASSERT_OK(cu.ModuleLoadData(&module, image));
  EXPECT_NE(Function("extra"), nullptr);
  EXPECT_EQ(AddTwo(Function("add")), 42);
  EXPECT_OK(cu.LinkDestroy(state));

  ASSERT_OK(cu.LinkCreate(0, nullptr, nullptr, &state));
  EXPECT_OK(add_extra());
  // The driver gives the first only in a process that has compiled nothing yet.
  EXPECT_THAT(add_extra(), testing::AnyOf(CUDA_ERROR_INVALID_SOURCE, CUDA_ERROR_UNKNOWN));
  EXPECT_OK(cu.LinkDestroy(state));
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

TEST_F(Conformance, AdviceIsOnlyForManagedMemory) {
  CUdeviceptr managed = 0;
  ASSERT_OK(cu.MemAllocManaged(&managed, kMiB, CU_MEM_ATTACH_GLOBAL));
  EXPECT_OK(cu.MemAdvise(managed, kMiB, CU_MEM_ADVISE_SET_READ_MOSTLY, 0));
  EXPECT_ERROR(cu.MemAdvise(Allocate(64), 64, CU_MEM_ADVISE_SET_READ_MOSTLY, 0), INVALID_VALUE);
  EXPECT_OK(cu.MemPrefetchAsync(managed, kMiB, 0, nullptr));
  EXPECT_ERROR(cu.MemPrefetchAsync(managed, kMiB, 99, nullptr), INVALID_DEVICE);
  EXPECT_OK(cu.StreamAttachMemAsync(NewStream(), managed, 0, CU_MEM_ATTACH_SINGLE));
  EXPECT_ERROR(cu.StreamAttachMemAsync(nullptr, managed, 0, CU_MEM_ATTACH_SINGLE), INVALID_VALUE);
}

TEST_F(Conformance, TheLogNamesEachCallThatFails) {
  SKIP_WITHOUT(LogsRegisterCallback);
  std::string last;
  CUlogsCallbackHandle handle = nullptr;
  const CUlogsCallback keep = [](void* data, CUlogLevel, char* message, std::size_t length) {
    static_cast<std::string*>(data)->assign(message, length);
  };
  ASSERT_OK(cu.LogsRegisterCallback(keep, &last, &handle));
  cu.StreamDestroy(nullptr);
  EXPECT_OK(cu.LogsUnregisterCallback(handle));
  EXPECT_EQ(last, "Returning 400 (CUDA_ERROR_INVALID_HANDLE) from cuStreamDestroy_v2");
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

TEST_F(Module, AFunctionsOwnAttributeWinsOverItsKernels) {
  constexpr auto kShared = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  CUfunction function = nullptr;
  Must(cu.LibraryLoadFromFile(&library, "tests/kernels/kernels.ptx", nullptr, nullptr, 0, nullptr,
                              nullptr, 0));
  Must(cu.LibraryGetKernel(&kernel, library, "nothing"));
  Must(cu.KernelGetFunction(&function, kernel));
  Must(cu.FuncSetAttribute(function, kShared, 100000));
  Must(cu.KernelSetAttribute(kShared, 60000, kernel, 0));
  EXPECT_OK(cu.FuncGetAttribute(&number, kShared, function));
  EXPECT_EQ(number, 100000);
  EXPECT_OK(cu.KernelSetCacheConfig(kernel, CU_FUNC_CACHE_PREFER_EQUAL, 0));
  EXPECT_OK(cu.OccupancyMaxActiveBlocksPerMultiprocessor(&number, function, 32, 16384));
  EXPECT_EQ(number, 7);
  Must(cu.CtxSetCurrent(nullptr));
  EXPECT_OK(cu.LibraryGetManaged(&address, &size, library, "shared_with_host"));
  Must(cu.CtxSetCurrent(primary));
}

TEST_F(Module, ALoadWritesItsWallTimeOverTheOption) {
  CUjit_option option = CU_JIT_WALL_TIME;
  alignas(void*) float value[2] = {-1, -1};
  CUmodule loaded = nullptr;
  ASSERT_OK(cu.ModuleLoadDataEx(&loaded, ".version 7.0\n.target sm_80\n.address_size 64\n", 1,
                                &option, reinterpret_cast<void**>(value)));
  EXPECT_GE(value[0], 0);
  EXPECT_OK(cu.ModuleUnload(loaded));
}

TEST_F(Module, ALinkLogsWhatWasWrongWithAnInput) {
  char log[512] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, reinterpret_cast<void*>(sizeof log)};
  CUlinkState link = nullptr;
  ASSERT_OK(cu.LinkCreate(2, options, values, &link));
  std::string bad = ".version 7.8\nnonsense";
  EXPECT_ERROR(cu.LinkAddData(link, CU_JIT_INPUT_PTX, bad.data(), bad.size() + 1, "bad", 0, nullptr,
                              nullptr),
               INVALID_PTX);
  EXPECT_STRNE(log, "");
  EXPECT_OK(cu.LinkDestroy(link));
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
