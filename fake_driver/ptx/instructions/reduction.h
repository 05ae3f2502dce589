// The operations that combine a value with what is in memory.
#ifndef CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_REDUCTION_H_
#define CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_REDUCTION_H_

#include <cstddef>

#include "cuseam/fake_driver/ptx/instructions/row.h"

namespace cuseam::ptx {

class Reduction {
 public:
  // Takes the operation from the spelling's words.
  Reduction(const Spelling& spelling, Type type);
  Reduction(int operation, Type type)
      : operation_(static_cast<Operation>(operation)), type_(type) {}

  static int OperationIn(const Spelling& spelling);

  Type type() const { return type_; }

  // In global memory, a GPU adds single precision with subnormals flushed.
  Bits operator()(Bits old, Bits value, bool flushes = false) const;

  // Gives what was there.
  Bits ApplyAtomically(std::byte* at, Bits value, bool flushes = false) const;

 private:
  enum Operation { kAnd, kOr, kXor, kAdd, kIncrement, kDecrement, kMin, kMax, kExchange };

  Bits OfElement(Bits old, Bits value, bool flushes) const;

  Operation operation_;
  Type type_;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_REDUCTION_H_
