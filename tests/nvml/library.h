// Calls NVML by name, with no header: a driver lacks newer symbols, and a toolkit newer types.

#ifndef CUSEAM_TESTS_NVML_LIBRARY_H_
#define CUSEAM_TESTS_NVML_LIBRARY_H_

#include <array>
#include <cstdint>
#include <type_traits>

namespace cuseam::test {

// Every argument of NVML's is an integer or a pointer, and so travels in a register.
using Registers = std::array<std::uintptr_t, 6>;

// Gives -1 if the library lacks the symbol.
int CallWith(const char* symbol, const Registers& arguments);

template <class T>
std::uintptr_t ToRegister(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::uintptr_t>(value);
  } else {
    return reinterpret_cast<std::uintptr_t>(value);
  }
}

template <class... Arguments>
int Call(const char* symbol, Arguments... arguments) {
  return CallWith(symbol, {ToRegister(arguments)...});
}

// Initialises NVML, and gives the first GPU.
void* OpenGpu();

// What a versioned structure begins with.
constexpr unsigned VersionOf(unsigned size, unsigned revision) { return size | revision << 24; }

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_NVML_LIBRARY_H_
