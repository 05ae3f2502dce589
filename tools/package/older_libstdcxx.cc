// What objects from g++ 13 and later expect of libstdc++, and version 12 lacks. With these, the
// archive's static libraries link under g++ 12. `tests/downstream/run whole` names what is missing.

#include <cxxabi.h>

#include <exception>
#include <ios>
#include <string>

#if _GLIBCXX_RELEASE >= 13
template void std::string::_M_replace_cold(char*, size_type, const char*, size_type, size_type);

// Including <iostream> refers to this, in place of making the object that sets the streams up.
[[gnu::weak]] void InitializeStreams() __asm__("_ZSt21ios_base_library_initv");
void InitializeStreams() {}
[[maybe_unused]] static const std::ios_base::Init kStreams;
#endif

#if _GLIBCXX_RELEASE >= 14
// Called when an exception leaves a noexcept function. Catching it first lets the terminate handler
// print it. Weak, because every static libstdc++ has it, and only the shared ones before 14 hide
// it.
[[gnu::weak]] void CallTerminate(void* exception) noexcept __asm__("__cxa_call_terminate");
void CallTerminate(void* exception) noexcept {
  if (exception != nullptr) abi::__cxa_begin_catch(exception);
  std::terminate();
}
#endif
