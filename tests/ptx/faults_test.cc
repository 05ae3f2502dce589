// Kernels that go wrong, and kernels that cannot run.

#include "cuseam/driver/check.h"
#include "cuseam/tests/ptx/one_kernel.h"

namespace cuseam::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Fault, IsStickyAndSaysWhatWentWrong) {
  const struct {
    const char* body;
    CUresult error;
    const char* says;
  } cases[] = {
      {"st.global.u32 [p+128], t;", CUDA_ERROR_ILLEGAL_ADDRESS,
       "0 bytes past the end of the allocation of 128 bytes"},
      {"ld.global.u8 u, [p+-1];", CUDA_ERROR_ILLEGAL_ADDRESS,
       "1 byte before the allocation of 128 bytes"},
      {"mad.wide.u32 x, t, 4, p; ld.global.u32 u, [x+4];", CUDA_ERROR_ILLEGAL_ADDRESS,
       "thread (31,0,0)"},
      {"mad.wide.u32 x, t, 8, p; st.u32 [x], t;", CUDA_ERROR_ILLEGAL_ADDRESS, "thread (16,0,0)"},
      {"mul.wide.s32 x, t, -4; add.s64 x, p, x; ld.global.u32 u, [x];", CUDA_ERROR_ILLEGAL_ADDRESS,
       "thread (1,0,0)"},
      {"mov.u64 x, 0; ld.u32 u, [x];", CUDA_ERROR_ILLEGAL_ADDRESS, "a read of 4 bytes at 0x0"},
      {"ld.global.u32 u, [p+2];", CUDA_ERROR_MISALIGNED_ADDRESS, "not aligned to 4"},
      {"mad.wide.u32 x, t, 2, p; ld.global.u32 u, [x];", CUDA_ERROR_MISALIGNED_ADDRESS,
       "thread (1,0,0)"},
      {"atom.global.add.u64 x, [p+4], 1;", CUDA_ERROR_MISALIGNED_ADDRESS, "an atomic access"},
      {".shared .u32 s[31]; mov.u32 u, s; mad.lo.u32 u, t, 4, u; st.shared.u32 [u], t;",
       CUDA_ERROR_ILLEGAL_ADDRESS, "124 bytes of shared memory"},
      {".shared .u32 s; ld.shared.u32 u, [s+-4];", CUDA_ERROR_ILLEGAL_ADDRESS,
       "shared address 0x3fc"},
      {".shared .u32 s; mapa.shared::cluster.u32 u, s, 1; st.shared::cluster.u32 [u], t;",
       CUDA_ERROR_ILLEGAL_ADDRESS, "outside the cluster"},
      {".local .u32 l[2]; st.local.u32 [l+8], t;", CUDA_ERROR_ILLEGAL_ADDRESS, "8 bytes of stack"},
      {".local .u32 l; cvta.local.u64 x, l; atom.add.u32 u, [x], 1;",
       CUDA_ERROR_INVALID_ADDRESS_SPACE, "no atomics"},
      {"cvta.param.u64 x, address; st.u32 [x], t;", CUDA_ERROR_ILLEGAL_ADDRESS, "read-only"},
      {"multimem.st.global.u32 [p], t;", CUDA_ERROR_ILLEGAL_ADDRESS, "not of multicast memory"},
      {".shared .u64 m; mbarrier.arrive.shared.b64 _, [m];", CUDA_ERROR_LAUNCH_FAILED,
       "not been initialised"},
      {"any: .callprototype _ (); call p, any;", CUDA_ERROR_INVALID_PC, "no function"},
      {"setp.eq.u32 q, t, 5; @q trap;", CUDA_ERROR_LAUNCH_FAILED,
       "it trapped, in thread (5,0,0) of block (0,0,0), at PTX line 10"},
  };
  for (const auto& [body, error, says] : cases) {
    SCOPED_TRACE(body);
    OneKernel gpu;
    CUdeviceptr memory = gpu.Allocate(128);
    EXPECT_EQ(gpu.Run(body, memory, 1, 32), error);
    EXPECT_EQ(gpu.cu.MemAlloc(&memory, 8), error);
    EXPECT_THAT(gpu.Inspect().misuse,
                ElementsAre(AllOf(HasSubstr("kernel work faulted"), HasSubstr(says))));
  }
}

TEST(Fault, IsNotOfALaneThatIsOffOrOfAWidenedRead) {
  OneKernel gpu;
  EXPECT_OK(
      gpu.Run("setp.lt.u32 q, t, 3; mad.wide.u32 x, t, 4, p; @q ld.global.u32 u, [x]; @q "
              "st.global.u32 [x], u;",
              gpu.Allocate(12), 1, 32));
  EXPECT_OK(gpu.Run(".shared .align 16 .u32 s[3]; ld.shared.v4.u32 {t, u, v, w}, [s];", 0));
}

TEST(Fault, NamesTheSourceLineAndTheFunction) {
  OneKernel gpu;
  ASSERT_OK(gpu.Launch(
      OneKernel::Text("call _Z4deepv;",
                      R"(.file 1 "dir/app.cu" .func _Z4deepv() { .loc 1 77 3 call _Z4deepv; })"),
      0));
  EXPECT_ERROR(gpu.cu.CtxSynchronize(), ILLEGAL_ADDRESS);
  EXPECT_THAT(gpu.Inspect().misuse, ElementsAre(AllOf(HasSubstr("more than 4096 deep"),
                                                      HasSubstr("in deep() (dir/app.cu:77)"))));
}

TEST(Fault, FollowsRightsAndPeers) {
  const FakeMachine machine(ValueOrThrow(DescribeMachine("13.0", "2xH100")));
  for (const bool writes : {false, true}) {
    OneKernel gpu(machine);
    const CUdeviceptr mapped = gpu.MapAndAllow(gpu.Create(kPage, Session::OnDevice()), kPage);
    ASSERT_OK(gpu.Allow(mapped, kPage, 0, CU_MEM_ACCESS_FLAGS_PROT_READ));
    EXPECT_EQ(gpu.Run(writes ? "st.u32 [p], t;" : "ld.u32 u, [p];", mapped),
              writes ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS);
  }
  OneKernel gpu(machine);
  EXPECT_ERROR(
      gpu.Run("ld.u32 u, [p];", gpu.MapAndAllow(gpu.Create(kPage, Session::OnDevice(1)), kPage, 1)),
      ILLEGAL_ADDRESS);
}

TEST(Fault, FollowsMemoryThatGoesWhileTheKernelRuns) {
  OneKernel gpu;
  auto* words = static_cast<std::uint64_t*>(gpu.AllocatePinned(24));
  const CUdeviceptr mapped = gpu.MapAndAllow(gpu.Create(kPage, Session::OnDevice()), kPage);
  words[0] = words[2] = 0;
  words[1] = mapped;
  ASSERT_OK(gpu.Launch(
      OneKernel::Text(std::string("ld.u64 x, [p+8]; ld.u32 v, [x]; st.volatile.u32 [p+16], 1;") +
                      kSpin + "ld.u32 v, [x];"),
      reinterpret_cast<CUdeviceptr>(words)));
  while (std::atomic_ref(*reinterpret_cast<std::uint32_t*>(&words[2])).load() == 0) continue;
  ASSERT_OK(gpu.cu.MemUnmap(mapped, kPage));
  std::atomic_ref(*reinterpret_cast<std::uint32_t*>(words)).store(1);
  EXPECT_ERROR(gpu.cu.CtxSynchronize(), ILLEGAL_ADDRESS);
}

TEST(Fault, FollowsEachPieceOfTheHeap) {
  const char* heap =
      ".extern .func (.param .b64 r) malloc(.param .b64 n); .extern .func free(.param .b64 a);";
  for (const auto& [rest, error] :
       {std::pair("st.u8 [x+23], t; call free, (x);", CUDA_SUCCESS),
        {"st.u8 [x+24], t;", CUDA_ERROR_ILLEGAL_ADDRESS},
        {"st.u8 [x], t; call free, (x); ld.u8 u, [x];", CUDA_ERROR_ILLEGAL_ADDRESS},
        {"call free, (x); call free, (x);", CUDA_ERROR_LAUNCH_FAILED}}) {
    OneKernel gpu;
    ASSERT_OK(gpu.Launch(OneKernel::Text(std::string("call (x), malloc, (24);") + rest, heap), 0));
    EXPECT_EQ(gpu.cu.CtxSynchronize(), error) << rest;
  }
}

TEST(Fault, OfAnAssertionIsPrintedAsAGpuDoes) {
  OneKernel gpu;
  testing::internal::CaptureStderr();
  ASSERT_OK(gpu.Launch(OneKernel::Text("mov.u64 x, text; add.u64 y, x, 2; setp.eq.u32 q, t, 1; @q "
                                       "call __assertfail, (x, y, 12, x, 1);",
                                       ".global .b8 text[4] = {110, 0, 102}; .extern .func "
                                       "__assertfail(.param .b64 a, .param .b64 b, "
                                       ".param .b32 c, .param .b64 d, .param .b64 e);"),
                       0, 1, 2));
  while (gpu.cu.StreamQuery(nullptr) == CUDA_ERROR_NOT_READY) continue;
  EXPECT_ERROR(gpu.cu.CtxSynchronize(), ASSERT);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              HasSubstr("f:12: n: block: [0,0,0], thread: [1,0,0] Assertion `n` failed.\n"));
}

TEST(Obstacle, AnUnimplementedInstructionLoadsAndFailsByName) {
  const std::string text = OneKernel::Text("txq.num_samples.b32 u, [p];");
  testing::internal::CaptureStderr();
  OneKernel gpu;
  EXPECT_ERROR(gpu.Launch(text, 0), NOT_SUPPORTED);
  EXPECT_THAT(
      testing::internal::GetCapturedStderr(),
      ContainsRegex(
          "work cannot run: .txq.num_samples.b32., at line 10 of its PTX, is not implemented"));
  EXPECT_THAT(gpu.Inspect().unmodelled, ElementsAre("kernel work"));
  EXPECT_OK(gpu.cu.CtxSynchronize());
}

TEST(Obstacle, EachPolicyRunsSkipsOrFails) {
  using enum KernelPolicy;
  for (const KernelPolicy policy : {kRun, kRunOrSkip, kSkip, kFail}) {
    OneKernel gpu{FakeMachine({.kernels = policy})};
    const CUdeviceptr word = gpu.Zeros(1);
    EXPECT_EQ(gpu.Launch(OneKernel::Text("st.u32 [p], 1;"), word) == CUDA_SUCCESS, policy != kFail);
    EXPECT_EQ(gpu.Launch(OneKernel::Text("brkpt;"), word) == CUDA_SUCCESS,
              policy == kSkip || policy == kRunOrSkip);
    EXPECT_EQ(gpu.Read(word), policy == kRun || policy == kRunOrSkip ? 1 : 0);
    EXPECT_EQ(gpu.Inspect().skipped_kernels["work"], policy == kSkip        ? 2
                                                     : policy == kRunOrSkip ? 1
                                                                            : 0);
  }
}

TEST(Obstacle, AKernelWithoutPtxSaysWhichFlagAddsIt) {
  for (const auto& [image, says] :
       {std::pair("bare.cubin", "has no PTX, .* -gencode arch=compute_80,code=compute_80 "),
        {"later_ptx.fatbin", "its only PTX is for compute_90. Choose such a GPU"}}) {
    OneKernel gpu{FakeMachine(ValueOrThrow(DescribeMachine("13.0", "1xA100")))};
    CUmodule module = nullptr;
    CUfunction kernel = nullptr;
    ASSERT_OK(gpu.cu.ModuleLoad(&module, (std::string("tests/kernels/") + image).c_str()));
    ASSERT_OK(gpu.cu.ModuleGetFunction(&kernel, module, "nothing"));
    testing::internal::CaptureStderr();
    EXPECT_ERROR(gpu.cu.LaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr),
                 NOT_SUPPORTED);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), ContainsRegex(says));

    // Its variables still have their addresses.
    CUdeviceptr pointer = 0;
    CUdeviceptr table = 0;
    ASSERT_OK(gpu.cu.ModuleGetGlobal(&pointer, nullptr, module, "pointer"));
    ASSERT_OK(gpu.cu.ModuleGetGlobal(&table, nullptr, module, "table"));
    EXPECT_EQ(gpu.Read(pointer), static_cast<std::uint32_t>(table + 4));
  }
}

TEST(Obstacle, InputPastALimitIsRefusedByName) {
  const std::pair<std::string, const char*> cases[] = {
      {std::string(2000, '{') + std::string(2000, '}'), "braces are nested more than 1024 deep"},
      {"mov.u32 u, " + std::string(100000, '(') + ";",
       "an expression is nested more than 1024 deep"},
      {".reg .b32 r<2000000000>;", "more than 4194304 registers"},
      {".local .b8 huge[1099511627776];", "too large"},
      {"mov.u32 u, 1 / 0;", "cannot take these constants"},
      {"/* never closed", "a comment has no end"},
  };
  for (const auto& [body, says] : cases) {
    OneKernel gpu;
    CUmodule module = nullptr;
    const Result<> loaded =
        CUSEAM_CALL(gpu.cu, ModuleLoadData, &module, OneKernel::Text(body).c_str());
    ASSERT_FALSE(loaded) << says;
    EXPECT_EQ(loaded.error().code, CUDA_ERROR_INVALID_PTX);
    EXPECT_THAT(loaded.error().message, HasSubstr(says));
  }
}

TEST(Obstacle, TextThatIsCutShortAnywhereInAKernelIsRefused) {
  OneKernel gpu;
  const std::string text = OneKernel::Text(kSpin);
  CUmodule module = nullptr;
  for (std::size_t size = text.find("work"); size < text.size(); ++size)
    EXPECT_ERROR(gpu.cu.ModuleLoadData(&module, text.substr(0, size).c_str()), INVALID_PTX) << size;
}

}  // namespace
}  // namespace cuseam::test
