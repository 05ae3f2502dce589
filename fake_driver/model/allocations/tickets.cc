#include "cuseam/fake_driver/model/allocations/tickets.h"

#include <cstring>

#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

SharedId IdOfExported(Call& call, void* exported, CUmemAllocationHandleType type) {
  Process& process = call.process();
  if (type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR) {
    const auto id =
        process.memory.arena->accounts().IdOfExported(static_cast<int>(AddressOf(exported)));
    Require(id.has_value(), CUDA_ERROR_UNKNOWN,
            "the descriptor is not one that the driver exported");
    return *id;
  }
  Require(type == CU_MEM_HANDLE_TYPE_FABRIC, CUDA_ERROR_NOT_SUPPORTED,
          "the handle type is neither a file descriptor nor a fabric handle");
  Require(call.machine().HasImexChannel(), CUDA_ERROR_NOT_SUPPORTED,
          "fabric handles need an IMEX channel, and the machine has none");
  return ReadTicket(exported, process, Ticket::Kind::kFabric).object;
}

}  // namespace

void WriteTicket(void* output, Process& process, Ticket::Kind kind, SharedId object,
                 std::uint64_t offset, std::uint64_t size) {
  const Ticket ticket{
      kind, process.memory.arena->file().id(), object, process.memory.arena->zone(), offset, size};
  std::memcpy(output, &ticket, sizeof ticket);
}

Ticket ReadTicket(const void* input, Process& process, Ticket::Kind kind) {
  Ticket ticket{};
  std::memcpy(&ticket, input, sizeof ticket);
  Require(ticket.kind == kind, "the handle was not exported as this kind");
  Require(ticket.machine_id == process.memory.arena->file().id(),
          "the handle is from another machine");
  return ticket;
}

void RequireShareableType(CUmemAllocationHandleType type) {
  Require(type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR || type == CU_MEM_HANDLE_TYPE_FABRIC,
          "the handle type is neither a file descriptor nor a fabric handle");
}

void ExportObject(Process& process, void* exported, SharedId object,
                  CUmemAllocationHandleType type) {
  if (type == CU_MEM_HANDLE_TYPE_FABRIC)
    return WriteTicket(exported, process, Ticket::Kind::kFabric, object);
  *static_cast<int*>(exported) = process.memory.arena->accounts().Export(object);
}

std::shared_ptr<SharedStorage> ImportObject(Call& call, void* exported,
                                            CUmemAllocationHandleType type) {
  Require(exported != nullptr, "the shareable handle is null");
  Require(type != CU_MEM_HANDLE_TYPE_NONE, "the handle type is none");
  auto storage =
      SharedStorage::Import(call.process().memory.arena, IdOfExported(call, exported, type));
  Require(storage != nullptr,
          type == CU_MEM_HANDLE_TYPE_FABRIC ? CUDA_ERROR_INVALID_HANDLE : CUDA_ERROR_UNKNOWN,
          "the exported object has been released");
  NoteImported(call.process(), *storage);
  return storage;
}

}  // namespace cuseam::model
