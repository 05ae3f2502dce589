// Nothing can be loaded while the loader maps an object. So what the hook points elsewhere goes to
// a stub, which finds its function when it is first called. Stubs are for x86-64 alone.
#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_STUBS_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_STUBS_H_

#include <link.h>

#include <cstdint>
#include <initializer_list>

extern "C" [[gnu::visibility("hidden")]] void CuseamBindAndJump();

namespace cuseam::abi {

struct Slot {
  void* target = reinterpret_cast<void*>(CuseamBindAndJump);  // First: a stub jumps through it.
  void* (*find)(const Slot& slot);                            // It never gives null.
  const void* owner;
  const char* name;
};

struct [[gnu::packed]] Stub {
  std::uint16_t load_r11 = 0xbb49;
  const Slot* slot;
  unsigned char jump_through_r11[3] = {0x41, 0xff, 0x23};
};

// Of the C library that is beside `object`, and not of the hook's namespace.
void* FromCLibrary(const link_map& object, const char* name);

// Loads a library beside `object`, and gives one of its symbols or ends the process.
void* LoadFunction(const link_map& object, const char* path, const char* name);

// Prints the parts, and exits as the loader does.
[[noreturn]] void Die(std::initializer_list<const char*> parts);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_STUBS_H_
