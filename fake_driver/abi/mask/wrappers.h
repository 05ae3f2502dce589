// A wrapper has the signature of one of NVIDIA's exports, and takes its call to the dispatcher.
#ifndef CUSEAM_FAKE_DRIVER_ABI_MASK_WRAPPERS_H_
#define CUSEAM_FAKE_DRIVER_ABI_MASK_WRAPPERS_H_

#include <string_view>
#include <unordered_map>
#include <vector>

#include "cuseam/fake_driver/base/uninstrumented.h"
#include "cuseam/fake_driver/passthrough/dispatcher.h"

namespace cuseam::abi {

inline passthrough::Dispatcher& TheDispatcher() {
  [[gnu::visibility("hidden")]] extern passthrough::Dispatcher* the_dispatcher;
  return *the_dispatcher;
}

// Addresses, by export.
using Symbols = std::unordered_map<std::string_view, void*>;

// Each takes the real library's exports, and gives those that the program is to see. An export
// with no row in the tables stays the real one. Each is called once, and calls no dl function.
Symbols MaskDriver(const Symbols& real);
Symbols MaskNvml(const Symbols& real);
Symbols MaskRuntime12(const Symbols& real);
Symbols MaskRuntime13(const Symbols& real);

// What the release's lookups give, in the order of internal::Exports(). It loads libcuda, and is
// null if that cannot be masked.
void* const* MaskedDriverAddresses();

// That of MaskDriver's result.
void* const* AddressesOfDriverWrappers();

struct Wrapper {
  passthrough::RealFunction* function;
  void* address;
};

// Puts the wrapper in the place of its export, if there is one. Its function must be complete.
inline void Substitute(Symbols& symbols, const Wrapper& wrapper) {
  const auto found = symbols.find(wrapper.function->symbol);
  if (found == symbols.end()) return;
  wrapper.function->address = std::exchange(found->second, wrapper.address);
  wrapper.function->shortcut = ShortcutOf(*wrapper.function);
}

// Compiled once for each signature. Every library's results travel as a CUresult.
template <class Result, class... Arguments>
[[gnu::noinline]] Result Forward(const passthrough::RealFunction& function,
                                 Arguments... arguments) {
  const auto proceed = [&](CUresult& result) {
    result = static_cast<CUresult>(
        reinterpret_cast<Result (*)(Arguments...)>(function.address)(arguments...));
  };
  if (TheDispatcher().CountIfThatIsAll(function)) {
    CUresult result = CUDA_SUCCESS;
    proceed(result);
    if (result != CUDA_SUCCESS && function.runtime != nullptr)
      function.runtime->NoteResult(result, false);
    return static_cast<Result>(result);
  }
  return static_cast<Result>(CUSEAM_UNINSTRUMENTED(
      TheDispatcher().Call(function, internal::PackArguments(arguments...), proceed)));
}

}  // namespace cuseam::abi

#define CUSEAM_AFTER_FUNCTION(...) (real_function __VA_OPT__(, ) __VA_ARGS__)

// Gives a Wrapper of its own wherever it is written.
#define CUSEAM_WRAPPER(Result, callee, symbol, parameters, arguments)                      \
  [] {                                                                                     \
    static constinit passthrough::RealFunction real_function{callee, symbol, #parameters}; \
    return Wrapper{&real_function, reinterpret_cast<void*>(+[] parameters {                \
                     return Forward<Result> CUSEAM_AFTER_FUNCTION arguments;               \
                   })};                                                                    \
  }()

#endif  // CUSEAM_FAKE_DRIVER_ABI_MASK_WRAPPERS_H_
