// Both tables as one.

#pragma push_macro("CUSEAM_METHOD")
#pragma push_macro("CUSEAM_ROW")
#pragma push_macro("CUSEAM_STREAM_ROW")
#include "cuseam/driver/entry_points.inc"
#pragma pop_macro("CUSEAM_METHOD")
#pragma pop_macro("CUSEAM_ROW")
#pragma pop_macro("CUSEAM_STREAM_ROW")
#include "cuseam/fake_driver/model/other_entry_points.inc"
