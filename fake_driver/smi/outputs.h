// What nvidia-smi prints. Each may throw an Ending, a NotModelled or an NvmlError.
#ifndef CUSEAM_FAKE_DRIVER_SMI_OUTPUTS_H_
#define CUSEAM_FAKE_DRIVER_SMI_OUTPUTS_H_

#include <string>
#include <string_view>

#include "cuseam/fake_driver/smi/nvml.h"
#include "cuseam/fake_driver/smi/request.h"

namespace cuseam::smi {

std::string FormatTable(const Gpus& gpus);
std::string FormatTopology(const Gpus& gpus);

// For --query-gpu and --query-compute-apps.
std::string FormatQuery(const Request& request, const Gpus& gpus);

// One field of --query-gpu, without its unit.
std::string ReadField(nvmlDevice_t gpu, std::string_view name);

// "13.0"
std::string CudaVersion();

}  // namespace cuseam::smi

#endif  // CUSEAM_FAKE_DRIVER_SMI_OUTPUTS_H_
