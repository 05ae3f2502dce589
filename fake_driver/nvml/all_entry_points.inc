// Both tables as one.

#pragma push_macro("CUSEAM_NVML_ROW")
#include "cuseam/driver/nvml_entry_points.inc"
#pragma pop_macro("CUSEAM_NVML_ROW")
#include "cuseam/fake_driver/nvml/other_entry_points.inc"
