// Internal: what the ranks of a collective must agree on, as the word that their kernels compare.
#ifndef CUSEAM_SYMM_MEM_SIGNATURE_H_
#define CUSEAM_SYMM_MEM_SIGNATURE_H_

#include <cstdint>

#include "cuseam/symm_mem/collectives.h"

namespace cuseam::symm {

enum class Collective : std::uint8_t {
  kAllReduce = 1,
  kReduce,
  kReduceScatter,
  kAllGather,
  kBroadcast,
  kAllToAll,
  kAllToAllVarying,
};

struct Signature {
  static Signature Decode(std::uint64_t word);

  // The count has the low 40 bits, so that a kernel can add a size to a count of 0.
  std::uint64_t Encode() const;

  Collective collective;
  std::uint64_t count = 0;
  DataType type{};
  ReduceOp op{};
  int root = 0;
  Algorithm algorithm = Algorithm::kAutomatic;
  bool has_ordinary_input = false;
  bool has_ordinary_output = false;
};

// From what a kernel of `rank` found.
Error Disagreement(int rank, std::uint64_t ours, int peer, std::uint64_t theirs);

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_SIGNATURE_H_
