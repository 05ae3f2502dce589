// Clocks and performance states. A GPU is always in P0, with each clock at its fastest.

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "cuseam/fake_driver/nvml/board.h"
#include "cuseam/fake_driver/nvml/layouts.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

constexpr unsigned kClockStep = 15;

struct ClockRange {
  unsigned least, most;
};

void RequireClockType(unsigned type) {
  RequireBelow(type, NVML_CLOCK_COUNT, "the type of clock is unknown");
}

// In megahertz, in P0.
ClockRange RangeOf(const GpuModel& gpu, unsigned type) {
  RequireClockType(type);
  if (type == NVML_CLOCK_VIDEO) return {765, 1545};
  if (type == NVML_CLOCK_MEM) {
    const unsigned only = gpu.Attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) / 1000;
    return {only, only};
  }
  const unsigned most = gpu.Attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000;
  return {std::min(board::CardOf(gpu).least_graphics_megahertz, most), most};
}

// States differ only in the clock of the memory.
struct PerformanceState {
  unsigned number, memory_clock;
};

// The slowest is first.
std::vector<PerformanceState> StatesOf(const GpuModel& gpu) {
  const PerformanceState fast{NVML_PSTATE_0, RangeOf(gpu, NVML_CLOCK_MEM).most};
  const PerformanceState slow{NVML_PSTATE_2, board::CardOf(gpu).slow_memory_megahertz};
  if (slow.memory_clock == 0 || slow.memory_clock >= fast.memory_clock) return {fast};
  return {slow, fast};
}

PerformanceState FindState(const GpuModel& gpu, unsigned number) {
  RequireBelow(number, NVML_PSTATE_15 + 1, "the performance state is unknown");
  for (const PerformanceState& state : StatesOf(gpu)) {
    if (state.number == number) return state;
  }
  throw Failure{NVML_ERROR_UNKNOWN, "the GPU does not have the performance state"};
}

void WriteClockList(unsigned* count, unsigned* output, const std::vector<unsigned>& clocks) {
  Require(count != nullptr && (output != nullptr || *count == 0), "the count or the array is null");
  WriteList(count, output, clocks);
}

std::string DescribeClock(const std::string& name, unsigned current, ClockRange range) {
  return name + "=" + std::to_string(current) + ", " + name + "min=" + std::to_string(range.least) +
         ", " + name + "max=" + std::to_string(range.most) + ", " + name + "editable=0";
}

std::string DescribeClocks(const GpuModel& gpu, unsigned graphics, unsigned memory) {
  return DescribeClock("nvclock", graphics, RangeOf(gpu, NVML_CLOCK_GRAPHICS)) + ", " +
         DescribeClock("memclock", memory, {memory, memory}) + ", " +
         DescribeClock("memTransferRate", 2 * memory, {2 * memory, 2 * memory});
}

void WriteDescription(void* versioned, const std::string& description) {
  auto& output = Versioned<layout::Text<2048>>(versioned);
  WriteText(output.text, sizeof output.text, description);
}

}  // namespace

void DeviceGetClock(Session& session, nvmlDevice_t device, unsigned type, unsigned id,
                    unsigned* megahertz) {
  // The last type that each has: the current clock, the target, its default, and the boost.
  constexpr unsigned kLastType[] = {NVML_CLOCK_VIDEO, NVML_CLOCK_MEM, NVML_CLOCK_MEM,
                                    NVML_CLOCK_SM};
  const GpuModel& gpu = session.ModelOf(device);
  RequireOutput(megahertz);
  RequireBelow(id, std::size(kLastType), "the id of the clock is unknown");
  if (id != NVML_CLOCK_ID_CURRENT) RequireClockType(type);
  Require(type <= kLastType[id], NVML_ERROR_NOT_SUPPORTED, "the GPU has no such clock");
  *megahertz = RangeOf(gpu, type).most;
}

void DeviceGetClockInfo(Session& session, nvmlDevice_t device, nvmlClockType_t type,
                        unsigned* megahertz) {
  DeviceGetClock(session, device, type, NVML_CLOCK_ID_CURRENT, megahertz);
}

void DeviceGetApplicationsClock(Session& session, nvmlDevice_t device, unsigned type,
                                unsigned* megahertz) {
  DeviceGetClock(session, device, type, NVML_CLOCK_ID_APP_CLOCK_TARGET, megahertz);
}

void DeviceGetDefaultApplicationsClock(Session& session, nvmlDevice_t device, unsigned type,
                                       unsigned* megahertz) {
  DeviceGetClock(session, device, type, NVML_CLOCK_ID_APP_CLOCK_DEFAULT, megahertz);
}

void DeviceGetMaxCustomerBoostClock(Session& session, nvmlDevice_t device, unsigned type,
                                    unsigned* megahertz) {
  DeviceGetClock(session, device, type, NVML_CLOCK_ID_CUSTOMER_BOOST_MAX, megahertz);
}

void DeviceGetMaxClockInfo(Session& session, nvmlDevice_t device, nvmlClockType_t type,
                           unsigned* megahertz) {
  Write(megahertz, RangeOf(session.ModelOf(device), type).most);
}

void DeviceGetSupportedMemoryClocks(Session& session, nvmlDevice_t device, unsigned* count,
                                    unsigned* clocks) {
  std::vector<unsigned> fastest_first;
  for (const PerformanceState& state : StatesOf(session.ModelOf(device))) {
    fastest_first.insert(fastest_first.begin(), state.memory_clock);
  }
  WriteClockList(count, clocks, fastest_first);
}

void DeviceGetSupportedGraphicsClocks(Session& session, nvmlDevice_t device, unsigned memory_clock,
                                      unsigned* count, unsigned* clocks) {
  const GpuModel& gpu = session.ModelOf(device);
  RequireOutput(count);
  Require(std::ranges::count(StatesOf(gpu), memory_clock, &PerformanceState::memory_clock) > 0,
          NVML_ERROR_NOT_FOUND, "the memory does not run at that clock");
  const auto [least, most] = RangeOf(gpu, NVML_CLOCK_GRAPHICS);
  std::vector<unsigned> fastest_first;
  for (unsigned below = 0; below < most - least; below += kClockStep) {
    fastest_first.push_back(most - below);
  }
  fastest_first.push_back(least);
  WriteClockList(count, clocks, fastest_first);
}

// The size is in bytes. States that do not fit are left out.
void DeviceGetSupportedPerformanceStates(Session& session, nvmlDevice_t device, unsigned* states,
                                         unsigned size) {
  const std::vector<PerformanceState> supported = StatesOf(session.ModelOf(device));
  Require(states != nullptr && size > 0, "the array is null or empty");
  const std::span output(states, size / sizeof *states);
  Require(!output.empty(), NVML_ERROR_INSUFFICIENT_SIZE, "the array is too short for one state");
  for (std::size_t i = 0; i < output.size(); ++i) {
    output[i] = i < supported.size() ? supported[i].number : unsigned{NVML_PSTATE_UNKNOWN};
  }
}

void DeviceGetMinMaxClockOfPState(Session& session, nvmlDevice_t device, unsigned type,
                                  unsigned state, unsigned* least, unsigned* most) {
  const GpuModel& gpu = session.ModelOf(device);
  const ClockRange range = RangeOf(gpu, type);
  Require(least != nullptr || most != nullptr, "both pointers for results are null");
  // With only one, the real library succeeds whatever the state, and writes nothing.
  if (least == nullptr || most == nullptr) return;
  const unsigned memory = FindState(gpu, state).memory_clock;
  *least = type == NVML_CLOCK_MEM ? memory : range.least;
  *most = type == NVML_CLOCK_MEM ? memory : range.most;
}

void DeviceGetClockOffsets(Session& session, nvmlDevice_t device, void* offsets) {
  session.IndexOf(device);
  auto& clock = Versioned<layout::ClockOffsets>(offsets);
  Require(clock.type == NVML_CLOCK_GRAPHICS || clock.type == NVML_CLOCK_MEM,
          "only the clocks of graphics and of memory have offsets");
  clock.current = clock.least = clock.most = 0;
}

void DeviceGetPerformanceModes(Session& session, nvmlDevice_t device, void* modes) {
  const GpuModel& gpu = session.ModelOf(device);
  std::string description;
  int level = 0;
  for (const PerformanceState& state : StatesOf(gpu)) {
    if (level > 0) description += " ; ";
    description += "perf=" + std::to_string(level++) + ", ";
    description += DescribeClocks(gpu, RangeOf(gpu, NVML_CLOCK_GRAPHICS).least, state.memory_clock);
  }
  WriteDescription(modes, description);
}

void DeviceGetCurrentClockFreqs(Session& session, nvmlDevice_t device, void* clocks) {
  const GpuModel& gpu = session.ModelOf(device);
  WriteDescription(clocks, DescribeClocks(gpu, RangeOf(gpu, NVML_CLOCK_GRAPHICS).most,
                                          RangeOf(gpu, NVML_CLOCK_MEM).most));
}

// Nothing has ever held the clocks down.
void DeviceGetViolationStatus(Session& session, nvmlDevice_t device, unsigned policy,
                              nvmlViolationTime_t* time) {
  session.IndexOf(device);
  Require(policy <= NVML_PERF_POLICY_RELIABILITY || policy == NVML_PERF_POLICY_TOTAL_APP_CLOCKS ||
              policy == NVML_PERF_POLICY_TOTAL_BASE_CLOCKS,
          "the policy is unknown");
  Write(time, nvmlViolationTime_t{static_cast<std::uint64_t>(board::Now()), 0});
}

}  // namespace cuseam::nvml
