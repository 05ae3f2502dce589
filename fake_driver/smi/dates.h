// The first driver branch in which nvidia-smi has each trait, from outputs that users published.
#ifndef CUSEAM_FAKE_DRIVER_SMI_DATES_H_
#define CUSEAM_FAKE_DRIVER_SMI_DATES_H_

namespace cuseam::smi::branch {

inline constexpr int kCapabilityAndReserved = 510;  // The fields compute_cap and memory.reserved.
inline constexpr int kPcieEnds = 525;               // The generation at each end of the link.
inline constexpr int kPowerAverages = 525;
inline constexpr int kWideTable = 530;
inline constexpr int kEngineUtilization = 535;
inline constexpr int kEventReasons = 535;  // In place of throttle reasons.
inline constexpr int kNamesBadOptions = 535;
inline constexpr int kGpuNumaColumn = 535;
inline constexpr int kWideMemoryColumn = 550;
inline constexpr int kVersionOption = 550;
inline constexpr int kWidePidColumn = 570;
inline constexpr int kCornersUnderBanner = 580;
inline constexpr int kCsvByDefault = 580;  // Or some branch before it, after 550.
inline constexpr int kKmdAndUmd = 610;     // In place of "Driver Version" and "CUDA Version".

}  // namespace cuseam::smi::branch

#endif  // CUSEAM_FAKE_DRIVER_SMI_DATES_H_
