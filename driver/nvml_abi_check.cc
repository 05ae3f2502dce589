// Compares each row of the NVML table with the declaration in nvml.h.

#include "cuseam/driver/nvml_interface.h"

struct NotInThisToolkit;

// The overload lets a row be named on a toolkit that is too old to declare it.
#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments)        \
  void symbol(NotInThisToolkit);                                                    \
  template <class Signature>                                                        \
  constexpr bool kDeclares##method = requires { static_cast<Signature*>(symbol); }; \
  static_assert(kDeclares##method<nvmlReturn_t parameters> ||                       \
                    (first_driver) > cuseam::internal::kToolkitVersion,             \
                #method " does not match " #symbol);
#include "cuseam/driver/nvml_entry_points.inc"
