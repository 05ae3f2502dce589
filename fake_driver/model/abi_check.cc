// Checks the entry points that IDriver lacks.

// NOLINTNEXTLINE(bugprone-reserved-identifier): the toolkit declares old revisions only with it.
#define __CUDA_API_VERSION_INTERNAL

#define CUSEAM_TABLE "cuseam/fake_driver/model/other_entry_points.inc"
#define CUSEAM_FIRST_DRIVER(method, version) version
#include "cuseam/driver/abi_check.inc"
