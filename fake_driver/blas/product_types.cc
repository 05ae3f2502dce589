#include "cuseam/fake_driver/blas/product_types.h"

namespace cuseam::blas {
namespace {

struct Mixture {
  Compute compute;
  DataType inputs, output, scalars;
};

constexpr Mixture kMixtures[] = {
    {Compute::k16F, DataType::k16F, DataType::k16F, DataType::k16F},
    {Compute::k32I, DataType::k8I, DataType::k32I, DataType::k32I},
    {Compute::k32F, DataType::k16F, DataType::k16F, DataType::k32F},
    {Compute::k32F, DataType::k16F, DataType::k32F, DataType::k32F},
    {Compute::k32F, DataType::k16Bf, DataType::k16Bf, DataType::k32F},
    {Compute::k32F, DataType::k16Bf, DataType::k32F, DataType::k32F},
    {Compute::k32F, DataType::k8I, DataType::k32F, DataType::k32F},
    {Compute::k32F, DataType::k32F, DataType::k32F, DataType::k32F},
    {Compute::k32F, DataType::kComplex32F, DataType::kComplex32F, DataType::kComplex32F},
    {Compute::k64F, DataType::k64F, DataType::k64F, DataType::k64F},
    {Compute::k64F, DataType::kComplex64F, DataType::kComplex64F, DataType::kComplex64F},
};

// The one that takes the same types. An unknown one is given back.
Compute PlainOf(Compute compute) {
  if (compute == Compute::k16FPedantic) return Compute::k16F;
  if (compute == Compute::k32IPedantic) return Compute::k32I;
  if (IsOneOf(compute, Compute::k64FPedantic, Compute::k64FEmulated)) return Compute::k64F;
  return IsOneOf(compute, Compute::k32FPedantic, Compute::k32FFast16F, Compute::k32FFast16Bf,
                 Compute::k32FFastTf32, Compute::k32FEmulated)
             ? Compute::k32F
             : compute;
}

}  // namespace

bool IsFast(Compute compute) {
  return IsOneOf(compute, Compute::k32FFast16F, Compute::k32FFast16Bf, Compute::k32FFastTf32);
}

bool IsKnown(Compute compute) {
  return IsOneOf(PlainOf(compute), Compute::k16F, Compute::k32I, Compute::k32F, Compute::k64F);
}

DataType CheckProductTypes(Compute compute, DataType inputs, DataType output) {
  for (const Mixture& it : kMixtures) {
    if (it.compute == PlainOf(compute) && it.inputs == inputs && it.output == output)
      return it.scalars;
  }
  Refuse(Status::kNotSupported,
         "the types of the matrices and the compute type do not go together");
}

InputRounding RoundingOf(Compute compute, DataType inputs, int architecture) {
  if (RealPartOf(inputs) != DataType::k32F) return InputRounding::kNone;
  if (!IsFast(compute)) return InputRounding::kNone;
  if (architecture >= 80) return InputRounding::kTf32;  // Whichever format was asked for.
  return compute == Compute::k32FFast16F ? InputRounding::k16F : InputRounding::kNone;
}

}  // namespace cuseam::blas
