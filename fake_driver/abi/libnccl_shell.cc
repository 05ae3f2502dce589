// The functions of libnccl.so.2. Each has a twin for profilers, whose name starts with a p.

#include "cuseam/fake_driver/base/uninstrumented.h"
#include "cuseam/fake_driver/nccl/dispatcher.h"

extern "C" cuseam::nccl::INccl* CuseamAttachLibnccl();

namespace cuseam::nccl {
namespace {

INccl* core = nullptr;

[[gnu::constructor]] void Attach() { core = CUSEAM_UNINSTRUMENTED(CuseamAttachLibnccl()); }

}  // namespace

// It comes back in registers, so it also serves a caller that expects one number or nothing.
struct NoTeam {
  int size = -1;
  int rank = -1;
  int stride = -1;
};

#define CUSEAM_EXPORT(Result, symbol, parameters, ...)                    \
  Result symbol parameters __asm__(#symbol);                              \
  Result symbol parameters { return CUSEAM_UNINSTRUMENTED(__VA_ARGS__); } \
  [[gnu::alias(#symbol)]] Result p##symbol parameters __asm__("p" #symbol);

#define CUSEAM_NCCL_ROW(symbol, function, parameters, arguments) \
  CUSEAM_EXPORT(ncclResult_t, symbol, parameters, core->symbol arguments)
#include "cuseam/fake_driver/nccl/entry_points.inc"

CUSEAM_EXPORT(const char*, ncclGetErrorString, (ncclResult_t result), core->ErrorString(result))
CUSEAM_EXPORT(const char*, ncclGetLastError, (ncclComm_t), core->LastError())

#define CUSEAM_NCCL_UNMODELLED(symbol) \
  CUSEAM_EXPORT(ncclResult_t, symbol, (), core->Unmodelled(#symbol))
#define CUSEAM_NCCL_UNMODELLED_VALUE(symbol) \
  CUSEAM_EXPORT(NoTeam, symbol, (), core->Unmodelled(#symbol), NoTeam())
#include "cuseam/fake_driver/nccl/unmodelled.inc"

}  // namespace cuseam::nccl
