// Makes room for the thread-local variables of a program's libraries.
//
// With an LD_AUDIT module, glibc sizes static thread-local storage before it has seen them, and a
// library that needs much of it, as ThreadSanitizer's and jemalloc do, fails to load. The room
// comes out of every thread's stack, so it cannot be large for everyone. A program that needs more
// is started again with more, before any of its code has run.

#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_TLS_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_TLS_H_

#include <link.h>

#include <cstddef>

namespace cuseam::abi {

void BeginLoading(char** arguments, char** environment);

// What getauxval gives. Loading must have begun.
std::size_t AuxiliaryValue(std::size_t type);

// Does not return if the program has to start again.
void MakeRoomFor(const link_map& library);

// What is loaded from now on is no worse off than without an LD_AUDIT module.
void EndLoading();

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_TLS_H_
