// Numbers, and expressions of them.
#ifndef CUSEAM_FAKE_DRIVER_PTX_SYNTAX_LITERALS_H_
#define CUSEAM_FAKE_DRIVER_PTX_SYNTAX_LITERALS_H_

#include <cstdint>

#include "cuseam/fake_driver/ptx/syntax/tokens.h"
#include "cuseam/fake_driver/ptx/syntax/types.h"

namespace cuseam::ptx {

struct Literal {
  Type type = Type::kS64;  // Or kU64, kF32 or kF64.
  Bits bits = 0;

  // Its value as an operand or an initial value of that type.
  Bits As(Type wanted) const;
};

Literal TakeExpression(Tokens& tokens);

// An expression that must be whole.
std::int64_t TakeInteger(Tokens& tokens);

// A single number, from 0 to `most`.
std::uint64_t TakeCount(Tokens& tokens, std::uint64_t most);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_SYNTAX_LITERALS_H_
