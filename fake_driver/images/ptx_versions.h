// Internal: which PTX each driver takes. Versions are written 78 for 7.8.
#ifndef CUSEAM_FAKE_DRIVER_IMAGES_PTX_VERSIONS_H_
#define CUSEAM_FAKE_DRIVER_IMAGES_PTX_VERSIONS_H_

#include <cstddef>
#include <string_view>

#include "cuseam/fake_driver/images/formats.h"

namespace cuseam::images {

// Fails with CUDA_ERROR_UNSUPPORTED_PTX_VERSION unless the driver knows the version.
int ParsePtxVersion(std::string_view text, int driver_version);

// Fails with CUDA_ERROR_INVALID_PTX unless that version of PTX knows the target.
Architecture ParsePtxTarget(std::string_view text, int ptx_version);

// Of one kernel.
std::size_t MostParameterBytes(int ptx_version, Architecture target);

}  // namespace cuseam::images

#endif  // CUSEAM_FAKE_DRIVER_IMAGES_PTX_VERSIONS_H_
