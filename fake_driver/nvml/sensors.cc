// Temperatures, the video engines, and the history of samples.

#include <algorithm>
#include <iterator>
#include <span>

#include "cuseam/fake_driver/nvml/board.h"
#include "cuseam/fake_driver/nvml/dates.h"
#include "cuseam/fake_driver/nvml/layouts.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

// The driver keeps the latest samples of each type.
struct History {
  unsigned capacity, length;
  std::uint64_t period;  // In microseconds.
  unsigned value;
};

History HistoryOf(Session& session, const GpuModel& gpu, unsigned type) {
  constexpr unsigned kJpegSamples = 8;
  constexpr unsigned kFlowSamples = 9;
  if (type == NVML_TOTAL_POWER_SAMPLES) return {120, 119, 20'000, board::PowerDraw(gpu)};
  if (type == NVML_PROCESSOR_CLK_SAMPLES || type == NVML_MEMORY_CLK_SAMPLES) return {100, 0, 1};
  const bool is_of_newer_engine = type == kJpegSamples || type == kFlowSamples;
  Require(type <= NVML_DEC_UTILIZATION_SAMPLES ||
              (is_of_newer_engine && session.IsAtLeast(date::kJpegAndFlowSamples)),
          "the GPU has no samples of that type");
  return {72, 71, 200'000, 0};
}

void ListNoSessions(Session& session, nvmlDevice_t device, unsigned* count, const void* sessions) {
  session.IndexOf(device);
  Require(count != nullptr && (sessions != nullptr || *count == 0),
          "the count or the array is null");
  *count = 0;
}

}  // namespace

void DeviceGetTemperature(Session& session, nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
                          unsigned* celsius) {
  session.IndexOf(device);
  Require(sensor == NVML_TEMPERATURE_GPU, "the sensor is unknown");
  Write(celsius, board::kCelsius);
}

void DeviceGetTemperatureV(Session& session, nvmlDevice_t device, void* temperature) {
  session.IndexOf(device);
  auto& reading = Versioned<layout::Temperature>(temperature);
  Require(reading.sensor == NVML_TEMPERATURE_GPU, "the sensor is unknown");
  reading.celsius = board::kCelsius;
}

void DeviceGetTemperatureThreshold(Session& session, nvmlDevice_t device, unsigned threshold,
                                   unsigned* celsius) {
  // In the order of nvmlTemperatureThresholds_t. The rest are for fans and laptops.
  constexpr int kThresholds[] = {board::kShutdownCelsius, board::kSlowdownCelsius,
                                 board::kMemoryLimitCelsius, board::kGpuLimitCelsius};
  session.IndexOf(device);
  RequireOutput(celsius);
  RequireBelow(threshold, session.IsAtLeast(date::kGpsThreshold) ? 8 : 7,
               "the threshold is unknown");
  Require(threshold < std::size(kThresholds), NVML_ERROR_NOT_SUPPORTED,
          "the GPU has no such threshold");
  *celsius = kThresholds[threshold];
}

// There is one sensor. The real library takes any index, and gives the others no readings.
void DeviceGetThermalSettings(Session& session, nvmlDevice_t device, unsigned sensor,
                              void* settings) {
  constexpr int kInternal = NVML_THERMAL_CONTROLLER_GPU_INTERNAL;
  session.IndexOf(device);
  RequireOutput(settings);
  auto& output = *static_cast<layout::ThermalSensors*>(settings);
  output.count = 1;
  if (sensor == 0 || sensor == NVML_THERMAL_TARGET_ALL) {
    output.sensors[0] = {kInternal, 0, 127, board::kCelsius, NVML_THERMAL_TARGET_GPU};
  } else if (sensor < std::size(output.sensors)) {
    output.sensors[sensor] = {kInternal, 0, 0, 0, NVML_THERMAL_TARGET_GPU};
  }
}

// Of the GPUs here, Ada and GeForce cards encode AV1.
void DeviceGetEncoderCapacity(Session& session, nvmlDevice_t device, unsigned codec,
                              unsigned* percent) {
  const GpuModel& gpu = session.ModelOf(device);
  RequireOutput(percent);
  RequireBelow(codec, session.IsAtLeast(date::kAv1Encoder) ? 3 : 2, "the codec is unknown");
  Require(
      codec <= NVML_ENCODER_QUERY_HEVC || gpu.compute_capability() == 89 || board::IsGeForce(gpu),
      NVML_ERROR_NOT_SUPPORTED, "the GPU does not encode AV1");
  *percent = 100;
}

void DeviceGetEncoderStats(Session& session, nvmlDevice_t device, unsigned* sessions,
                           unsigned* frame_rate, unsigned* latency) {
  session.IndexOf(device);
  RequireOutput(sessions, frame_rate, latency);
  *sessions = *frame_rate = *latency = 0;
}

void DeviceGetEncoderSessions(Session& session, nvmlDevice_t device, unsigned* count,
                              nvmlEncoderSessionInfo_t* sessions) {
  ListNoSessions(session, device, count, sessions);
}

void DeviceGetFBCSessions(Session& session, nvmlDevice_t device, unsigned* count,
                          nvmlFBCSessionInfo_t* sessions) {
  ListNoSessions(session, device, count, sessions);
}

void DeviceGetPcieThroughput(Session& session, nvmlDevice_t device, unsigned direction,
                             unsigned* kilobytes) {
  session.IndexOf(device);
  RequireBelow(direction, NVML_PCIE_UTIL_COUNT, "the direction is unknown");
  Write(kilobytes, 0);
}

// With no array, it gives the capacity of the history. Otherwise the oldest sample is first.
void DeviceGetSamples(Session& session, nvmlDevice_t device, unsigned type, std::uint64_t since,
                      unsigned* value_type, unsigned* count, nvmlSample_t* samples) {
  const History history = HistoryOf(session, session.ModelOf(device), type);
  Require(count != nullptr && (samples == nullptr || *count > 0),
          "the count is null, or the array is empty");
  Write(value_type, NVML_VALUE_TYPE_UNSIGNED_INT);
  if (samples == nullptr) return Write(count, history.capacity);

  const std::uint64_t latest = board::Now() / history.period;
  const std::uint64_t unseen = latest - std::min(latest, since / history.period);
  const std::uint64_t available = std::min<std::uint64_t>(unseen, history.length);
  Require(available > 0, NVML_ERROR_NOT_FOUND, nullptr);
  *count = std::min<std::uint64_t>(*count, available);
  std::uint64_t tick = latest - available;
  for (nvmlSample_t& sample : std::span(samples, *count)) {
    sample = {.timeStamp = ++tick * history.period};
    sample.sampleValue.uiVal = history.value;
  }
}

}  // namespace cuseam::nvml
