// Runs collectives on one rank of a world, and compares what they give with the reference.
#ifndef CUSEAM_SYMM_MEM_TESTS_COMPARISON_H_
#define CUSEAM_SYMM_MEM_TESTS_COMPARISON_H_

#include "cuseam/symm_mem/tests/reference.h"
#include "cuseam/symm_mem/tests/world.h"

namespace cuseam::test {

class Comparison {
 public:
  static constexpr std::size_t kHalf = 2 << 20;  // Inputs are below this, and outputs above.

  // Where a side is. Ordinary memory is staged through so little that it goes in pieces.
  struct Place {
    std::size_t offset;
    bool is_ordinary = false;

    bool operator==(const Place&) const = default;
  };

  explicit Comparison(const Rank& self);

  const SymmetricMemory& memory() const { return memory_; }

  // By every algorithm. These alone may be in place.
  void CheckReductions(const Format& format, ReduceOp op, std::size_t count, Place from,
                       Place to) const;

  void CheckScatter(const Format& format, ReduceOp op, std::size_t count, Place from,
                    Place to) const;
  void CheckCopies(std::size_t bytes, Place from, Place to) const;
  void CheckVaryingSizes(Place from, Place to) const;

 private:
  // Puts guard bytes around the output.
  void Expect(Place from, const Bytes& input, Place to, const Bytes& expected,
              const std::function<void(Region, Region)>& collective) const;

  CUdeviceptr AddressOf(Place place) const;
  Region RegionOf(Place place) const;

  const Rank& self_;
  SymmetricMemory memory_;
  SymmetricMemory staging_;
  OwnedDeviceMemory ordinary_;
};

}  // namespace cuseam::test

#endif  // CUSEAM_SYMM_MEM_TESTS_COMPARISON_H_
