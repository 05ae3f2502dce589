#include "cuseam/fake_driver/abi/mask/wrappers.h"
#include "cuseam/fake_driver/harness/gate.h"
#include "cuseam/fake_driver/harness/lookup.h"
#include "cuseam/fake_driver/model/dispatcher.h"  // For the types in its tables.

namespace cuseam::abi {
namespace {

void** wrapper_addresses = nullptr;

CUresult GetProcAddress(const char* name, void** function, int version, cuuint64_t flags) {
  return CUSEAM_UNINSTRUMENTED(model::LookUp(TheDispatcher().machine(), wrapper_addresses,
                                             {name, function, version, flags}));
}

CUresult GetProcAddressV2(const char* name, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* status) {
  return CUSEAM_UNINSTRUMENTED(model::LookUpWithStatus(TheDispatcher().machine(), wrapper_addresses,
                                                       {name, function, version, flags}, status));
}

}  // namespace

Symbols MaskDriver(const Symbols& real) {
  Symbols masked = real;
  std::erase_if(masked, [](const auto& it) {
    return !model::PassesGate(TheDispatcher().machine().description,
                              *internal::FindExport(it.first));
  });
#define CUSEAM_WRAP(callee, symbol, parameters, arguments) \
  Substitute(masked,                                       \
             CUSEAM_WRAPPER(CUresult, internal::Callee::callee, symbol, parameters, arguments));
#define CUSEAM_ROW(method, name, version, symbol, ...) CUSEAM_WRAP(k_##name, #symbol, __VA_ARGS__)
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, ...) \
  CUSEAM_WRAP(k_##name, #symbol, __VA_ARGS__)                                         \
  CUSEAM_WRAP(k_##name, #symbol "_" #suffix, __VA_ARGS__)
#include "cuseam/fake_driver/model/all_entry_points.inc"

  for (const auto& [symbol, own] :
       {std::pair("cuGetProcAddress", reinterpret_cast<void*>(GetProcAddress)),
        std::pair("cuGetProcAddress_v2", reinterpret_cast<void*>(GetProcAddressV2))}) {
    if (masked.contains(symbol)) masked[symbol] = own;
  }
  const std::span<const internal::Export> exports = internal::Exports();
  wrapper_addresses = new void*[exports.size()]();
  for (std::size_t i = 0; i < exports.size(); ++i) {
    if (masked.contains(exports[i].symbol)) wrapper_addresses[i] = masked[exports[i].symbol];
  }
  return masked;
}

void* const* AddressesOfDriverWrappers() { return wrapper_addresses; }

}  // namespace cuseam::abi
