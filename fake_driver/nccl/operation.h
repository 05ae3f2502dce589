// A collective, a send or a receive, as data.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_OPERATION_H_
#define CUSEAM_FAKE_DRIVER_NCCL_OPERATION_H_

#include <optional>
#include <string>

#include "cuseam/fake_driver/nccl/reduction.h"

namespace cuseam::nccl {

enum class Kind {
  kAllReduce,
  kReduce,
  kReduceScatter,
  kBroadcast,
  kAllGather,
  kAlltoAll,
  kGather,
  kScatter,
  kSend,
  kRecv,
};

struct KindFacts {
  enum Root { kNoRoot, kRootGives, kRootTakes };

  const char* name;
  bool reduces = false;
  bool splits_input = false;  // It has a block for each rank.
  bool joins_output = false;  // Likewise.
  Root root = kNoRoot;
};

const KindFacts& FactsOf(Kind kind);

// What the ranks of an operation must agree on.
struct Signature {
  Kind kind;
  ncclDataType_t type;
  std::size_t elements;      // In a block.
  ncclRedOp_t op = ncclSum;  // ncclNumOps stands for any pre-multiplied sum.
  int root = 0;              // Or the peer.

  bool operator==(const Signature&) const = default;
  bool is_collective() const { return kind < Kind::kSend; }
  std::size_t block_size() const { return elements * SizeOf(type); }

  // "ncclReduce of 8 ncclFloat32 with ncclSum to rank 0"
  std::string ToString() const;
};

// What a rank multiplies its input by.
struct Factor {
  Scalar value{};
  std::optional<CUdeviceptr> address;  // If it is to be read when the operation runs.
};

struct Operation {
  Signature signature;
  CUdeviceptr input = 0;
  CUdeviceptr output = 0;
  std::optional<Factor> factor;

  // Of the buffers of one rank. One that the rank does not use has none.
  std::size_t InputSize(int rank, int size) const;
  std::size_t OutputSize(int rank, int size) const;

  // Whether they overlap in some way other than the one that NCCL calls in place.
  bool OverlapsWrongly(int rank, int size) const;
};

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_OPERATION_H_
