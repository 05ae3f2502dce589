// A FakeDriver with one kernel, for what must not or cannot be tried on a GPU.
#ifndef CUSEAM_TESTS_PTX_ONE_KERNEL_H_
#define CUSEAM_TESTS_PTX_ONE_KERNEL_H_

#include <string>

#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {

class OneKernel : public Session {
 public:
  explicit OneKernel(const FakeMachine& machine = FakeMachine())
      : Session(std::make_unique<FakeDriver>(machine)) {}

  // The body starts on line 10. It has the address in `p`, its thread in `t` and its block in `b`.
  static std::string Text(const std::string& body, const std::string& declarations = "") {
    return ".version 8.2\n.target sm_90\n.address_size 64\n" + declarations + R"(
      .entry work(.param .u64 address) {
      .reg .b64 p, x, y; .reg .b32 t, b, u, v, w; .reg .pred q;
      ld.param.u64 p, [address];
      mov.u32 t, %tid.x;
      mov.u32 b, %ctaid.x;
      )" + body +
           "\n}";
  }

  CUfunction Load(const std::string& text) {
    CUmodule module = nullptr;
    CUfunction kernel = nullptr;
    Must(cu.ModuleLoadData(&module, text.c_str()));
    Must(cu.ModuleGetFunction(&kernel, module, "work"));
    return kernel;
  }

  CUresult Launch(const std::string& text, CUdeviceptr address, unsigned blocks = 1,
                  unsigned threads = 1, CUstream stream = nullptr) {
    void* arguments[] = {&address};
    return cu.LaunchKernel(Load(text), blocks, 1, 1, threads, 1, 1, 0, stream, arguments, nullptr);
  }

  CUresult Run(const std::string& body, CUdeviceptr address, unsigned blocks = 1,
               unsigned threads = 1) {
    Must(Launch(Text(body), address, blocks, threads));
    return cu.CtxSynchronize();
  }

  CUdeviceptr Zeros(std::size_t words) {
    const CUdeviceptr address = Allocate(4 * words);
    Must(cu.MemsetD32(address, 0, words));
    Must(cu.CtxSynchronize());
    return address;
  }

  Report Inspect() { return static_cast<FakeDriver&>(cu).machine().Inspect(); }
};

// Waits until the word at `p` is not 0.
inline constexpr char kSpin[] = "spin: ld.volatile.u32 u, [p]; setp.eq.u32 q, u, 0; @q bra spin;\n";

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_PTX_ONE_KERNEL_H_
