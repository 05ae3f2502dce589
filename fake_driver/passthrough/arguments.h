// Reads the arguments of a call whose signature is known only to its table.
#ifndef CUSEAM_FAKE_DRIVER_PASSTHROUGH_ARGUMENTS_H_
#define CUSEAM_FAKE_DRIVER_PASSTHROUGH_ARGUMENTS_H_

#include <cstring>
#include <string_view>

#include "cuseam/driver/callees.h"
#include "cuseam/driver/invocation.h"

namespace cuseam::passthrough {

using internal::AnyCall;
using internal::Callee;

// Zero if the call has no argument of that name and size. Handles and addresses convert freely.
template <class T>
T ValueOf(const internal::Argument* argument) {
  T value{};
  // NOLINTBEGIN(bugprone-sizeof-expression): T may well be a pointer.
  if (argument != nullptr && argument->type->size == sizeof value)
    std::memcpy(static_cast<void*>(&value), argument->value, sizeof value);
  // NOLINTEND(bugprone-sizeof-expression)
  return value;
}

template <class T>
T ValueOf(const AnyCall& call, std::string_view name) {
  return ValueOf<T>(call.ArgumentNamed(name));
}

}  // namespace cuseam::passthrough

#endif  // CUSEAM_FAKE_DRIVER_PASSTHROUGH_ARGUMENTS_H_
