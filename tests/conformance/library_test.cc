// Libraries and the linker.

#include <string>

#include "cuseam/tests/conformance/module_fixture.h"

namespace cuseam::test {
namespace {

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

}  // namespace
}  // namespace cuseam::test
