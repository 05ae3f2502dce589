// Loading images, and asking about their functions.

#include <set>
#include <string>

#include "cuseam/tests/conformance/module_fixture.h"

namespace cuseam::test {
namespace {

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

TEST_F(Module, ALoadWritesItsWallTimeOverTheOption) {
  CUjit_option option = CU_JIT_WALL_TIME;
  alignas(void*) float value[2] = {-1, -1};
  CUmodule loaded = nullptr;
  ASSERT_OK(cu.ModuleLoadDataEx(&loaded, ".version 7.0\n.target sm_80\n.address_size 64\n", 1,
                                &option, reinterpret_cast<void**>(value)));
  EXPECT_GE(value[0], 0);
  EXPECT_OK(cu.ModuleUnload(loaded));
}

}  // namespace
}  // namespace cuseam::test
