#include "cuseam/tests/nccl/support.h"

#include <cstdlib>
#include <filesystem>
#include <list>
#include <thread>

#include "cuseam/driver/real_driver.h"

namespace cuseam::nccl {

void* FindInNccl(const char* symbol) {
  static void* const kLibrary = dlopen("libnccl.so.2", RTLD_NOW);
  void* function = kLibrary != nullptr ? dlsym(kLibrary, symbol) : nullptr;
  if (function == nullptr) throw std::runtime_error(std::string("NCCL lacks ") + symbol);
  return function;
}

std::string LastError() {
  return reinterpret_cast<const char* (*)(ncclComm_t)>(FindInNccl("ncclGetLastError"))(nullptr);
}

IDriver& Cuda() {
  static IDriver* const kDriver = ValueOrThrow(RealDriver::Open()).release();
  return *kDriver;
}

Outcome OnMachine(const std::vector<std::string>& options, const std::function<void()>& body,
                  bool expecting_findings) {
  constexpr char kIsInside[] = "CUSEAM_TEST_IS_ON_MACHINE";
  if (std::getenv(kIsInside) != nullptr) test::RunAndExit(body);
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const std::string report = test::WriteTemporary("report.json", "");
  std::vector<std::string> command = {"tools/cuseam", "run", "--timeout", "50", "--report", report};
  command.insert(command.end(), options.begin(), options.end());
  if (std::ranges::count(options, "--gpus") == 0)
    command.insert(command.end(), {"--gpus", "4xH100"});
  if (!expecting_findings) command.emplace_back("--strict");
  command.insert(command.end(),
                 {"--", "env", "-u", "XML_OUTPUT_FILE", "-u", "TEST_PREMATURE_EXIT_FILE",
                  std::string(kIsInside) + "=1", std::filesystem::read_symlink("/proc/self/exe"),
                  std::string("--gtest_filter=") + test.test_suite_name() + "." + test.name()});
  const test::Finished finished = test::Execute(command);
  EXPECT_EQ(finished.exit_code, 0) << finished.output << finished.errors;
  EXPECT_THAT(finished.output, HasSubstr(test.name()));
  return {finished.errors, test::ReadFile(report)};
}

ncclUniqueId NewId() {
  ncclUniqueId id{};
  EXPECT_OK(ncclGetUniqueId(&id));
  return id;
}

ncclResult_t AwaitChange(ncclComm_t comm, ncclResult_t from) {
  ncclResult_t state = from;
  while (ncclCommGetAsyncError(comm, &state) == ncclSuccess && state == from)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return state;
}

Gpu::Gpu(CUdevice device) : device_(device) {
  EXPECT_OK(Cuda().Init(0));
  EXPECT_OK(Cuda().DevicePrimaryCtxRetain(&context, device));
  EXPECT_OK(Cuda().CtxSetCurrent(context));
  stream = NewStream();
}

// The context takes the streams and the memory with it.
Gpu::~Gpu() {  // NOLINT(bugprone-exception-escape): the constructor has loaded the driver.
  EXPECT_OK(Cuda().DevicePrimaryCtxRelease(device_));
  EXPECT_OK(Cuda().DevicePrimaryCtxReset(device_));
}

CUstream Gpu::NewStream() const {
  CUstream created = nullptr;
  EXPECT_OK(Cuda().CtxSetCurrent(context));
  EXPECT_OK(Cuda().StreamCreate(&created, CU_STREAM_NON_BLOCKING));
  return created;
}

void* Gpu::PutBytes(const void* bytes, std::size_t size) {
  CUdeviceptr address = 0;
  EXPECT_OK(Cuda().CtxSetCurrent(context));
  EXPECT_OK(Cuda().MemAlloc(&address, size));
  EXPECT_OK(Cuda().MemcpyHtoD(address, bytes, size));
  EXPECT_OK(Cuda().StreamSynchronize(nullptr));
  return reinterpret_cast<void*>(address);
}

void Gpu::GetBytes(void* to, const void* from, std::size_t size) const {
  EXPECT_OK(Cuda().CtxSetCurrent(context));
  EXPECT_OK(Cuda().StreamSynchronize(stream));
  EXPECT_OK(Cuda().MemcpyDtoH(to, reinterpret_cast<CUdeviceptr>(from), size));
}

Rank::Rank(int number, int of, const ncclUniqueId& id, ncclConfig_t* config)
    : Gpu(number), rank(number), size(of) {
  const bool blocks = config == nullptr || config->blocking != 0;
  EXPECT_EQ(ncclCommInitRankConfig(&comm, size, id, rank, config),
            blocks ? ncclSuccess : ncclInProgress)
      << LastError();
  EXPECT_OK(AwaitChange(comm, ncclInProgress));
}

Rank::~Rank() {  // NOLINT(bugprone-exception-escape): likewise NCCL.
  if (comm == nullptr) return;
  const bool has_failed = AwaitChange(comm, ncclInProgress) != ncclSuccess;
  EXPECT_OK(has_failed ? ncclCommAbort(comm) : ncclCommDestroy(comm)) << LastError();
}

void Rank::Abort() { EXPECT_OK(ncclCommAbort(std::exchange(comm, nullptr))); }

void InThreads(int count, const std::function<void(int)>& body) {
  std::vector<std::jthread> threads(count);
  for (int i = 0; i < count; ++i) threads[i] = std::jthread(body, i);
}

void OnThreads(int size, const std::function<void(Rank&)>& body) {
  const ncclUniqueId id = NewId();
  InThreads(size, [&](int number) {
    Rank rank(number, size, id);
    body(rank);
  });
}

void OnProcesses(int size, const std::function<void(Rank&)>& body) {
  const ncclUniqueId id = NewId();
  std::list<test::Child> children;
  for (int number = 0; number < size; ++number) {
    children.emplace_back([&](const test::Channel&) {
      setenv("RANK", std::to_string(number).c_str(), 1);
      Rank rank(number, size, id);
      body(rank);
    });
  }
}

}  // namespace cuseam::nccl
