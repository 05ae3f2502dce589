// nvmlDeviceGetFieldValues, as a table. Fields go by number, since older toolkits lack their names.

#include <algorithm>
#include <span>
#include <string>

#include "cuseam/fake_driver/nvml/board.h"
#include "cuseam/fake_driver/nvml/dates.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

struct FieldRequest {
  Session& session;
  nvmlDevice_t device;
  const GpuModel& gpu;
  unsigned id, scope;
};

using FieldReader = std::int64_t (*)(const FieldRequest&);

template <std::int64_t kValue>
std::int64_t Always(const FieldRequest& /*request*/) {
  return kValue;
}

std::int64_t EccMode(const FieldRequest& request) {
  Require(board::CardOf(request.gpu).can_have_ecc, NVML_ERROR_NOT_SUPPORTED, nullptr);
  return board::HasEcc(request.gpu);
}

template <bool kOfRows>
std::int64_t Repaired(const FieldRequest& request) {
  Require(board::RemapsRows(request.gpu) == kOfRows, NVML_ERROR_NOT_SUPPORTED, nullptr);
  return 0;
}

// Only stacked memory has a sensor, and only that has so wide a bus.
std::int64_t MemoryTemperature(const FieldRequest& request) {
  Require(request.gpu.Attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) >= 1024,
          NVML_ERROR_NOT_SUPPORTED, nullptr);
  return board::kMemoryCelsius;
}

std::int64_t EccErrors(const FieldRequest& request) {
  Require(board::HasEcc(request.gpu), NVML_ERROR_NOT_SUPPORTED, nullptr);
  return 0;
}

std::int64_t LaneErrors(const FieldRequest& request) {
  RequireBelow(request.scope, board::kPcieLanes, nullptr);
  return 0;
}

// The scopes are the GPU, a module with a CPU on it, and the memory, which has no limits.
constexpr unsigned kMemoryScope = 2;

template <unsigned (*kMilliwatts)(const GpuModel&), unsigned kScopes = kMemoryScope>
std::int64_t Power(const FieldRequest& request) {
  RequireBelow(request.scope, kScopes, nullptr);
  Require(request.scope == 0, NVML_ERROR_NOT_SUPPORTED, nullptr);
  return kMilliwatts(request.gpu);
}

std::int64_t InstantPower(const FieldRequest& request) {
  return Power<board::PowerDraw, kMemoryScope + 1>(request);
}

std::int64_t AveragePower(const FieldRequest& request) {
  return request.scope == kMemoryScope ? board::PowerDraw(request.gpu) / 2 : InstantPower(request);
}

std::int64_t Energy(const FieldRequest& request) {
  return static_cast<std::int64_t>(board::Millijoules(request.gpu));
}

std::int64_t ScopedEnergy(const FieldRequest& request) {
  Require(request.scope == 0, NVML_ERROR_NOT_SUPPORTED, nullptr);
  return Energy(request);
}

// From Ada on.
template <std::int64_t kValue>
std::int64_t OnNewerGpus(const FieldRequest& request) {
  Require(request.gpu.compute_capability() >= 89, NVML_ERROR_NOT_SUPPORTED, nullptr);
  return kValue;
}

std::int64_t ResetlessMig(const FieldRequest& request) {
  return board::MostInstances(request.gpu) > 0 && request.gpu.compute_capability() >= 90;
}

std::int64_t SwitchLinks(const FieldRequest& request) {
  return request.session.ActiveLinksOf(request.device);
}

void RequireActive(const FieldRequest& request, unsigned link) {
  Require(link < SwitchLinks(request), NVML_ERROR_NOT_SUPPORTED, nullptr);
}

std::int64_t LinkCount(const FieldRequest& request) {
  RequireActive(request, 0);
  return SwitchLinks(request);
}

std::int64_t SpeedOf(const FieldRequest& request, unsigned link) {
  RequireActive(request, link);
  // In MB/s, of NVLink 5, 4, 3 and 2.
  const int capability = request.gpu.compute_capability();
  return capability >= 100 ? 50000 : capability >= 90 ? 26562 : capability >= 80 ? 25000 : 25781;
}

// The first twelve links also have a field each.
template <unsigned kFirstField, unsigned kFirstLink>
std::int64_t NumberedSpeed(const FieldRequest& request) {
  return SpeedOf(request, request.id - kFirstField + kFirstLink);
}

std::int64_t LinkSpeed(const FieldRequest& request) { return SpeedOf(request, request.scope); }

template <std::int64_t kValue>
std::int64_t OfALink(const FieldRequest& request) {
  RequireActive(request, request.scope);
  return kValue;
}

// The greatest scope asks for the sum over all links.
std::int64_t LinkTraffic(const FieldRequest& request) {
  RequireActive(request, request.scope == ~0U ? 0 : request.scope);
  return 0;
}

std::int64_t LinkVersion(const FieldRequest& request) {
  unsigned version = 0;
  DeviceGetNvLinkVersion(request.session, request.device, request.scope, &version);
  return version;
}

[[noreturn]] void FieldNotModelled(const FieldRequest& request) {
  request.session.NotModelled("nvmlDeviceGetFieldValues of field " + std::to_string(request.id));
}

// These two are for fields that the recorded GPU lacked, and that others have.
std::int64_t NeedsLinks(const FieldRequest& request) {
  RequireActive(request, 0);
  FieldNotModelled(request);
}

std::int64_t NeedsBlackwell(const FieldRequest& request) {
  Require(request.gpu.compute_capability() >= 100, NVML_ERROR_NOT_SUPPORTED, nullptr);
  FieldNotModelled(request);
}

// The values of nvmlValueType_t.
enum class FieldType { kDouble = 0, kUnsigned = 1, kWide = 3, kSigned = 5 };

struct FieldRow {
  unsigned first, last;
  FieldType type;
  FieldReader read;
};

using enum FieldType;

// A known field with no row is not supported.
constexpr FieldRow kFieldRows[] = {
    // Memory.
    {1, 2, kWide, EccMode},
    {3, 6, kWide, EccErrors},
    {29, 31, kUnsigned, Repaired<false>},  // Retired pages.
    {142, 145, kWide, Repaired<true>},     // Remapped rows.

    // Time for which the clocks were held down.
    {74, 81, kWide, Always<0>},
    {269, 271, kWide, Always<0>},

    // Power.
    {83, 83, kWide, Energy},
    {185, 185, kUnsigned, AveragePower},
    {186, 186, kUnsigned, InstantPower},
    {187, 187, kUnsigned, Power<board::LeastPowerLimit>},
    {188, 190, kUnsigned, Power<board::PowerLimit>},
    {191, 191, kWide, ScopedEnergy},
    {192, 192, kUnsigned, Power<board::PowerLimit>},
    {251, 268, kUnsigned, NeedsBlackwell},  // Smoothing.
    {272, 288, kUnsigned, NeedsBlackwell},

    // Temperatures. A threshold is a margin to the greatest at which the GPU runs at full speed.
    {82, 82, kUnsigned, MemoryTemperature},
    {193, 193, kSigned, OnNewerGpus<board::kGpuLimitCelsius - board::kShutdownCelsius>},
    {194, 194, kSigned, OnNewerGpus<board::kGpuLimitCelsius - board::kSlowdownCelsius>},
    {195, 196, kSigned, OnNewerGpus<0>},

    // PCI's errors, traffic and atomics.
    {94, 95, kUnsigned, Always<0>},
    {169, 169, kUnsigned, Always<0>},
    {173, 182, kUnsigned, Always<0>},
    {183, 183, kUnsigned, LaneErrors},
    {197, 198, kUnsigned, Always<0>},
    {228, 229, kUnsigned, Always<0>},

    // Resets. The GPU needs none.
    {184, 184, kUnsigned, ResetlessMig},
    {199, 199, kUnsigned, ResetlessMig},
    {226, 227, kUnsigned, Always<0>},
    {230, 230, kUnsigned, Always<0>},

    // NVLink.
    {84, 89, kUnsigned, NumberedSpeed<84, 0>},
    {90, 90, kUnsigned, NumberedSpeed<90, 0>},
    {91, 91, kUnsigned, LinkCount},
    {132, 137, kUnsigned, NumberedSpeed<132, 6>},
    {138, 141, kWide, LinkTraffic},
    {147, 147, kUnsigned, SwitchLinks},
    {161, 163, kWide, OfALink<0>},  // Errors.
    {164, 164, kUnsigned, LinkSpeed},
    {165, 165, kUnsigned, OfALink<NVML_FEATURE_ENABLED>},
    {166, 166, kUnsigned, LinkVersion},
    {32, 73, kWide, NeedsLinks},
    {96, 131, kWide, NeedsLinks},
    {146, 146, kUnsigned, NeedsLinks},
    {148, 160, kWide, NeedsLinks},
    {167, 168, kUnsigned, NeedsLinks},
    {200, 225, kWide, NeedsLinks},
    {235, 250, kWide, NeedsLinks},
    {289, 295, kWide, NeedsLinks},
};

void ReadField(const FieldRequest& request, nvmlFieldValue_t& field) {
  const auto holds = [&](const auto& row) {
    return row.first <= request.id && request.id <= row.last;
  };
  const auto* const dated = std::ranges::find_if(date::kFields, holds);
  Require(dated != std::end(date::kFields) && request.session.IsAtLeast(dated->first_release),
          nullptr);
  const auto* const row = std::ranges::find_if(kFieldRows, holds);
  Require(row != std::end(kFieldRows), NVML_ERROR_NOT_SUPPORTED, nullptr);
  const std::int64_t value = row->read(request);
  if (row->type == kWide) {
    field.value.ullVal = value;
  } else {
    field.value.uiVal = static_cast<unsigned>(value);
  }
  // With no switch, the real library leaves the type of their count as 0.
  const bool is_untyped = request.id == NVML_FI_DEV_NVSWITCH_CONNECTED_LINK_COUNT && value == 0;
  field.valueType = static_cast<nvmlValueType_t>(is_untyped ? kDouble : row->type);
}

}  // namespace

// Each field has a result of its own.
void DeviceGetFieldValues(Session& session, nvmlDevice_t device, int count,
                          nvmlFieldValue_t* values) {
  const GpuModel& gpu = session.ModelOf(device);
  Require(count > 0, "the count is not positive");
  Require(values != nullptr, "the array of fields is null");
  const std::int64_t now = board::Now();
  for (nvmlFieldValue_t& field : std::span(values, count)) {
    field = {field.fieldId, field.scopeId, now};
    try {
      ReadField({session, device, gpu, field.fieldId, field.scopeId}, field);
    } catch (const Failure& failure) {
      field.nvmlReturn = failure.code;
    }
  }
}

}  // namespace cuseam::nvml
