#ifndef CUSEAM_FAKE_DRIVER_PTX_SYNTAX_DECLARATIONS_H_
#define CUSEAM_FAKE_DRIVER_PTX_SYNTAX_DECLARATIONS_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cuseam/fake_driver/ptx/globals.h"
#include "cuseam/fake_driver/ptx/syntax/tokens.h"
#include "cuseam/fake_driver/ptx/syntax/types.h"

namespace cuseam::ptx {

enum class Linkage { kPrivate, kVisible, kWeak, kExternal };

// Of any state space, at any scope.
struct Variable {
  std::string_view name;
  Space space = Space::kGlobal;
  Linkage linkage = Linkage::kPrivate;
  Type type = Type::kNone;
  unsigned vector = 1;
  std::size_t alignment = 1;
  std::size_t size = 0;              // 0 for an array with no bound.
  std::vector<std::size_t> extents;  // Of an array.
  bool is_managed = false;

  // Among a kernel's parameters, or in its function's stack frame.
  std::size_t offset = 0;
  bool is_kernel_parameter = false;

  std::string initial;
  std::vector<AddressInData> addresses;
};

constexpr std::size_t AlignUp(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

// Takes what follows the state space, such as ".align 8 .v2 .f32".
Variable TakeVariableType(Tokens& tokens, Space space);

// Takes a name and its bounds.
Variable TakeVariableName(Tokens& tokens, Variable of_type);

// Takes what follows "=". It gives an array with no bound its size.
void TakeInitializer(Tokens& tokens, Variable& variable);

// Takes a list in parentheses.
std::vector<Variable> TakeParameters(Tokens& tokens);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_SYNTAX_DECLARATIONS_H_
