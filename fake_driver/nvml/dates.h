// The first release in which NVML knows each value of an argument. These are from each release's
// nvml.h. That of 12.7 was not read, and is taken to be like the one before it.
#ifndef CUSEAM_FAKE_DRIVER_NVML_DATES_H_
#define CUSEAM_FAKE_DRIVER_NVML_DATES_H_

#include <cstdint>

namespace cuseam::nvml::date {

inline constexpr int kAv1Encoder = 12030;          // NVML_ENCODER_QUERY_AV1
inline constexpr int kJpegAndFlowSamples = 12040;  // NVML_JPG_UTILIZATION_SAMPLES
inline constexpr int kGpsThreshold = 12050;        // NVML_TEMPERATURE_THRESHOLD_GPS_CURR
inline constexpr int kEncryptionInforom = 12080;   // NVML_INFOROM_DEN

struct EventTypes {
  int first_release;
  std::uint64_t types;
};

inline constexpr EventTypes kEventTypes[] = {{11040, 0x019f}, {12060, 0x3e00}, {12080, 0xc000}};

struct Fields {
  int first_release;
  unsigned first, last;
};

// Driver 580 knows some that are in no header before 13.1.
inline constexpr Fields kFields[] = {
    {11040, 1, 169},   {12010, 170, 172}, {12020, 173, 196}, {12040, 197, 199},
    {12050, 200, 222}, {12060, 223, 229}, {12080, 230, 268}, {12090, 269, 273},
    {13010, 274, 274}, {13000, 275, 288}, {13020, 289, 293}, {13000, 294, 295},
};

}  // namespace cuseam::nvml::date

#endif  // CUSEAM_FAKE_DRIVER_NVML_DATES_H_
