/* Every export of NVIDIA's libraries, so that whatever links them loads. They are weak, and so give
 * way to the functions that are modelled. */

int CuseamRefuseUnmodelled(const char* symbol);

#define CUSEAM_EXPORT(symbol) \
  __attribute__((weak)) int symbol(void) { return CuseamRefuseUnmodelled(#symbol); }
#include "cuseam/fake_driver/blas/exports.inc"
