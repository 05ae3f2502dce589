#include "cuseam/driver/check.h"

#include <memory>
#include <stdexcept>

#include <gmock/gmock.h>

#include "cuseam/driver/forwarding_driver.h"
#include "cuseam/driver/mock_driver.h"
#include "cuseam/driver/mock_nvml.h"

namespace cuseam {
namespace {

using testing::_;
using testing::HasSubstr;
using testing::NiceMock;
using testing::Return;
using testing::StrictMock;

TEST(Check, AnErrorKeepsTheCodeTheCallAndTheVersion) {
  StrictMock<MockDriver> driver;
  driver.SetVersion(12080);
  EXPECT_CALL(driver, MemFree(8)).WillOnce(Return(CUDA_ERROR_OUT_OF_MEMORY));
  const Error error = CUSEAM_CALL(driver, MemFree, 8).error();
  EXPECT_EQ(error.kind, ErrorKind::kCallFailed);
  EXPECT_EQ(error.code, CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(error.entry_point, "cuMemFree");
  EXPECT_EQ(error.actual_version, 12080);
  EXPECT_EQ(error.message, "cuMemFree failed with CUDA_ERROR_OUT_OF_MEMORY (2: out of memory)");
}

TEST(Mock, ReportsTheVersionThatIsSetAndRefusesOneThatIsNoRelease) {
  NiceMock<MockDriver> driver;
  int version = 0;
  for (const int release : {10020, 11080, 12040, 14000}) {
    driver.SetVersion(release);
    EXPECT_EQ(driver.DriverGetVersion(&version), CUDA_SUCCESS);
    EXPECT_EQ(version, release);
  }
  for (const int other : {0, 12, 124, 550, 11090, 12004, 12400, 120400})
    EXPECT_THROW(driver.SetVersion(other), std::invalid_argument) << other;
}

TEST(Mock, GivesALookUpTheRevisionThatItsVersionSelects) {
  using First = CUresult(CUstream, CUcontext*);
  testing::MockFunction<First> first;
  testing::MockFunction<CUresult(CUstream, CUcontext*, CUgreenCtx*)> second;
  StrictMock<MockDriver> driver;
  driver.SetVersion(12080);
  driver.Provide("cuStreamGetCtx", 9020, first.AsStdFunction());
  driver.Provide("cuStreamGetCtx", 12050, second.AsStdFunction());
  EXPECT_CALL(first, Call(CU_STREAM_LEGACY, nullptr)).WillOnce(Return(CUDA_ERROR_INVALID_VALUE));
  EXPECT_EQ(ValueOrThrow(driver.LookUp<First>("cuStreamGetCtx", 12040))(CU_STREAM_LEGACY, nullptr),
            CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(driver.LookUp<First>("cuStreamGetCtx", 12080).error().kind, ErrorKind::kBadArgument);
  EXPECT_EQ(driver.LookUp<First>("cuStreamGetCtx", 9000).error().kind,
            ErrorKind::kMissingEntryPoint);
}

TEST(Check, TellsTheThreeKindsOfNotSupportedApart) {
  NiceMock<MockDriver> driver;
  driver.SetVersion(12020);
  driver.Hide(EntryPoint::kMemRelease);
  ON_CALL(driver, MulticastAddDevice).WillByDefault(Return(CUDA_ERROR_NOT_SUPPORTED));

  const Error too_old = CUSEAM_CALL(driver, GreenCtxCreate, nullptr, nullptr, 0, 0).error();
  EXPECT_EQ(too_old.kind, ErrorKind::kDriverTooOld);
  EXPECT_EQ(too_old.needed_version, 12040);
  EXPECT_EQ(too_old.message, "cuGreenCtxCreate needs driver 12.4 (550); this is 12.2");
  EXPECT_EQ(CUSEAM_CALL(driver, MemRelease, 1).error().kind, ErrorKind::kMissingEntryPoint);
  EXPECT_EQ(CUSEAM_CALL(driver, MulticastAddDevice, 1, 0).error().kind,
            ErrorKind::kDeviceLacksFeature);
}

TEST(Check, NamesTheDriverThatShipsAnEntryPointAndNotTheVersionThatSelectsIt) {
  EXPECT_EQ(UnavailableError(EntryPoint::kGreenCtxGetId, 12090).message,
            "cuGreenCtxGetId needs driver 13.0 (580); this is 12.9");
}

TEST(Check, DoesNotBlameAForkForAForgottenInit) {
  const MockDriver driver;
  const Error error = Explain(driver, EntryPoint::kMemAlloc, CUDA_ERROR_NOT_INITIALIZED);
  EXPECT_EQ(error.kind, ErrorKind::kCallFailed);
  EXPECT_THAT(error.message, HasSubstr("cuInit has not succeeded"));
  EXPECT_EQ(Explain(driver, EntryPoint::kInit, CUDA_ERROR_NOT_INITIALIZED).kind,
            ErrorKind::kUsedAfterFork);
  EXPECT_EQ(Explain(driver, EntryPoint::kInit, static_cast<CUresult>(777)).message,
            "cuInit failed with CUresult 777");
}

Result<std::unique_ptr<int>> CountDevices(IDriver& driver) {
  auto count = std::make_unique<int>();
  CUSEAM_CALL_OR_RETURN(driver, CtxSynchronize);
  CUSEAM_CALL_OR_RETURN(driver, DeviceGetCount, count.get());
  return count;
}

Result<int> CountTwice(IDriver& driver) {
  CUSEAM_ASSIGN_OR_RETURN(const auto first, CountDevices(driver));
  CUSEAM_ASSIGN_OR_RETURN(const auto second, CountDevices(driver));
  return *first + *second;
}

TEST(Check, TheMacrosPassValuesOnAndStopAtTheFirstError) {
  NiceMock<MockDriver> driver;
  EXPECT_CALL(driver, DeviceGetCount)
      .Times(2)
      .WillRepeatedly(testing::DoAll(testing::SetArgPointee<0>(4), Return(CUDA_SUCCESS)));
  EXPECT_EQ(CountTwice(driver).value(), 8);
  EXPECT_CALL(driver, CtxSynchronize).WillOnce(Return(CUDA_ERROR_INVALID_CONTEXT));
  EXPECT_EQ(CountTwice(driver).error().entry_point, "cuCtxSynchronize");
}

TEST(Check, TheThrowingMacroCarriesTheError) {
  StrictMock<MockDriver> driver;
  EXPECT_CALL(driver, Init(0))
      .WillOnce(Return(CUDA_SUCCESS))
      .WillOnce(Return(CUDA_ERROR_NO_DEVICE));
  CUSEAM_CALL_OR_THROW(driver, Init, 0);
  const auto kind = [](const DriverException& thrown) { return thrown.error().kind; };
  EXPECT_THAT([&] { CUSEAM_CALL_OR_THROW(driver, Init, 0); },
              testing::Throws<DriverException>(testing::ResultOf(kind, ErrorKind::kNoDevice)));
}

// The compiler cannot see two arguments of one type being swapped.
TEST(Table, EachRowPassesItsParametersInOrder) {
  const auto names_in = [](std::string list) {
    std::string names;
    list.back() = ',';
    for (std::size_t end = list.find(','); end != std::string::npos;
         end = list.find(',', end + 1)) {
      const std::size_t start = list.find_last_of("( *", end) + 1;
      names += list.substr(start, end - start + 1);
    }
    return names;
  };
  const std::pair<const char*, const char*> rows[] = {
#define CUSEAM_METHOD(method, parameters, arguments) {#parameters, #arguments},
#include "cuseam/driver/entry_points.inc"
#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments) \
  {#parameters, #arguments},
#include "cuseam/driver/nvml_entry_points.inc"
  };
  for (const auto& [parameters, arguments] : rows)
    EXPECT_EQ(names_in(parameters), names_in(arguments));
}

TEST(Delegation, AMockAndAForwarderPassOnWhatTheyDoNotChange) {
  struct NoFree : ForwardingDriver {
    using ForwardingDriver::ForwardingDriver;
    CUresult MemFree(CUdeviceptr /*address*/) override { return CUDA_ERROR_UNKNOWN; }
  };
  StrictMock<MockDriver> inner;
  inner.SetVersion(12000);
  NoFree middle(inner);
  NiceMock<MockDriver> outer;
  outer.DelegateTo(middle);

  EXPECT_CALL(inner, MemcpyDtoD(1, 2, 3)).WillOnce(Return(CUDA_ERROR_NOT_READY));
  EXPECT_EQ(outer.MemcpyDtoD(1, 2, 3), CUDA_ERROR_NOT_READY);
  EXPECT_EQ(outer.MemFree(1), CUDA_ERROR_UNKNOWN);
  EXPECT_EQ(outer.Version(), 12000);
  EXPECT_FALSE(outer.Supports(EntryPoint::kMulticastCreate));
}

TEST(Delegation, SoDoThoseOfNvml) {
  StrictMock<MockNvml> inner;
  inner.Hide(NvmlEntryPoint::kShutdown);
  ForwardingNvml middle(inner);
  NiceMock<MockNvml> outer;
  outer.DelegateTo(middle);

  EXPECT_CALL(inner, DeviceGetHandleByIndex(3, _)).WillOnce(Return(NVML_ERROR_GPU_IS_LOST));
  EXPECT_EQ(outer.DeviceGetHandleByIndex(3, nullptr), NVML_ERROR_GPU_IS_LOST);
  EXPECT_EQ(outer.Supports(NvmlEntryPoint::kShutdown).error().entry_point, "nvmlShutdown");
}

}  // namespace
}  // namespace cuseam
