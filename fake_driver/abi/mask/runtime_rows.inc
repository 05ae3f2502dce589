// Gives `masking` a wrapper for each function of runtime CUSEAM_RUNTIME_MAJOR, and undefines that.

#define CUSEAM_WRAP(callee, symbol, needs, parameters, arguments)                                  \
  masking.Wrap(CUSEAM_WRAPPER(CUresult, internal::Callee::callee, symbol, parameters, arguments),  \
               needs);                                                                             \
  masking.WrapPerThread(                                                                           \
      CUSEAM_WRAPPER(CUresult, internal::Callee::callee, symbol "_ptsz", parameters, arguments),   \
      needs, symbol "_ptds");
#define CUSEAM_RUNTIME_ROW(symbol, function, ...) \
  CUSEAM_WRAP(k_##symbol, #symbol, nullptr, __VA_ARGS__)
#define CUSEAM_CONTEXT_ROW(symbol, method, ...) \
  CUSEAM_WRAP(k_##symbol, #symbol, kExportOf##method, __VA_ARGS__)
#define CUSEAM_DRIVER_ROW(symbol, method, ...) \
  CUSEAM_WRAP(k_##symbol, #symbol, kExportOf##method, __VA_ARGS__)
#include "cuseam/fake_driver/runtime/entry_points.inc"

// What nvcc's host code calls for <<<...>>>.
CUSEAM_WRAP(k_cudaLaunchKernel, "__cudaLaunchKernel", nullptr,
    (const void* kernel, Extent grid, Extent block, void** arguments, size_t shared,
     CUstream stream),
    (kernel, grid, block, arguments, shared, stream))

#undef CUSEAM_WRAP
#undef CUSEAM_RUNTIME_MAJOR
