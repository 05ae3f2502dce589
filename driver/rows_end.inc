// Closes a table of entry points.

#undef CUSEAM_METHOD
#undef CUSEAM_ROW
#undef CUSEAM_STREAM_ROW
