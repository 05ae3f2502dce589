// The forms in which a shared object is given to another process.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_TICKETS_H_
#define CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_TICKETS_H_

#include <cstdint>
#include <memory>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

// The contents of each of the driver's 64-byte handles.
struct Ticket {
  enum class Kind : std::uint64_t { kFabric = 0x5ea3'0001, kIpcMemory, kIpcEvent, kPoolMemory };

  Kind kind;
  std::uint64_t machine_id;
  SharedId object;
  std::uint64_t maker;  // Tells processes, and the drivers in one, apart.
  std::uint64_t offset;
  std::uint64_t size;
  std::uint64_t unused[2];
};
static_assert(sizeof(Ticket) == CU_IPC_HANDLE_SIZE);

void WriteTicket(void* output, Process& process, Ticket::Kind kind, SharedId object,
                 std::uint64_t offset = 0, std::uint64_t size = 0);
Ticket ReadTicket(const void* input, Process& process, Ticket::Kind kind);

void RequireShareableType(CUmemAllocationHandleType type);

// As a descriptor or a fabric handle.
void ExportObject(Process& process, void* exported, SharedId object,
                  CUmemAllocationHandleType type);
std::shared_ptr<SharedStorage> ImportObject(Call& call, void* exported,
                                            CUmemAllocationHandleType type);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_TICKETS_H_
