// Checks the entry points of IDriver.

#include "cuseam/driver/entry_point.h"

#define CUSEAM_TABLE "cuseam/driver/entry_points.inc"
#define CUSEAM_FIRST_DRIVER(method, version) FirstDriverWith(EntryPoint::k##method)
#include "cuseam/driver/abi_check.inc"
