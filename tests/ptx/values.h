// Seeded operands.
#ifndef CUSEAM_TESTS_PTX_VALUES_H_
#define CUSEAM_TESTS_PTX_VALUES_H_

#include <vector>

#include "cuseam/fake_driver/ptx/syntax/types.h"

namespace cuseam::test {

inline constexpr unsigned kOperandCount = 1024;

// The values of an instruction's source at that place. The first two places start with every pair
// of edge values, and the rest are random.
const std::vector<ptx::Bits>& OperandValues(ptx::Type type, unsigned place);

// Bytes full of elements of that type. Floating-point ones are small and whole, so that sums of
// their products are exact in any order.
std::vector<std::byte> ExactElements(ptx::Type type, std::size_t size, unsigned seed);

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_PTX_VALUES_H_
