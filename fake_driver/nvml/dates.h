// The first release in which NVML knows each value of an argument.
#ifndef CUSEAM_FAKE_DRIVER_NVML_DATES_H_
#define CUSEAM_FAKE_DRIVER_NVML_DATES_H_

#include "cuseam/fake_driver/profiles/declarations.h"

namespace cuseam::declared {
#include "cuseam/fake_driver/profiles/declarations/as_constants.inc"
#include "cuseam/fake_driver/profiles/declarations/nvml.inc"
}  // namespace cuseam::declared

namespace cuseam::nvml::date {

inline constexpr int kAv1Encoder = declared::k_NVML_ENCODER_QUERY_AV1.first_release;
inline constexpr int kJpegAndFlowSamples = declared::k_NVML_JPG_UTILIZATION_SAMPLES.first_release;
inline constexpr int kGpsThreshold = declared::k_NVML_TEMPERATURE_THRESHOLD_GPS_CURR.first_release;
inline constexpr int kEncryptionInforom = declared::k_NVML_INFOROM_DEN.first_release;

inline constexpr std::uint64_t kOriginalEventTypes = 0x019f;
inline constexpr declared::Declaration kLaterEventTypes[] = {
    declared::k_nvmlEventTypeSingleBitEccErrorStorm, declared::k_nvmlEventTypeDramRetirementEvent,
    declared::k_nvmlEventTypeDramRetirementFailure,  declared::k_nvmlEventTypeNonFatalPoisonError,
    declared::k_nvmlEventTypeFatalPoisonError,       declared::k_nvmlEventTypeGpuUnavailableError,
    declared::k_nvmlEventTypeGpuRecoveryAction};

struct Fields {
  int first_release;
  unsigned first, last;
};

// By number, since releases have moved names from one number to another. Driver 580 knows some that
// are in no header before 13.1.
inline constexpr Fields kFields[] = {
    {11040, 1, 160},   {11080, 161, 166}, {12000, 167, 169}, {12010, 170, 172}, {12020, 173, 196},
    {12040, 197, 199}, {12050, 200, 222}, {12060, 223, 229}, {12080, 230, 268}, {12090, 269, 273},
    {13010, 274, 274}, {13000, 275, 288}, {13020, 289, 293}, {13000, 294, 295},
};

}  // namespace cuseam::nvml::date

#endif  // CUSEAM_FAKE_DRIVER_NVML_DATES_H_
