// Faults that real projects shipped. Each test shows the faulty client failing on the fake as it
// did in the field, and then cuseam doing the right thing.

#include <dlfcn.h>

#include <cstdlib>

#include <gmock/gmock.h>

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"
#include "cuseam/driver/real_driver.h"
#include "cuseam/driver/real_nvml.h"
#include "cuseam/tests/support/printers.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

using testing::HasSubstr;

// Under `cuseam run`, every test gets the run's driver, and may fail for it.
std::string PathOf(const std::string& release) {
  return std::getenv("CUSEAM_DRIVER") != nullptr ? "libcuda.so.1" : FakeLibcuda(release);
}

// A release's library, as cuseam uses it and as a hand-written client does.
class Installed {
 public:
  explicit Installed(const std::string& release)
      : library_(dlopen(PathOf(release).c_str(), RTLD_NOW)),
        driver_(ValueOrThrow(RealDriver::Open(PathOf(release)))) {}

  IDriver* operator->() const { return driver_.get(); }
  IDriver& operator*() const { return *driver_; }

  CUcontext UsePrimary() const {
    CUcontext context = nullptr;
    ValueOrThrow(Initialize(*driver_));
    CUSEAM_CALL_OR_THROW(*driver_, DevicePrimaryCtxRetain, &context, 0);
    CUSEAM_CALL_OR_THROW(*driver_, CtxSetCurrent, context);
    return context;
  }

  void* Dlsym(const char* symbol) const { return dlsym(library_, symbol); }

  CUresult LookUp(const char* name, int version, void** function) const {
    return Call(Dlsym("cuGetProcAddress_v2"), name, function, version, cuuint64_t{0}, nullptr);
  }

  template <class... Arguments>
  static CUresult Call(void* function, Arguments... arguments) {
    return reinterpret_cast<CUresult (*)(Arguments...)>(function)(arguments...);
  }

 private:
  void* library_;
  std::unique_ptr<RealDriver> driver_;
};

// pytorch#154073
TEST(Regression, DlsymOfAPlainNameGivesTheFirstRevision) {
  const Installed driver("13.0");
  driver.UsePrimary();
  const OwnedDeviceMemory flag = ValueOrThrow(AllocateDeviceMemory(*driver, 4));
  EXPECT_ERROR(
      Installed::Call(driver.Dlsym("cuStreamWriteValue32"), CUstream{}, flag.get(), 1U, 0U),
      NOT_SUPPORTED);

  int value = 0;
  EXPECT_OK(driver->StreamWriteValue32(nullptr, flag.get(), 1, 0));
  EXPECT_OK(driver->MemcpyDtoH(&value, flag.get(), sizeof value));
  EXPECT_EQ(value, 1);
}

// pytorch#156097
TEST(Regression, AMissingLookupSucceedsWithANullPointer) {
  const Installed driver("12.0");
  void* function = &function;
  EXPECT_OK(driver.LookUp("cuMulticastCreate", 12000, &function));
  EXPECT_EQ(function, nullptr);

  driver.UsePrimary();
  EXPECT_EQ(CUSEAM_CALL(*driver, MulticastCreate, nullptr, nullptr).error().message,
            "cuMulticastCreate needs driver 12.1 (530); this is 12.0");
  EXPECT_TRUE(AllocateDeviceMemory(*driver, 4));
}

// TransformerEngine#1835
TEST(Regression, ALookupAtTheRuntimesVersionAddsAnArgument) {
  const Installed driver("12.8");
  CUcontext primary = driver.UsePrimary();
  CUcontext context = nullptr;
  void* function = nullptr;
  ASSERT_OK(driver.LookUp("cuStreamGetCtx", 12080, &function));
  // What a caller with two arguments happens to leave in the third register is written through.
  void* bystander = &bystander;
  EXPECT_OK(Installed::Call(function, CUstream{}, &context, &bystander));
  EXPECT_EQ(bystander, nullptr);

  context = nullptr;
  EXPECT_OK(driver->StreamGetCtx(nullptr, &context));
  EXPECT_EQ(context, primary);
}

// cutlass#2079
TEST(Regression, AnOlderRuntimeLacksTheVersionedLookup) {
  IN_FRESH_PROCESS("", [] {
    const Installed direct("12.8");
    CUcontext primary = direct.UsePrimary();
    void* runtime = dlopen("fake_driver/abi/12.4/libcudart.so.12", RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(runtime, nullptr);
    EXPECT_EQ(dlsym(runtime, "cudaGetDriverEntryPointByVersion"), nullptr);

    const auto driver = ValueOrThrow(RealDriver::FromRuntime());
    CUcontext context = nullptr;
    EXPECT_OK(driver->StreamGetCtx(nullptr, &context));
    EXPECT_EQ(context, primary);
    EXPECT_TRUE(driver->Supports(EntryPoint::kStreamGetDevice)) << "it is newer than the runtime";
  });
}

// realm#240
TEST(Regression, ALookupAtCudaVersionChangesTheSignature) {
  const Installed driver("13.0");
  driver.UsePrimary();
  CUdevice device = -1;
  void* function = nullptr;
  ASSERT_OK(driver.LookUp("cuCtxGetDevice", 13000, &function));
  // The second register, which the caller never set, is taken for a context.
  EXPECT_ERROR(Installed::Call(function, &device, &device), INVALID_CONTEXT);

  EXPECT_OK(driver->CtxGetDevice(&device));
  EXPECT_EQ(device, 0);
}

// The same with a context in that register. Any other value may crash a real driver.
TEST(Regression, ALookupAtCudaVersionReadsASecondArgument) {
  const Installed driver("13.0");
  driver.UsePrimary();
  CUcontext primary = nullptr;
  CUdevice device = -1;
  void* function = nullptr;
  ASSERT_OK(driver->CtxPopCurrent(&primary));
  ASSERT_OK(driver.LookUp("cuCtxGetDevice", 13000, &function));
  EXPECT_ERROR(driver->CtxGetDevice(&device), INVALID_CONTEXT);
  EXPECT_OK(Installed::Call(function, &device, primary));
}

// cccl#6895
TEST(Regression, AskingAboveTheDriversVersionFailsForAnyName) {
  IN_FRESH_PROCESS("", [] {
    const Installed direct("13.0");
    void* function = nullptr;
    EXPECT_ERROR(direct.LookUp("cuInit", 13010, &function), INVALID_VALUE);
    void* runtime = dlopen("fake_driver/abi/13.2/libcudart.so.13", RTLD_NOW | RTLD_GLOBAL);
    EXPECT_ERROR(Installed::Call(dlsym(runtime, "cudaGetDriverEntryPoint"), "cuInit", &function,
                                 0ULL, nullptr),
                 INVALID_VALUE);

    const auto through_runtime = ValueOrThrow(RealDriver::FromRuntime());
    for (IDriver* driver : {&*direct, static_cast<IDriver*>(through_runtime.get())}) {
      EXPECT_OK(driver->Init(0));
      EXPECT_EQ(driver->Supports(EntryPoint::kDevSmResourceSplit).error().needed_version, 13010);
    }
  });
}

// sglang#8131
TEST(Regression, Driver12_4HasGreenContextsButNoCallForTheirStreams) {
  const Installed driver("12.4");
  EXPECT_NE(driver.Dlsym("cuGreenCtxCreate"), nullptr);
  EXPECT_EQ(driver.Dlsym("cuGreenCtxStreamCreate"), nullptr);

  driver.UsePrimary();
  CUdevResource sms{};
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  CUcontext context = nullptr;
  ASSERT_OK(driver->DeviceGetDevResource(0, &sms, CU_DEV_RESOURCE_TYPE_SM));
  ASSERT_OK(driver->DevResourceGenerateDesc(&description, &sms, 1));
  ASSERT_OK(driver->GreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
  EXPECT_EQ(driver->Supports(EntryPoint::kGreenCtxStreamCreate).error().needed_version, 12050);
  ASSERT_OK(driver->CtxFromGreenCtx(&context, green));
  const ScopedContext scope = ValueOrThrow(ScopedContext::Enter(*driver, context));
  CUgreenCtx owner = nullptr;
  EXPECT_OK(driver->StreamGetGreenCtx(ValueOrThrow(CreateStream(*driver)).get(), &owner));
  EXPECT_EQ(owner, green);
}

// warp#219
TEST(Regression, TheLinkStubIsFoundFirst) {
  const std::string path = FakeLibcuda("stub");
  EXPECT_ERROR(Installed::Call(dlsym(dlopen(path.c_str(), RTLD_NOW), "cuInit"), 0U), STUB_LIBRARY);

  const Error error = RealDriver::Open(path).error();
  EXPECT_EQ(error.kind, ErrorKind::kStubLibrary);
  EXPECT_THAT(error.message, HasSubstr(path + " is the toolkit's link stub"));
}

// vllm#33116
TEST(Regression, ABrokenInstallationLooksLikeZeroDevices) {
  struct Case {
    const char* machine;
    ErrorKind kind;
    const char* advice;
  };
  static constexpr Case kCases[] = {
      {"init_error = 802", ErrorKind::kSystemNotReady, "nvidia-fabricmanager"},
      {"init_error = 803", ErrorKind::kDriverMismatch,
       "12.9/libcuda.so.1 does not match the kernel module"},
      {"init_error = 804", ErrorKind::kCompatNotSupported, "12.9/libcuda.so.1 is a forward-compat"},
      {"gpus = 0", ErrorKind::kNoDevice, "CUDA_VISIBLE_DEVICES"},
  };
  for (const Case& each : kCases) {
    IN_FRESH_PROCESS("", [&] {
      setenv("CUSEAM_MACHINE", each.machine, 1);
      const Installed driver("12.9");
      int count = 0;
      driver->Init(0);
      driver->DeviceGetCount(&count);
      EXPECT_EQ(count, 0);

      const Error error = Initialize(*driver).error();
      EXPECT_EQ(error.kind, each.kind);
      EXPECT_THAT(error.message, HasSubstr(each.advice));
    });
  }
}

// triton#10443
TEST(Regression, AChildForkedAfterInitGetsErrorThree) {
  const Installed driver("13.0");
  driver.UsePrimary();
  OwnedDeviceMemory memory = ValueOrThrow(AllocateDeviceMemory(*driver, 4));
  Child([&](const Channel&) {
    EXPECT_ERROR(Installed::Call(driver.Dlsym("cuMemFree_v2"), memory.get()), NOT_INITIALIZED);

    const Error error = AllocateDeviceMemory(*driver, 4).error();
    EXPECT_EQ(error.kind, ErrorKind::kUsedAfterFork);
    EXPECT_THAT(error.message, HasSubstr("fork"));
    EXPECT_TRUE(memory.Reset());
  }).Join();
  EXPECT_TRUE(memory.Reset());
}

// VideoProcessingFramework#239
TEST(Regression, AStaticDestructorCallsADriverThatHasShutDown) {
  struct Careless {
    IDriver& driver;
    ~Careless() { std::fprintf(stderr, "cuMemFree gave %d", driver.MemFree(0)); }
  };
  IN_FRESH_PROCESS(testing::StrEq("cuMemFree gave 4"), [] {
    static const Installed driver("13.0");
    static const Careless careless{*driver};
    static OwnedDeviceMemory quiet;
    driver.UsePrimary();
    quiet = ValueOrThrow(AllocateDeviceMemory(*driver, 4));
  });
}

// PyTorch 2.10
TEST(Regression, NvmlOrOneOfItsSymbolsIsMissing) {
  RealNvml absent("/no/such/nvml.so");
  EXPECT_EQ(absent.Init(), NVML_ERROR_LIBRARY_NOT_FOUND);
  EXPECT_EQ(absent.Supports(NvmlEntryPoint::kInit).error().kind, ErrorKind::kNoLibrary);
  EXPECT_STREQ(absent.ErrorString(absent.Init()), "NVML Shared Library Not Found");

  RealNvml empty("libm.so.6");
  EXPECT_EQ(empty.DeviceGetGpuFabricInfoV(nullptr, nullptr), NVML_ERROR_FUNCTION_NOT_FOUND);
  EXPECT_EQ(empty.Supports(NvmlEntryPoint::kDeviceGetGpuFabricInfoV).error().needed_version, 12040);
}

}  // namespace
}  // namespace cuseam::test
