// Which operands an instruction takes, as ptxas has it.
#ifndef CUSEAM_FAKE_DRIVER_PTX_DECODING_OPERAND_RULES_H_
#define CUSEAM_FAKE_DRIVER_PTX_DECODING_OPERAND_RULES_H_

#include <span>
#include <vector>

#include "cuseam/fake_driver/ptx/decoding/forms.h"

namespace cuseam::ptx {

// Gives each slot its argument, or null. False if they do not fit.
bool AssignArguments(const Statement& statement, std::span<const Slot> slots,
                     std::vector<const Argument*>& arguments);

struct CallParts {
  std::span<const Term> results;
  const Term* target = nullptr;  // Null if the call is malformed.
  std::span<const Term> arguments;
};
CallParts PartsOfCall(const Statement& statement);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_DECODING_OPERAND_RULES_H_
