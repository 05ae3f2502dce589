// Internal: one call of a collective. It checks the regions, and queues the kernels.
#ifndef CUSEAM_SYMM_MEM_COLLECTIVE_CALL_H_
#define CUSEAM_SYMM_MEM_COLLECTIVE_CALL_H_

#include <cstdint>
#include <functional>

#include "cuseam/symm_mem/group_state.h"
#include "cuseam/symm_mem/signature.h"

namespace cuseam::symm {

inline constexpr int kAllRanks = -1;

Region Past(Region region, std::size_t bytes);

// Of an ordinary region, whatever the rank, its own address.
CUdeviceptr AddressOn(int rank, Region region);
CUdeviceptr MulticastOf(Region region);

// An ordinary region must be given with this rank.
Transfer Between(Region input, int from, Region output, int to, std::size_t count);

// One side of a collective: `parts` runs of elements.
struct Side {
  Region region;
  std::size_t parts = 1;
};

class CollectiveCall {
 public:
  // A stretch of each part of the input, where every rank can read it.
  struct Piece {
    Region input;
    std::size_t stride;  // From one part to the next.
    std::size_t done;    // Bytes of each part that came before it.
    std::size_t size;
  };

  // The signature's count is of elements of `element_size`. Where one side has a part for each
  // rank, in place means that the other is this rank's part.
  static Result<CollectiveCall> Check(Signature signature, Side input, Side output,
                                      std::size_t element_size, CUstream stream);

  // That `size` bytes at `offset` are in the region.
  static Result<> CheckRange(Region region, std::size_t offset, std::size_t size);

  int rank() const { return group_.agreement().rank(); }
  int ranks() const { return group_.agreement().size(); }
  const GroupState& group() const { return group_; }
  std::size_t bytes() const { return bytes_; }  // Of one part.

  // `usual` is for where the switch cannot be used. `through_switch` are the memories that it
  // needs.
  Result<Algorithm> Choose(Algorithm asked, Algorithm usual,
                           std::initializer_list<Region> through_switch);

  // Calls `run` for each piece of at most `most_bytes`. An ordinary input is staged first, unless
  // no peer will read this rank's.
  Result<> InPieces(const std::function<Result<>(const Piece&)>& run,
                    std::size_t most_bytes = SIZE_MAX, bool is_read = true) const;

  // `most_bytes` is the largest share of any rank.
  Result<> Run(Transfer transfer, std::size_t most_bytes) const;
  Result<> Run(Exchange exchange, std::size_t most_bytes) const;
  Result<> Copy(CUdeviceptr to, CUdeviceptr from, std::size_t size) const {
    return group_.EnqueueCopy(to, from, size, stream_);
  }

 private:
  CollectiveCall(const Signature& signature, Side input, std::size_t bytes, CUstream stream);

  Result<> CheckSwitch(std::initializer_list<Region> through_switch) const;

  const GroupState& group_;
  Signature signature_;
  Side input_;
  std::size_t bytes_;
  CUstream stream_;
};

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_COLLECTIVE_CALL_H_
