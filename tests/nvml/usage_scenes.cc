// Calls whose arguments come from other calls.

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <string>

#include "cuseam/tests/nvml/library.h"
#include "cuseam/tests/support/transcript.h"

namespace cuseam::test {
namespace {

struct Field {
  unsigned id, scope;
  std::int64_t timestamp, latency;
  unsigned type;
  int result;
  std::uint64_t value;
};

struct ProcessDetails {
  unsigned version = VersionOf(24, 1);
  unsigned mode = 0, count = 0;
  void* entries = nullptr;
};

struct ProcessSamples {
  unsigned version = VersionOf(24, 1);
  unsigned count = 0;
  std::uint64_t since = 0;
  void* entries = nullptr;
};

template <class... Arguments>
void CallCuda(const char* symbol, Arguments... arguments) {
  void* const cuda = dlopen("libcuda.so.1", RTLD_NOW);
  Must(cuda == nullptr);
  Must(reinterpret_cast<int (*)(Arguments...)>(dlsym(cuda, symbol))(arguments...));
}

SCENE(Branch) {
  OpenGpu();
  struct {
    unsigned version = VersionOf(84, 1);
    char name[80] = {};
  } branch;
  char driver[80] = {};
  Must(Call("nvmlSystemGetDriverVersion", driver, 80));
  SEE(Call("nvmlSystemGetDriverBranch", &branch, 80));
  SEE(std::string(branch.name).starts_with("r" + std::string(driver, 3)));
  const std::size_t length = std::strlen(branch.name);
  SEE(Call("nvmlSystemGetDriverBranch", &branch, length));
  SEE(Call("nvmlSystemGetDriverBranch", &branch, length + 1));
  SEE(Call("nvmlSystemGetDriverBranch", &branch, 79));
}

SCENE(TextLengths) {
  void* const gpu = OpenGpu();
  for (const char* symbol : {"nvmlDeviceGetName", "nvmlDeviceGetUUID", "nvmlDeviceGetSerial",
                             "nvmlDeviceGetBoardPartNumber", "nvmlDeviceGetVbiosVersion",
                             "nvmlDeviceGetInforomImageVersion"}) {
    char text[96] = {};
    Note(symbol, std::to_string(Call(symbol, gpu, text, sizeof text)));
    const std::size_t length = std::strlen(text);
    SEE(Call(symbol, gpu, text, length));
    SEE(Call(symbol, gpu, text, length + 1));
  }
}

SCENE(ProcessName) {
  char name[4096] = {};
  SEE(Call("nvmlSystemGetProcessName", getpid(), name, sizeof name));
  OpenGpu();
  SEE(Call("nvmlSystemGetProcessName", getpid(), name, sizeof name));
  SEE(std::strcmp(name, program_invocation_name) == 0);
  SEE(Call("nvmlSystemGetProcessName", getpid(), name, 4));
  SEE(std::strlen(name) == 3);
  SEE(Call("nvmlSystemGetProcessName", getpid(), name, 0));
  SEE(Call("nvmlSystemGetProcessName", 0x7fffffff, name, sizeof name));
  SEE(Call("nvmlSystemGetProcessName", getpid(), nullptr, sizeof name));
}

SCENE(Handles) {
  void* const gpu = OpenGpu();
  void* found = nullptr;
  char serial[30] = {};
  SEE(Call("nvmlDeviceGetSerial", gpu, serial, sizeof serial));
  SEE(Call("nvmlDeviceGetHandleBySerial", serial, &found));
  SEE(found == gpu);
  SEE(Call("nvmlDeviceGetHandleBySerial", "1", &found));
  SEE(Call("nvmlDeviceGetHandleBySerial", nullptr, &found));
  SEE(Call("nvmlDeviceGetHandleBySerial", "1", nullptr));

  struct {
    unsigned version = VersionOf(52, 1);
    unsigned type = 1;
    char value[44] = {};
  } uuid;
  Must(Call("nvmlDeviceGetUUID", gpu, uuid.value, sizeof uuid.value));
  found = nullptr;
  SEE(Call("nvmlDeviceGetHandleByUUIDV", &uuid, &found));
  SEE(found == gpu);
  SEE(Call("nvmlDeviceGetHandleByUUID", uuid.value + 4, &found));
  SEE(Call("nvmlDeviceGetHandleByUUID", "nonsense", &found));
  SEE(Call("nvmlDeviceGetHandleByUUIDV", &uuid, nullptr));
  SEE(Call("nvmlDeviceGetHandleByUUIDV", nullptr, &found));
  std::string digits = uuid.value + 4;
  std::erase(digits, '-');
  for (std::size_t i = 0; i < 16; ++i) {
    uuid.value[i] = static_cast<char>(std::stoi(digits.substr(2 * i, 2), nullptr, 16));
  }
  uuid.type = 2;
  found = nullptr;
  SEE(Call("nvmlDeviceGetHandleByUUIDV", &uuid, &found));
  SEE(found == gpu);
  uuid.value[0] ^= 1;
  SEE(Call("nvmlDeviceGetHandleByUUIDV", &uuid, &found));
  for (const unsigned type : {0, 3}) {
    uuid.type = type;
    SEE(Call("nvmlDeviceGetHandleByUUIDV", &uuid, &found));
  }
  uuid.version = 0;
  SEE(Call("nvmlDeviceGetHandleByUUIDV", &uuid, &found));
}

SCENE(SupportedClocks) {
  void* const gpu = OpenGpu();
  std::array<unsigned, 512> clocks{};
  unsigned memory = 0;
  unsigned graphics = 0;
  unsigned count = 0;
  Must(Call("nvmlDeviceGetMaxClockInfo", gpu, 2, &memory));
  Must(Call("nvmlDeviceGetMaxClockInfo", gpu, 0, &graphics));
  SEE(Call("nvmlDeviceGetSupportedMemoryClocks", gpu, &count, clocks.data()));
  SEE(Call("nvmlDeviceGetSupportedMemoryClocks", gpu, &count, clocks.data()));
  SEE(clocks[0] == memory);
  count = 0;
  SEE(Call("nvmlDeviceGetSupportedGraphicsClocks", gpu, memory, &count, nullptr));
  count = 1;
  SEE(Call("nvmlDeviceGetSupportedGraphicsClocks", gpu, memory, &count, clocks.data()));
  SEE(count);
  SEE(Call("nvmlDeviceGetSupportedGraphicsClocks", gpu, memory, &count, clocks.data()));
  SEE(clocks[0] == graphics);
  SEE(clocks[0] - clocks[1]);
  SEE(Call("nvmlDeviceGetSupportedGraphicsClocks", gpu, 1, &count, clocks.data()));
  SEE(Call("nvmlDeviceGetSupportedGraphicsClocks", nullptr, memory, &count, clocks.data()));
  SEE(Call("nvmlDeviceGetSupportedGraphicsClocks", gpu, memory, nullptr, clocks.data()));
  SEE(Call("nvmlDeviceGetSupportedGraphicsClocks", gpu, memory, &count, nullptr));
}

SCENE(Samples) {
  void* const gpu = OpenGpu();
  std::array<std::uint64_t, 2048> samples{};
  unsigned type = 0;
  unsigned count = 0;
  SEE(Call("nvmlDeviceGetSamples", gpu, 1, 0, &type, &count, nullptr));
  SEE(count > 1);
  count = 1;
  SEE(Call("nvmlDeviceGetSamples", gpu, 1, 0, &type, &count, samples.data()));
  SEE(count);
  count = 1024;
  SEE(Call("nvmlDeviceGetSamples", gpu, 1, INT64_MAX, &type, &count, samples.data()));
}

SCENE(Fields) {
  void* const gpu = OpenGpu();
  for (unsigned id = 0; id < 300; ++id) {
    Field field{.id = id};
    const int result = Call("nvmlDeviceGetFieldValues", gpu, 1, &field);
    Note(("field " + std::to_string(id)).c_str(),
         std::to_string(result) + " " + std::to_string(field.result) +
             (field.result == 0 ? " of type " + std::to_string(field.type) : ""));
  }
}

void SeeProcesses(void* gpu) {
  std::array<std::uint64_t, 1024> entries{};
  unsigned count = 0;
  SEE(Call("nvmlDeviceGetComputeRunningProcesses_v3", gpu, &count, nullptr));
  SEE(count);
  count = 8;
  SEE(Call("nvmlDeviceGetComputeRunningProcesses_v3", gpu, &count, entries.data()));
  SEE(count);
  count = 8;
  SEE(Call("nvmlDeviceGetGraphicsRunningProcesses_v3", gpu, &count, entries.data()));
  SEE(count);
  for (const unsigned mode : {0, 1, 2, 3, 4}) {
    ProcessDetails details{.mode = mode};
    SEE(Call("nvmlDeviceGetRunningProcessDetailList", gpu, &details));
    SEE(details.count);
    details = {.mode = mode, .count = 8, .entries = entries.data()};
    SEE(Call("nvmlDeviceGetRunningProcessDetailList", gpu, &details));
    SEE(details.count);
  }
  count = 0;
  SEE(Call("nvmlDeviceGetProcessUtilization", gpu, nullptr, &count, 0));
  SEE(count > 0);
  count = 128;
  SEE(Call("nvmlDeviceGetProcessUtilization", gpu, entries.data(), &count, INT64_MAX));
  SEE(count);
  ProcessSamples samples;
  SEE(Call("nvmlDeviceGetProcessesUtilizationInfo", gpu, &samples));
  SEE(samples.count > 0);
  samples = {.count = 128, .since = INT64_MAX, .entries = entries.data()};
  SEE(Call("nvmlDeviceGetProcessesUtilizationInfo", gpu, &samples));
}

SCENE(WithNoProcess) {
  void* const gpu = OpenGpu();
  SeeProcesses(gpu);
  for (const char* symbol :
       {"nvmlDeviceGetRunningProcessDetailList", "nvmlDeviceGetProcessesUtilizationInfo",
        "nvmlDeviceGetSramUniqueUncorrectedEccErrorCounts"}) {
    std::array<std::uint64_t, 4> unversioned{};
    Note(symbol, std::to_string(Call(symbol, gpu, &unversioned)));
    SEE(Call(symbol, gpu, nullptr));
  }
  std::array<unsigned, 4> errors{VersionOf(16, 1)};
  SEE(Call("nvmlDeviceGetSramUniqueUncorrectedEccErrorCounts", gpu, &errors));
}

SCENE(WithOneProcess) {
  void* context = nullptr;
  CallCuda("cuInit", 0U);
  CallCuda("cuDevicePrimaryCtxRetain", &context, 0);
  SeeProcesses(OpenGpu());
  CallCuda("cuDevicePrimaryCtxRelease_v2", 0);
}

SCENE(EventSets) {
  void* set = nullptr;
  std::array<std::uint64_t, 4> event{};
  SEE(Call("nvmlEventSetCreate", &set));
  OpenGpu();
  SEE(Call("nvmlEventSetCreate", nullptr));
  SEE(Call("nvmlEventSetCreate", &set));
  SEE(Call("nvmlEventSetWait_v2", set, &event, 0));
  SEE(Call("nvmlEventSetWait_v2", set, &event, 5));
  SEE(Call("nvmlEventSetWait", set, &event, 0));
  SEE(Call("nvmlEventSetWait_v2", set, nullptr, 0));
  SEE(Call("nvmlEventSetWait_v2", nullptr, &event, 0));
  SEE(Call("nvmlEventSetFree", set));
  SEE(Call("nvmlEventSetFree", nullptr));
}

SCENE(SystemEventSets) {
  struct {
    unsigned version = VersionOf(16, 1);
    void* set = nullptr;
  } request, unversioned{0};
  SEE(Call("nvmlSystemEventSetCreate", &request));
  OpenGpu();
  SEE(Call("nvmlSystemEventSetCreate", nullptr));
  SEE(Call("nvmlSystemEventSetCreate", &unversioned));
  SEE(Call("nvmlSystemEventSetFree", nullptr));
  SEE(Call("nvmlSystemEventSetFree", &unversioned));
  SEE(Call("nvmlSystemEventSetWait", nullptr));
  SEE(Call("nvmlSystemEventSetWait", &unversioned));
  SEE(Call("nvmlSystemEventSetCreate", &request));
  std::array<std::uint64_t, 2> event{};
  struct {
    unsigned version, milliseconds;
    void *set, *events;
    unsigned room, count;
  } wait{VersionOf(32, 1), 5, request.set, &event, 1, 9};
  SEE(Call("nvmlSystemEventSetWait", &wait));
  SEE(wait.count);
  wait.room = 0;
  SEE(Call("nvmlSystemEventSetWait", &wait));
  wait.room = 1;
  wait.events = nullptr;
  SEE(Call("nvmlSystemEventSetWait", &wait));
  SEE(Call("nvmlSystemEventSetFree", &request));
  request.set = nullptr;
  SEE(Call("nvmlSystemEventSetFree", &request));
}

}  // namespace
}  // namespace cuseam::test
