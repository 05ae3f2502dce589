// The little of a C library that the loader hook needs.

#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_FREESTANDING_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_FREESTANDING_H_

#include <linux/limits.h>
#include <sys/syscall.h>

#include <cstddef>
#include <initializer_list>

namespace cuseam::abi {

using Path = char[PATH_MAX];

// Gives minus the error number on failure.
template <class A = long, class B = long, class C = long, class D = long>
long SystemCall(long number, A a = 0, B b = 0, C c = 0, D d = 0, long e = 0, long f = 0) {
  // NOLINTBEGIN(google-readability-casting): some arguments are pointers, and some integers.
#if defined(__x86_64__)
  asm volatile("mov %4, %%r10; mov %5, %%r8; mov %6, %%r9; syscall"
               : "+a"(number)
               : "D"((long)a), "S"((long)b), "d"((long)c), "r"((long)d), "r"(e), "r"(f)
               : "rcx", "r8", "r9", "r10", "r11", "memory");
#elif defined(__aarch64__)
  asm volatile(
      "mov x8, %0; mov x0, %1; mov x1, %2; mov x2, %3; mov x3, %4; mov x4, %5; mov x5, %6;"
      "svc 0; mov %0, x0"
      : "+r"(number)
      : "r"((long)a), "r"((long)b), "r"((long)c), "r"((long)d), "r"(e), "r"(f)
      : "x0", "x1", "x2", "x3", "x4", "x5", "x8", "memory");
#else
#error "the loader hook needs system calls for this processor"
#endif
  // NOLINTEND(google-readability-casting)
  return number;
}

// The rest of `text`, or null if it does not start so.
inline const char* After(const char* text, const char* prefix) {
  for (; *prefix != '\0'; ++prefix, ++text) {
    if (*text != *prefix) return nullptr;
  }
  return text;
}

inline bool Equal(const char* text, const char* other) {
  const char* rest = After(text, other);
  return rest != nullptr && *rest == '\0';
}

// Of "NAME=value". Null if it has another name.
inline const char* ValueOf(const char* variable, const char* name) {
  const char* rest = After(variable, name);
  return rest != nullptr ? After(rest, "=") : nullptr;
}

inline bool IsCudaName(const char* name) {
  const char* rest = After(name, "cuda");
  if (rest == nullptr) rest = After(name, "cu");
  if (rest == nullptr) rest = After(name, "nvml");
  return rest != nullptr && *rest >= 'A' && *rest <= 'Z';
}

// Whether `list`, in which a comma follows each item, has this one.
inline bool IsListed(const char* list, const char* wanted) {
  for (const char* item = list; *item != '\0';) {
    if (const char* rest = After(item, wanted); rest != nullptr && *rest == ',') return true;
    while (*item != '\0' && *item != ',') ++item;
    if (*item == ',') ++item;
  }
  return false;
}

inline const char* FileName(const char* path) {
  const char* name = path;
  for (; *path != '\0'; ++path) {
    if (*path == '/') name = path + 1;
  }
  return name;
}

// What follows ".so" in a file's name, or null if it is another library's.
inline const char* VersionIn(const char* file_name, const char* stem) {
  const char* rest = After(file_name, stem);
  if (rest != nullptr && *rest == '-') {  // Wheels add a hash.
    while (*rest != '.' && *rest != '\0') ++rest;
  }
  return rest != nullptr ? After(rest, ".so") : nullptr;
}

// Cuts off what does not fit. Gives the length.
template <std::size_t kSize>
std::size_t Join(char (&path)[kSize], std::initializer_list<const char*> parts) {
  std::size_t length = 0;
  for (const char* part : parts) {
    while (*part != '\0' && length < kSize - 1) path[length++] = *part++;
  }
  path[length] = '\0';
  return length;
}

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_FREESTANDING_H_
