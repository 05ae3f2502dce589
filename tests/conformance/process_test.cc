// The driver before cuInit, after a fork and at exit, and CUDA_VISIBLE_DEVICES.

#include <unistd.h>

#include <cstdlib>

#include "cuseam/driver/check.h"
#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

TEST(Process, OnlyVersionAndErrorTextsWorkBeforeInit) {
  IN_FRESH_PROCESS("", [] {
    const auto cu = OpenDriver();
    int number = 0;
    CUcontext context = nullptr;
    CUdeviceptr address = 0;
    const char* text = "";
    EXPECT_OK(cu->DriverGetVersion(&number));
    EXPECT_EQ(number, cu->Version());
    EXPECT_ERROR(cu->DriverGetVersion(nullptr), INVALID_VALUE);
    EXPECT_ERROR(cu->DeviceGetCount(&number), NOT_INITIALIZED);
    EXPECT_ERROR(cu->CtxGetCurrent(&context), NOT_INITIALIZED);
    EXPECT_ERROR(cu->MemAlloc(&address, 16), NOT_INITIALIZED);
    EXPECT_OK(cu->GetErrorString(CUDA_ERROR_OUT_OF_MEMORY, &text));
    EXPECT_STREQ(text, "out of memory");
    EXPECT_ERROR(cu->Init(1), INVALID_VALUE);
    EXPECT_OK(cu->Init(0));
    EXPECT_OK(cu->Init(0));
  });
}

TEST(Process, KnowsTheErrorsOfItsReleaseAndNoOthers) {
  const auto cu = OpenDriver();
  for (int code = 0; code <= 1000; ++code) {
    const auto error = static_cast<CUresult>(code);
    const ResultCode* known = FindResultCode(error);
    const bool expected = known != nullptr && known->first_driver <= cu->Version();
    const char* name = "";
    const char* description = "";
    EXPECT_EQ(cu->GetErrorName(error, &name), expected ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE);
    cu->GetErrorString(error, &description);
    EXPECT_STREQ(name, expected ? known->name : nullptr);
    EXPECT_STREQ(description, expected ? known->description : nullptr);
  }
}

TEST(Process, AForkedChildCannotUseTheDriver) {
  Session session;
  IDriver& cu = session.cu;
  const CUdeviceptr address = session.Allocate(4);
  session.Write(address, 7);
  Child([&](const Channel&) {
    int number = 0;
    EXPECT_OK(cu.DriverGetVersion(&number));
    EXPECT_ERROR(cu.Init(0), NOT_INITIALIZED);
    EXPECT_ERROR(cu.MemFree(address), NOT_INITIALIZED);
    EXPECT_EQ(CUSEAM_CALL(cu, DeviceGetCount, &number).error().kind, ErrorKind::kUsedAfterFork);
  }).Join();
  EXPECT_EQ(session.Read(address), 7);
}

TEST(Process, ShutsDownBetweenLaterAndEarlierExitHandlers) {
  static IDriver* cu = nullptr;
  IN_FRESH_PROCESS("after init: 0\nbefore init: 4 4\n", [] {
    std::atexit([] {
      int number = 0;
      std::fprintf(stderr, "before init: %d %d\n", cu->MemFree(0), cu->DriverGetVersion(&number));
    });
    static const auto* const kSession = new Session;
    cu = &kSession->cu;
    std::atexit([] { std::fprintf(stderr, "after init: %d\n", cu->CtxSynchronize()); });
  });
}

// The number of devices, or minus the error of cuInit.
int CountWith(const std::string& visible) {
  const Child child([&](const Channel& parent) {
    setenv("CUDA_VISIBLE_DEVICES", visible.c_str(), 1);
    const auto cu = OpenDriver();
    int count = -cu->Init(0);
    cu->DeviceGetCount(&count);
    parent.Send(count);
  });
  return child.channel().Receive<int>();
}

std::string UuidOfFirstDevice() {
  const Child child([](const Channel& parent) {
    const auto cu = OpenDriver();
    CUuuid uuid{};
    Must(cu->Init(0));
    Must(cu->DeviceGetUuid(&uuid, 0));
    parent.Send(uuid);
  });
  return model::FormatUuid(child.channel().Receive<CUuuid>());
}

TEST(Process, ReadsVisibleDevicesByIndex) {
  IN_FRESH_PROCESS("", [] {
    for (const char* one : {"0", " 0", "+0", "00", "0abc", "0,", "0,junk", "0,99", "0,-1,0"}) {
      EXPECT_EQ(CountWith(one), 1) << one;
    }
    for (const char* none : {"", " ", "-1", "99", "99,0", ",0", "all", "\"0\""}) {
      EXPECT_EQ(CountWith(none), -CUDA_ERROR_NO_DEVICE) << none;
    }
    EXPECT_EQ(CountWith("0, 0"), -CUDA_ERROR_INVALID_DEVICE);
  });
}

TEST(Process, ReadsVisibleDevicesByUuid) {
  IN_FRESH_PROCESS("", [] {
    const std::string uuid = UuidOfFirstDevice();
    const std::string prefix = uuid.substr(0, 12);
    for (const std::string& one : {uuid, prefix, uuid + "x", uuid + ",0", "0," + uuid}) {
      EXPECT_EQ(CountWith(one), 1) << one;
    }
    for (const std::string& none : {uuid.substr(0, 4), uuid.substr(4), " " + uuid, prefix + "x"}) {
      EXPECT_EQ(CountWith(none), -CUDA_ERROR_NO_DEVICE) << none;
    }
    EXPECT_EQ(CountWith(uuid + "," + prefix), -CUDA_ERROR_INVALID_DEVICE);
  });
}

TEST(Process, TriesAgainAfterAFailedInit) {
  IN_FRESH_PROCESS("", [] {
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    const auto cu = OpenDriver();
    int count = 0;
    EXPECT_ERROR(cu->Init(0), NO_DEVICE);
    EXPECT_ERROR(cu->DeviceGetCount(&count), NOT_INITIALIZED);
    unsetenv("CUDA_VISIBLE_DEVICES");
    EXPECT_OK(cu->Init(0));
  });
}

}  // namespace
}  // namespace cuseam::test
