// Internal: the facts of every function that the fake models, whether or not an interface has it.
// A row serves all of a function's revisions, and is one of:
//
//   CUSEAM_CALLEE(library, name, the columns of CalleeFacts that apply)
//   CUSEAM_OTHER_NAME(revision, the name of its row)
//
// Define both before including the table, which undefines them. callees_test.cc checks each row
// against the types of its function's arguments.

#include "cuseam/driver/callees/cuda.inc"
#include "cuseam/driver/callees/cuda_arrays.inc"
#include "cuseam/driver/callees/cuda_graphs.inc"
#include "cuseam/driver/callees/nccl.inc"
#include "cuseam/driver/callees/nvml.inc"
#include "cuseam/driver/callees/runtime.inc"
#include "cuseam/driver/callees/runtime_arrays.inc"
#include "cuseam/driver/callees/runtime_graphs.inc"

#undef CUSEAM_CALLEE
#undef CUSEAM_OTHER_NAME
