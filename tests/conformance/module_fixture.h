// What the tests of modules, libraries and launches have in common.

#ifndef CUSEAM_TESTS_CONFORMANCE_MODULE_FIXTURE_H_
#define CUSEAM_TESTS_CONFORMANCE_MODULE_FIXTURE_H_

#include <string>

#include <gmock/gmock.h>

#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {

inline std::string Ptx(const std::string& version, const std::string& target,
                       const std::string& body = ".entry nothing() { ret; }") {
  return ".version " + version + "\n.target " + target + "\n.address_size 64\n" + body + "\n";
}

class Module : public Conformance {
 protected:
  void SetUp() override {
    if (cu.Version() < 12000) GTEST_SKIP() << "the kernels need driver 12.0";
    if (Attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) != 9)
      GTEST_SKIP() << "not a Hopper";
    ASSERT_OK(cu.ModuleLoad(&module, "tests/kernels/kernels.ptx"));
  }

  static std::string Image(const std::string& name) { return ReadFile("tests/kernels/" + name); }
  CUresult Load(const std::string& image) { return cu.ModuleLoadData(&module, image.c_str()); }

  CUfunction Function(const char* name) {
    CUfunction function = nullptr;
    Must(cu.ModuleGetFunction(&function, module, name));
    return function;
  }

  int AttributeOf(const char* name, CUfunction_attribute attribute) {
    Must(cu.FuncGetAttribute(&number, attribute, Function(name)));
    return number;
  }

  CUresult Launch(CUfunction function, unsigned grid, unsigned block, unsigned shared = 0) {
    return cu.LaunchKernel(function, grid, 1, 1, block, 1, 1, shared, nullptr, nullptr, nullptr);
  }

  // What `add` makes of 40.
  std::uint32_t AddTwo(CUfunction add) {
    CUdeviceptr words = Allocate(4);
    std::uint8_t amount = 2;
    unsigned one = 1;
    void* arguments[] = {&words, &amount, &one};
    Write(words, 40);
    Must(cu.LaunchKernel(add, 2, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr));
    return Read(words);
  }

  CUmodule module = nullptr;
  CUdeviceptr address = 0;
  std::size_t size = 0;
  int number = 0;
};

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_CONFORMANCE_MODULE_FIXTURE_H_
