#include "cuseam/fake_driver/abi/loader_hook/stubs.h"

#include <dlfcn.h>

#include "cuseam/fake_driver/abi/loader_hook/loaded_object.h"

namespace cuseam::abi {

void* FromCLibrary(const link_map& object, const char* name) {
  const link_map* each = &object;
  while (each->l_prev != nullptr) each = each->l_prev;
  void* found = nullptr;
  for (; each != nullptr && found == nullptr; each = each->l_next)
    ForEachOfCLibrary(*each, name, [&](const ElfW(Sym) & symbol) {
      found = reinterpret_cast<void*>(each->l_addr + symbol.st_value);
    });
  return found;
}

void* LoadFunction(const link_map& object, const char* path, const char* name) {
  const auto open = reinterpret_cast<decltype(&dlmopen)>(FromCLibrary(object, "dlmopen"));
  const auto find = reinterpret_cast<decltype(&dlsym)>(FromCLibrary(object, "dlsym"));
  void* library = open != nullptr ? open(LM_ID_BASE, path, RTLD_NOW) : nullptr;
  void* function = library != nullptr ? find(library, name) : nullptr;
  if (function == nullptr) Die({"cuseam: cannot load ", name, " from ", path, "\n"});
  return function;
}

void Die(std::initializer_list<const char*> parts) {
  Path message;
  SystemCall(SYS_write, 2, message, Join(message, parts));
  SystemCall(SYS_exit_group, 127);
  __builtin_unreachable();
}

#ifdef __x86_64__
extern "C" [[gnu::used]] void* CuseamFillSlot(Slot* slot) {
  void* function = slot->find(*slot);
  __atomic_store_n(&slot->target, function, __ATOMIC_RELEASE);
  return function;
}

// No function of NVIDIA's takes more than two floating-point arguments.
asm(R"(
  .pushsection .text
  .globl CuseamBindAndJump
  .hidden CuseamBindAndJump
CuseamBindAndJump:
  .cfi_startproc
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
  push %\register
  .cfi_adjust_cfa_offset 8
  .endr
  sub $16, %rsp
  .cfi_adjust_cfa_offset 16
  movq %xmm0, (%rsp)
  movq %xmm1, 8(%rsp)
  mov %r11, %rdi
  call CuseamFillSlot
  mov %rax, %r11
  movq (%rsp), %xmm0
  movq 8(%rsp), %xmm1
  add $16, %rsp
  .cfi_adjust_cfa_offset -16
  .irp register, rax, r9, r8, rcx, rdx, rsi, rdi
  pop %\register
  .cfi_adjust_cfa_offset -8
  .endr
  jmp *%r11
  .cfi_endproc
  .popsection
)");
#endif

}  // namespace cuseam::abi
