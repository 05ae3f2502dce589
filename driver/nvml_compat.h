// nvml.h, plus the types that older toolkits lack. They are incomplete there, which is enough to
// give INvml the same methods on every toolkit.
#ifndef CUSEAM_DRIVER_NVML_COMPAT_H_
#define CUSEAM_DRIVER_NVML_COMPAT_H_

#include <nvml.h>  // IWYU pragma: export

#ifndef NVML_CC_SYSTEM_FEATURE_DISABLED
struct nvmlConfComputeSystemState_t;
#endif
#ifndef nvmlSystemConfComputeSettings_v1
struct nvmlSystemConfComputeSettings_t;
#endif
#ifndef nvmlPciInfoExt_v1
struct nvmlPciInfoExt_t;
#endif
#ifndef nvmlGpuFabricInfo_v2
struct nvmlGpuFabricInfoV_t;
#endif
#ifndef nvmlPlatformInfo_v1
struct nvmlPlatformInfo_t;
#endif

#endif  // CUSEAM_DRIVER_NVML_COMPAT_H_
