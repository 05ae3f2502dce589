// One call into cuBLAS or cuBLASLt, and how a function becomes an export.
#ifndef CUSEAM_FAKE_DRIVER_BLAS_CALL_H_
#define CUSEAM_FAKE_DRIVER_BLAS_CALL_H_

#include <string>
#include <type_traits>

#include "cuseam/fake_driver/base/function_ref.h"
#include "cuseam/fake_driver/blas/types.h"

namespace cuseam::blas {

// What the name of an export says.
struct Call {
  // Refuses a request that the model lacks, and says so.
  [[noreturn]] void NotModelled(const std::string& feature) const;

  // Refuses a call that would crash cuBLAS, and says so.
  [[noreturn]] void Misuse(Status status, const std::string& what) const;

  // For a pointer that cuBLAS follows with no check.
  void RequireNotNull(const void* pointer) const;

  const char* name;
  DataType type = DataType::kUnset;  // Of its matrices and vectors.
  bool has_64_bit_counts = false;
};

// Turns what `body` throws into a status. A failure of the driver is EXECUTION_FAILED.
Status Guard(const Call& call, model::FunctionRef<void()> body) noexcept;

template <const Call& kCall, auto kFunction>
struct Export;

template <const Call& kCall, class... Parameters, void (*kFunction)(const Call&, Parameters...)>
struct Export<kCall, kFunction> {
  template <class T>
  using Passed = std::conditional_t<std::is_same_v<T, Count> && !kCall.has_64_bit_counts, int, T>;

  static Status Enter(Passed<Parameters>... arguments) {
    return Guard(kCall, [&] { kFunction(kCall, arguments...); });
  }
};

using Function = void (*)();

}  // namespace cuseam::blas

// The symbol is an indirect function, so that it needs no second list of the parameters. The loader
// asks for its address before any sanitizer has started.
#define CUSEAM_BLAS_EXPORT(symbol, function, ...)                                              \
  constexpr Call k_##symbol{#symbol __VA_OPT__(, ) __VA_ARGS__};                               \
  extern "C" [[gnu::no_sanitize("address", "thread", "undefined")]] Function Find_##symbol() { \
    return reinterpret_cast<Function>(&Export<k_##symbol, function>::Enter);                   \
  }                                                                                            \
  extern "C" [[gnu::ifunc("Find_" #symbol)]] void symbol();

// A function and its twin with 64-bit counts.
#define CUSEAM_BLAS_ROUTINE(symbol, function, type)    \
  CUSEAM_BLAS_EXPORT(symbol, function, DataType::type) \
  CUSEAM_BLAS_EXPORT(symbol##_64, function, DataType::type, true)

#endif  // CUSEAM_FAKE_DRIVER_BLAS_CALL_H_
