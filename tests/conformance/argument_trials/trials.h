// Calls every modelled function of a library with valid arguments, then from a thread that has no
// context, and then with each argument made wrong in turn. The results are compared with those of
// NVIDIA's library on a GPU.

#ifndef CUSEAM_TESTS_CONFORMANCE_ARGUMENT_TRIALS_TRIALS_H_
#define CUSEAM_TESTS_CONFORMANCE_ARGUMENT_TRIALS_TRIALS_H_

#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace cuseam::test {

// The bytes of one argument. The largest that is passed by value is an IPC handle.
struct Argument {
  template <class T>
  Argument(const T& value) {                   // NOLINT(google-explicit-constructor)
    static_assert(sizeof(T) <= sizeof bytes);  // NOLINT(bugprone-sizeof-expression)
    std::memcpy(bytes.data(), static_cast<const void*>(&value),
                sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  }

  template <class T>
  T As() const {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes.data(),
                sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    return value;
  }

  bool operator==(const Argument&) const = default;

  std::array<std::byte, 64> bytes{};
};

struct Function {
  const char* symbol;
  const char* parameters;  // As its row spells them.
  std::vector<bool> are_enumerations;
  int (*call)(void* address, const Argument* arguments);
};

template <class Result, class... Parameters>
Function Describe(const char* symbol, const char* parameters, Result (* /*type*/)(Parameters...)) {
  return {symbol,
          parameters,
          {std::is_enum_v<Parameters>...},
          [](void* address, [[maybe_unused]] const Argument* arguments) {
            return [&]<std::size_t... kAt>(std::index_sequence<kAt...>) {
              return reinterpret_cast<int (*)(Parameters...)>(address)(
                  arguments[kAt].template As<Parameters>()...);
            }(std::index_sequence_for<Parameters...>());
          }};
}

struct Library {
  std::string name;  // With the driver's release, it names the recording.
  std::vector<Function> functions;

  // Of the runtime: what the program has registered. The kernel takes an address and an amount.
  const void* kernel = nullptr;
  const void* variable = nullptr;
};

// A program's main. With no argument, it prints where the results differ from the recording. Where
// NVIDIA's library crashed, any other must fail the call. `--record` prints a recording.
int RunTrials(int argc, char** argv, const Library& library);

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_CONFORMANCE_ARGUMENT_TRIALS_TRIALS_H_
