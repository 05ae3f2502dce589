#include "cuseam/driver/owners.h"

#include <unistd.h>

#include <type_traits>

#include <gmock/gmock.h>

#include "cuseam/driver/mock_driver.h"

namespace cuseam {
namespace {

using testing::_;
using testing::Return;

static_assert(std::is_nothrow_move_constructible_v<OwnedStream> &&
              std::is_nothrow_move_assignable_v<PrimaryContext> &&
              !std::is_copy_constructible_v<OwnedStream> &&
              !std::is_copy_constructible_v<ScopedContext>);

template <class Value>
auto Gives(Value value) {
  return testing::DoAll(testing::SetArgPointee<0>(value), Return(CUDA_SUCCESS));
}

class Owners : public testing::Test {
 protected:
  testing::StrictMock<MockDriver> driver;
  testing::InSequence in_order;
  CUcontext context = reinterpret_cast<CUcontext>(0x100);
};

TEST_F(Owners, ReleaseOnceAcrossMoves) {
  EXPECT_CALL(driver, MemAlloc(_, 16)).WillOnce(Gives(1));
  EXPECT_CALL(driver, MemFree(2));
  EXPECT_CALL(driver, MemFree(1));
  OwnedDeviceMemory first = ValueOrThrow(AllocateDeviceMemory(driver, 16));
  OwnedDeviceMemory second(driver, 2);
  second = std::move(first);
  OwnedDeviceMemory& same = second;
  second = std::move(same);
  EXPECT_EQ(second.get(), 1);
}

TEST_F(Owners, ADetachedHandleIsNotReleased) {
  OwnedDeviceMemory memory(driver, 1);
  EXPECT_EQ(memory.Detach(), 1);
  EXPECT_FALSE(memory);
}

TEST_F(Owners, AFailedCreationOwnsNothing) {
  EXPECT_CALL(driver, StreamCreateWithPriority).WillOnce(Return(CUDA_ERROR_OUT_OF_MEMORY));
  EXPECT_CALL(driver, EventCreate).WillOnce(Return(CUDA_ERROR_OUT_OF_MEMORY));
  EXPECT_CALL(driver, MemHostAlloc).WillOnce(Return(CUDA_ERROR_OUT_OF_MEMORY));
  EXPECT_CALL(driver, CtxPushCurrent).WillOnce(Return(CUDA_ERROR_INVALID_CONTEXT));
  EXPECT_FALSE(CreateStream(driver));
  EXPECT_FALSE(CreateEvent(driver));
  EXPECT_FALSE(AllocateHostMemory(driver, 1));
  EXPECT_FALSE(ScopedContext::Enter(driver, context));
}

TEST_F(Owners, ResetReturnsAFailureAndADestructorPrintsIt) {
  EXPECT_CALL(driver, MemFree).Times(2).WillRepeatedly(Return(CUDA_ERROR_INVALID_VALUE));
  EXPECT_EQ(OwnedDeviceMemory(driver, 1).Reset().error().kind, ErrorKind::kBadArgument);
  testing::internal::CaptureStderr();
  {
    const OwnedDeviceMemory memory(driver, 1);
  }
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::StartsWith("cuseam: cuMemFree failed"));
}

TEST_F(Owners, DeviceZerosPrimaryContextIsReleasedAfterItsScopeIsLeft) {
  EXPECT_CALL(driver, DevicePrimaryCtxRetain(_, 0)).WillOnce(Gives(context));
  EXPECT_CALL(driver, CtxPushCurrent(context));
  EXPECT_CALL(driver, CtxPopCurrent);
  EXPECT_CALL(driver, DevicePrimaryCtxRelease(0));
  const PrimaryContext primary = ValueOrThrow(PrimaryContext::Retain(driver, 0));
  const ScopedContext scope = ValueOrThrow(ScopedContext::Enter(driver, primary.get()));
}

TEST_F(Owners, AForkedChildReleasesNothing) {
  const pid_t parent = getpid();
  EXPECT_CALL(driver, MemFree(1)).WillOnce([&] {
    if (getpid() != parent) _exit(1);
    return CUDA_SUCCESS;
  });
  OwnedDeviceMemory memory(driver, 1);
  EXPECT_EXIT(_exit(memory.Reset() ? 0 : 1), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace cuseam
