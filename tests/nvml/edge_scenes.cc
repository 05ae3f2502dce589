// Corners that the table of queries does not reach.

#include <array>
#include <cstdint>

#include "cuseam/tests/nvml/library.h"
#include "cuseam/tests/support/transcript.h"

namespace cuseam::test {
namespace {

SCENE(AfterShutdown) {
  void* const gpu = OpenGpu();
  unsigned number = 0;
  SEE(Call("nvmlDeviceValidateInforom", gpu));
  SEE(Call("nvmlShutdown"));
  SEE(Call("nvmlShutdown"));
  SEE(Call("nvmlDeviceGetPerformanceState", gpu, &number));
  SEE(Call("nvmlDeviceValidateInforom", gpu));
  SEE(Call("nvmlInit_v2"));
  SEE(Call("nvmlDeviceGetPerformanceState", gpu, &number));
}

SCENE(PerformanceStates) {
  void* const gpu = OpenGpu();
  std::array<unsigned, 16> states{};
  for (const unsigned size : {4, 8, 9, 16, 64}) {
    SEE(Call("nvmlDeviceGetSupportedPerformanceStates", gpu, &states, size));
  }
  unsigned least = 0;
  unsigned most = 0;
  SEE(Call("nvmlDeviceGetMinMaxClockOfPState", gpu, 0, 0, nullptr, &most));
  SEE(Call("nvmlDeviceGetMinMaxClockOfPState", gpu, 0, 0, &least, nullptr));
  SEE(least > 0);
  SEE(most > 0);
  SEE(Call("nvmlDeviceGetMinMaxClockOfPState", gpu, 0, 0, nullptr, nullptr));
  for (const unsigned state : {1, 2, 15, 16, 32}) {
    std::array<unsigned, 6> offsets{VersionOf(24, 1), 0, state};
    SEE(Call("nvmlDeviceGetClockOffsets", gpu, &offsets));
  }
}

SCENE(ClocksByTypeAndId) {
  void* const gpu = OpenGpu();
  unsigned megahertz = 0;
  for (unsigned id = 0; id < 4; ++id) {
    for (unsigned type = 0; type < 5; ++type) {
      SEE(Call("nvmlDeviceGetClock", gpu, type, id, &megahertz));
    }
  }
}

SCENE(SampleHistories) {
  void* const gpu = OpenGpu();
  unsigned value_type = 0;
  unsigned count = 0;
  for (const unsigned type : {0, 1, 5, 7}) {
    count = 0;
    SEE(Call("nvmlDeviceGetSamples", gpu, type, 0, &value_type, &count, nullptr));
    SEE(count);
  }
  SEE(Call("nvmlDeviceGetSamples", gpu, 1, INT64_MAX, &value_type, &count, nullptr));
  std::array<std::uint64_t, 2> one{};
  std::array<std::uint64_t, 512> all{};
  count = 256;
  Must(Call("nvmlDeviceGetSamples", gpu, 1, 0, &value_type, &count, &all));
  const std::uint64_t middle = all[count / 2 * 2];
  SEE(all[0] < middle);
  count = 1;
  Must(Call("nvmlDeviceGetSamples", gpu, 1, 0, &value_type, &count, &one));
  SEE(one[0] < middle);
  count = 256;
  Must(Call("nvmlDeviceGetSamples", gpu, 1, middle, &value_type, &count, &all));
  SEE(all[0] > middle);
  count = 1;
  SEE(Call("nvmlDeviceGetProcessUtilization", gpu, &all, &count, INT64_MAX));
  SEE(count);
}

SCENE(GpusOfACpu) {
  void* const gpu = OpenGpu();
  std::array<void*, 8> gpus{};
  unsigned count = 0;
  SEE(Call("nvmlSystemGetTopologyGpuSet", 0, &count, nullptr));
  SEE(count);
  count = gpus.size();
  SEE(Call("nvmlSystemGetTopologyGpuSet", 0, &count, &gpus));
  SEE(count);
  SEE(gpus[0] == gpu);
  for (const unsigned cpu : {1000, 100000}) {
    count = 0;
    SEE(Call("nvmlSystemGetTopologyGpuSet", cpu, &count, nullptr));
    SEE(count);
  }
}

SCENE(OtherRevisions) {
  void* const gpu = OpenGpu();
  for (const unsigned version : {0U, VersionOf(44, 1), VersionOf(44, 2)}) {
    std::array<unsigned, 11> platform{version};
    SEE(Call("nvmlDeviceGetPlatformInfo", gpu, &platform));
    SEE(platform[0] == version);
    SEE(platform[10] > 0);
  }
  std::array<unsigned, 403> info{VersionOf(1612, 2)};
  SEE(Call("nvmlDeviceGetNvLinkInfo", gpu, &info));
  info = {VersionOf(36, 2)};
  SEE(Call("nvmlDeviceGetGpuFabricInfoV", gpu, &info));
  info = {VersionOf(40, 2)};
  SEE(Call("nvmlDeviceGetGpuFabricInfoV", gpu, &info));
}

SCENE(FieldScopes) {
  void* const gpu = OpenGpu();
  for (const unsigned id : {183, 185, 186, 190, 191}) {
    for (const unsigned scope : {1, 2, 3, 15, 16}) {
      std::array<unsigned, 10> field{id, scope};
      Must(Call("nvmlDeviceGetFieldValues", gpu, 1, &field));
      const unsigned result = field[7];
      SEE(result);
    }
  }
  std::array<unsigned, 10> field{1};
  SEE(Call("nvmlDeviceGetFieldValues", gpu, 0, &field));
  SEE(Call("nvmlDeviceGetFieldValues", gpu, 1, nullptr));
}

}  // namespace
}  // namespace cuseam::test
