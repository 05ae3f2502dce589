// The collectives, sends and receives, and the operators that they take.

#include <cstring>

#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/libraries/host.h"
#include "cuseam/fake_driver/nccl/config.h"
#include "cuseam/fake_driver/nccl/group.h"

namespace cuseam::nccl {
namespace {

void RequireType(ncclDataType_t type) {
  Require(type >= 0 && type < ncclNumTypes, "the type is unknown");
}

void CheckSignature(const Signature& signature, int size) {
  if (signature.root < 0 || signature.root >= size) {
    Refuse(ncclInvalidArgument,
           "there is no " + NameOfRank(signature.root) + " among " + std::to_string(size));
  }
  RequireType(signature.type);
  Require(signature.elements < model::kImpossibleSize, "the count is more than any GPU holds");
}

// The program may destroy its operator as soon as the call returns.
void ResolveOperator(Communicator& communicator, int size, Operation& operation) {
  Signature& signature = operation.signature;
  if (signature.op == ncclAvg && !IsInteger(signature.type))
    operation.factor = Factor{Reciprocal(signature.type, size)};
  if (signature.op >= 0 && signature.op < ncclNumOps) return;
  communicator.WithHoldings([&](const Communicator::Holdings& holdings) {
    const auto found = holdings.operators.find(signature.op);
    Require(found != holdings.operators.end(), "the operator is not one of this communicator's");
    Require(found->second.type == signature.type, "the operator was made for another type");
    operation.factor = found->second.factor;
  });
  signature.op = ncclNumOps;
}

void CheckAndDefer(Call& call, const std::shared_ptr<Communicator>& communicator,
                   Operation operation, CUstream stream) {
  communicator->RequireReady();
  Require(!communicator->has_stopped, ncclInvalidUsage, "the communicator has been revoked");
  if (communicator->is_finalized)
    call.Misuse(ncclInvalidUsage, "was given a communicator that has been finalized");
  const std::shared_ptr<const Clique> clique = communicator->clique();
  const Signature& signature = operation.signature;
  CheckSignature(signature, clique->size());
  ResolveOperator(*communicator, clique->size(), operation);
  if (!signature.is_collective()) return Defer(communicator, operation, stream);

  if (signature.elements == 0) return;
  Require(signature.type < ncclFloat8e4m3 || !FactsOf(signature.kind).reduces ||
              communicator->architecture >= 9,
          "reducing 8-bit floats needs compute capability 9.0");
  Require(signature.type < ncclFloat8e4m3 || clique->size() > 1 || !operation.factor,
          "a lone rank cannot average or scale 8-bit floats");
  if (operation.OverlapsWrongly(clique->rank(), clique->size()))
    call.TellMisuse("was given buffers that overlap, and are not in place");
  if (clique->size() > 1 || operation.factor) return Defer(communicator, operation, stream);

  // A lone rank only copies, and does not wait for its group's end.
  if (operation.input == operation.output) return;
  const ContextScope scope(communicator->context);
  libraries::Check(libraries::Driver().MemcpyDtoDAsync(operation.output, operation.input,
                                                       signature.block_size(), stream));
}

void Submit(Call& call, const Signature& signature, const void* input, void* output,
            ncclComm_t comm, CUstream stream, const ncclCollConfig_t* config = nullptr) {
  const std::shared_ptr<Communicator> communicator = call.Find(comm);
  const std::optional<Refusal> error = Attempt([&] {
    CheckCollectiveConfig(call, config);
    CheckAndDefer(call, communicator,
                  {signature, model::AddressOf(input), model::AddressOf(output)}, stream);
  });
  if (!error) return;
  if (!communicator->is_blocking) communicator->SetError(*error);
  Refuse(error->code, error->reason);
}

}  // namespace

// Defines a collective and its twin that takes a configuration. `...` completes its signature.
#define CUSEAM_LIST(...) __VA_ARGS__ __VA_OPT__(, )
#define CUSEAM_COLLECTIVE(name, own_parameters, ...)                                           \
  void name(Call& call, const void* input, void* output, size_t elements, ncclDataType_t type, \
            CUSEAM_LIST own_parameters ncclComm_t comm, CUstream stream) {                     \
    Submit(call, {Kind::k##name, type, elements, __VA_ARGS__}, input, output, comm, stream);   \
  }                                                                                            \
  void name##Config(Call& call, const void* input, void* output, size_t elements,              \
                    ncclDataType_t type, CUSEAM_LIST own_parameters ncclComm_t comm,           \
                    CUstream stream, const ncclCollConfig_t* config) {                         \
    Submit(call, {Kind::k##name, type, elements, __VA_ARGS__}, input, output, comm, stream,    \
           config);                                                                            \
  }
CUSEAM_COLLECTIVE(AllReduce, (ncclRedOp_t op), op)
CUSEAM_COLLECTIVE(Reduce, (ncclRedOp_t op, int root), op, root)
CUSEAM_COLLECTIVE(ReduceScatter, (ncclRedOp_t op), op)
CUSEAM_COLLECTIVE(Broadcast, (int root), ncclSum, root)
CUSEAM_COLLECTIVE(AllGather, ())
CUSEAM_COLLECTIVE(AlltoAll, ())
CUSEAM_COLLECTIVE(Gather, (int root), ncclSum, root)
CUSEAM_COLLECTIVE(Scatter, (int root), ncclSum, root)
#undef CUSEAM_COLLECTIVE
#undef CUSEAM_LIST

void Bcast(Call& call, void* buffer, size_t elements, ncclDataType_t type, int root,
           ncclComm_t comm, CUstream stream) {
  Broadcast(call, buffer, buffer, elements, type, root, comm, stream);
}

void Send(Call& call, const void* input, size_t elements, ncclDataType_t type, int peer,
          ncclComm_t comm, CUstream stream) {
  Submit(call, {Kind::kSend, type, elements, ncclSum, peer}, input, nullptr, comm, stream);
}

void Recv(Call& call, void* output, size_t elements, ncclDataType_t type, int peer, ncclComm_t comm,
          CUstream stream) {
  Submit(call, {Kind::kRecv, type, elements, ncclSum, peer}, nullptr, output, comm, stream);
}

void RedOpCreatePreMulSum(Call& call, ncclRedOp_t* op, void* scalar, ncclDataType_t type,
                          ncclScalarResidence_t residence, ncclComm_t comm) {
  const std::shared_ptr<Communicator> communicator = call.FindReady(comm);
  const bool is_immediate = residence == ncclScalarHostImmediate;
  if (op == nullptr || (is_immediate && scalar == nullptr))
    call.Misuse(ncclInvalidArgument, "was given a null pointer");
  RequireType(type);
  Factor factor;
  if (is_immediate) {
    std::memcpy(factor.value.data(), scalar, SizeOf(type));
  } else {
    factor.address = model::AddressOf(scalar);
  }
  // No two of the process's are alike, so one that is stale or another communicator's is refused.
  static std::atomic<unsigned> made = 0;
  *op = static_cast<ncclRedOp_t>(INT_MAX - made++ % (INT_MAX / 2));
  communicator->WithHoldings(
      [&](Communicator::Holdings& holdings) { holdings.operators[*op] = {type, factor}; });
}

void RedOpDestroy(Call& call, ncclRedOp_t op, ncclComm_t comm) {
  call.Find(comm)->WithHoldings([&](Communicator::Holdings& holdings) {
    Require(holdings.operators.erase(op) > 0, "the operator was not made on this communicator");
  });
}

}  // namespace cuseam::nccl
