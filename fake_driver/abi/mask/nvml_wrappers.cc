#include "cuseam/fake_driver/abi/mask/wrappers.h"
#include "cuseam/fake_driver/nvml/dispatcher.h"  // For the types in its tables.
#include "cuseam/fake_driver/profiles/exports.h"

namespace cuseam::abi {

Symbols MaskNvml(const Symbols& real) {
  const MachineDescription& machine = TheDispatcher().machine().description;
  Symbols masked = real;
  for (const internal::PlainExport& it : internal::NvmlExports()) {
    if (!it.IsIn(machine.nvml.value_or(machine.release).version)) masked.erase(it.symbol);
  }
  const auto index_of = real.find("nvmlDeviceGetIndex");
  const auto wrap = [&](const Wrapper& wrapper) {
    if (index_of != real.end())
      wrapper.function->index_of =
          reinterpret_cast<CUresult (*)(void*, unsigned*)>(index_of->second);
    Substitute(masked, wrapper);
  };
#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments) \
  wrap(CUSEAM_WRAPPER(nvmlReturn_t, internal::Callee::k_##symbol, #symbol, parameters, arguments));
#include "cuseam/fake_driver/nvml/all_entry_points.inc"
  return masked;
}

}  // namespace cuseam::abi
