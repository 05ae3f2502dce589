// A program's MemorySanitizer takes the fake's own data for uninitialised, and its memcpy would
// carry that into device memory and callers' buffers. The linker sends the core's copies here.

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names, and MemorySanitizer's.
extern "C" {

[[gnu::weak]] void __msan_unpoison(const volatile void* bytes, std::size_t size);
void* __real_memmove(void* to, const void* from, std::size_t size);

void* __wrap_memmove(void* to, const void* from, std::size_t size) {
  if (__msan_unpoison == nullptr) return __real_memmove(to, from, size);
  __real_memmove(to, from, size);
  __msan_unpoison(to, size);
  return to;
}

[[gnu::alias("__wrap_memmove")]] void* __wrap_memcpy(void* to, const void* from, std::size_t size);
}
// NOLINTEND(bugprone-reserved-identifier)
