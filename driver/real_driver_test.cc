// RealDriver and RealNvml over whichever driver the process finds: a GPU's, or a fake.

#include "cuseam/driver/real_driver.h"

#include <dlfcn.h>

#include <gmock/gmock.h>

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"
#include "cuseam/driver/real_nvml.h"
#include "cuseam/tests/support/printers.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam {
namespace {

using testing::HasSubstr;

void ExpectRoundTrip(IDriver& driver) {
  ValueOrThrow(Initialize(driver));
  const PrimaryContext primary = ValueOrThrow(PrimaryContext::Retain(driver, 0));
  const ScopedContext scope = ValueOrThrow(ScopedContext::Enter(driver, primary.get()));
  const OwnedDeviceMemory memory = ValueOrThrow(AllocateDeviceMemory(driver, 4));
  const OwnedStream stream = ValueOrThrow(CreateStream(driver));
  int word = 0;
  CUcontext context = nullptr;
  EXPECT_OK(driver.MemsetD32Async(memory.get(), 7, 1, stream.get()));
  EXPECT_OK(driver.StreamSynchronize(stream.get()));
  EXPECT_OK(driver.MemcpyDtoH(&word, memory.get(), sizeof word));
  EXPECT_EQ(word, 7);
  EXPECT_OK(driver.StreamGetCtx(stream.get(), &context));
  EXPECT_EQ(context, primary.get());
}

TEST(RealDriver, HasExactlyTheEntryPointsOfItsVersionInBothModes) {
  for (const StreamMode mode : {StreamMode::kLegacy, StreamMode::kPerThread}) {
    const auto driver = ValueOrThrow(RealDriver::Open(mode));
    for (std::size_t i = 0; i < kEntryPointCount; ++i) {
      const auto entry = static_cast<EntryPoint>(i);
      EXPECT_EQ(driver->Supports(entry).has_value(), FirstDriverWith(entry) <= driver->Version())
          << InfoOf(entry).name;
    }
    ExpectRoundTrip(*driver);
  }
}

TEST(RealDriver, OpensAgainByThePathThatItReports) {
  const auto driver = ValueOrThrow(RealDriver::Open());
  EXPECT_EQ(ValueOrThrow(RealDriver::Open(driver->Origin()))->Version(), driver->Version());
}

TEST(RealDriver, SaysWhatIsWrongWithALibrary) {
  const Error missing = RealDriver::Open("/no/such/driver.so").error();
  EXPECT_EQ(missing.kind, ErrorKind::kNoLibrary);
  EXPECT_THAT(missing.message, HasSubstr("/no/such/driver.so"));
  EXPECT_THAT(RealDriver::Open("libm.so.6").error().message, HasSubstr("is not a CUDA driver"));
  EXPECT_EQ(RealDriver::Open("").error().kind, ErrorKind::kBadArgument);
}

TEST(RealDriver, NamesAForkEvenIfTheHostInitialisedTheDriver) {
  const auto host = ValueOrThrow(RealDriver::Open());
  ValueOrThrow(Initialize(*host));
  const auto guest = ValueOrThrow(RealDriver::Open());
  EXPECT_FALSE(guest->InheritedByFork());
  test::Child([&](const test::Channel&) {
    EXPECT_EQ(CUSEAM_CALL(*guest, CtxSynchronize).error().kind, ErrorKind::kUsedAfterFork);
    EXPECT_EQ(Initialize(*ValueOrThrow(RealDriver::Open())).error().kind,
              ErrorKind::kUsedAfterFork);
  }).Join();
}

TEST(RealDriver, ComesThroughNvidiasRuntime) {
  EXPECT_THAT(RealDriver::FromRuntime().error().message, HasSubstr("no shared CUDA runtime"));
  if (std::getenv("CUSEAM_MACHINE") != nullptr)
    GTEST_SKIP() << "NVIDIA's runtime needs a real driver";
  const char* chosen = std::getenv("CUSEAM_TEST_CUDART");
  if (chosen != nullptr ? dlopen(chosen, RTLD_NOW) == nullptr
                        : dlopen("libcudart.so.13", RTLD_NOW) == nullptr &&
                              dlopen("libcudart.so.12", RTLD_NOW) == nullptr) {
    GTEST_SKIP() << "there is no libcudart; CUSEAM_TEST_CUDART may name one";
  }
  const auto driver = ValueOrThrow(RealDriver::FromRuntime());
  EXPECT_EQ(driver->Origin(), ValueOrThrow(RealDriver::Open())->Origin());
  ExpectRoundTrip(*driver);
}

TEST(RealNvml, SeesTheDriversVersion) {
  RealNvml nvml;
  if (const Result<> found = nvml.Supports(NvmlEntryPoint::kInit); !found)
    GTEST_SKIP() << found.error();
  int version = 0;
  ASSERT_EQ(nvml.Init(), NVML_SUCCESS);
  EXPECT_EQ(nvml.SystemGetCudaDriverVersion(&version), NVML_SUCCESS);
  EXPECT_EQ(version, ValueOrThrow(RealDriver::Open())->Version());
  EXPECT_STREQ(nvml.ErrorString(NVML_ERROR_NOT_SUPPORTED), "Not Supported");
  EXPECT_EQ(nvml.Shutdown(), NVML_SUCCESS);
}

}  // namespace
}  // namespace cuseam
