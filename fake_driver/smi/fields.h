// What --query-gpu and --query-compute-apps can ask for. The default table shows some of them too.
#ifndef CUSEAM_FAKE_DRIVER_SMI_FIELDS_H_
#define CUSEAM_FAKE_DRIVER_SMI_FIELDS_H_

#include <span>
#include <string>
#include <string_view>

#include "cuseam/fake_driver/smi/nvml.h"

namespace cuseam::smi {

template <class Subject>
struct Field {
  std::string_view names;  // Separated by spaces. The first heads its column.
  std::string_view unit;
  std::string (*read)(Subject);  // Throws an NvmlError.
  int first_branch = 0;
};

using GpuField = Field<nvmlDevice_t>;
using ProcessField = Field<const GpuProcess&>;

std::span<const GpuField> GpuFields();
std::span<const ProcessField> ProcessFields();

// Whether the real one has such a field of a GPU, and GpuFields does not.
bool IsUnmodelledField(std::string_view name);

// The time as strftime writes it.
std::string Now(const char* format);

std::string Mebibytes(unsigned long long bytes);

}  // namespace cuseam::smi

#endif  // CUSEAM_FAKE_DRIVER_SMI_FIELDS_H_
