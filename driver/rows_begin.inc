// Opens a table of entry points. Its rows are:
//
//   CUSEAM_ROW(method, lookup name, ABI version, export, (parameters), (arguments))
//   CUSEAM_STREAM_ROW(method, lookup name, ABI version, export,
//                     per-thread ABI version, per-thread suffix, (parameters), (arguments))
//
// A stream row has a second export, which uses the per-thread default stream.
//
// Before including a table, define both row macros, or only
// CUSEAM_METHOD(method, parameters, arguments). The table undefines them. cuda.h renames functions
// by macro, so use a name or an export only through # and ##.

#ifdef CUSEAM_METHOD
#define CUSEAM_ROW(method, name, version, symbol, parameters, arguments) \
  CUSEAM_METHOD(method, parameters, arguments)
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, parameters, \
                          arguments)                                                         \
  CUSEAM_METHOD(method, parameters, arguments)
#endif
