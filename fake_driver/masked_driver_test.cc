#include "cuseam/fake_driver/masked_driver.h"

#include <gmock/gmock.h>

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"
#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/fake_driver/harness/runtime_twins.h"
#include "cuseam/tests/support/printers.h"

namespace cuseam {
namespace {

TEST(MaskedDriver, HasTheEntryPointsThatTheFakeOfItsReleaseHas) {
  FakeDriver newest;
  for (const Release& release : Releases()) {
    const auto masked = ValueOrThrow(MaskedDriver::Create(newest, release.name()));
    const FakeDriver fake({.release = release});
    int version = 0;
    EXPECT_OK(masked->DriverGetVersion(&version));
    EXPECT_EQ(version, release.version);
    EXPECT_EQ(masked->Version(), release.version);
    for (std::size_t i = 0; i < kEntryPointCount; ++i) {
      const auto entry = static_cast<EntryPoint>(i);
      const EntryPointInfo& row = InfoOf(entry);
      EXPECT_EQ(masked->Supports(entry).has_value(), fake.Supports(entry).has_value()) << row.name;
      EXPECT_EQ(masked->FindFunction(row.name, row.version).symbol,
                fake.Supports(entry) ? row.symbol : "");
    }
  }
}

TEST(MaskedDriver, RefusesWhatItsReleaseDoesAndSaysWhy) {
  FakeDriver newest;
  const auto old = ValueOrThrow(MaskedDriver::Create(newest, "r525"));
  ValueOrThrow(Initialize(*old));
  const PrimaryContext primary = ValueOrThrow(PrimaryContext::Retain(*old, 0));
  const ScopedContext scope = ValueOrThrow(ScopedContext::Enter(*old, primary.get()));

  CUdevResource sms{};
  EXPECT_EQ(CUSEAM_CALL(*old, DeviceGetDevResource, 0, &sms, CU_DEV_RESOURCE_TYPE_SM)
                .error()
                .needed_version,
            12040);
  constexpr char kPtx[] = ".version 8.4\n.target sm_80\n.address_size 64\n.entry k() { ret; }";
  CUmodule module = nullptr;
  EXPECT_ERROR(old->ModuleLoadData(&module, kPtx), UNSUPPORTED_PTX_VERSION);
  EXPECT_THAT(old->WhyRefused(EntryPoint::kModuleLoadData, CUDA_ERROR_UNSUPPORTED_PTX_VERSION),
              testing::HasSubstr("8.4"));
  ASSERT_OK(newest.ModuleLoadData(&module, kPtx));
  EXPECT_OK(old->ModuleUnload(module));

  int value = 0;
  const auto multicast = static_cast<CUdevice_attribute>(132);
  EXPECT_ERROR(old->DeviceGetAttribute(&value, multicast, 0), INVALID_VALUE);
  EXPECT_OK(newest.DeviceGetAttribute(&value, multicast, 0));
}

TEST(MaskedDriver, CannotBeNewerThanItsTarget) {
  FakeDriver target(ValueOrThrow(DescribeMachine("12.4")));
  EXPECT_EQ(MaskedDriver::Create(target, "12.8").error().needed_version, 12080);
  EXPECT_THAT(MaskedDriver::Create(target, "12.42").error().message, testing::HasSubstr("12.42"));
}

// One with no twin is not swept, dated or checked for leaks under --on-gpu.
TEST(RuntimeTwins, EachFunctionThatNeedsTheDriverHasOne) {
  std::vector<std::string> alone;
  for (std::size_t i = 0; i < internal::kCalleeCount; ++i) {
    const auto callee = static_cast<internal::Callee>(i);
    if (FactsOf(model::TwinOf(callee)).library == internal::ApiLibrary::kRuntime)
      alone.emplace_back(FactsOf(callee).name);
  }
  EXPECT_THAT(alone, testing::UnorderedElementsAre(
                         "cudaRuntimeGetVersion", "cudaGetDriverEntryPoint",
                         "cudaGetDriverEntryPointByVersion", "cudaSetValidDevices",
                         "cudaChooseDevice", "cudaSetDoubleForDevice", "cudaSetDoubleForHost"))
      << "give each other a row in harness/runtime_twins.inc";
}

}  // namespace
}  // namespace cuseam
