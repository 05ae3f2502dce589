#ifndef CUSEAM_TESTS_MACHINES_SUPPORT_H_
#define CUSEAM_TESTS_MACHINES_SUPPORT_H_

#include <memory>
#include <string>

#include <gmock/gmock.h>

#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/fake_driver/profiles/machine_file.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Runs a line of shell, in which `cuseam` and `client` are commands.
inline Finished Shell(const std::string& line) {
  return Execute({"bash", "-c", "PATH=$PWD/tools:$PWD/tests/machines:$PATH; " + line});
}

inline FakeMachine MachineOf(const std::string& file) {
  return FakeMachine(ValueOrThrow(ParseMachineFile(file, "machine")));
}

// One process of the machine.
inline std::unique_ptr<FakeDriver> DriverOn(const FakeMachine& machine) {
  auto driver = std::make_unique<FakeDriver>(machine);
  Must(driver->Init(0));
  return driver;
}

inline std::string WithAttribute(const std::string& setting, const std::string& base = "H100") {
  return "gpus = '2xown'\n[gpu.own]\nbase = '" + base + "'\n[gpu.own.attributes]\n" + setting;
}

// Loads a module with one kernel, which does nothing.
inline CUresult LoadKernel(IDriver& cu, CUfunction* kernel, const std::string& target = "sm_70",
                           const std::string& variables = "") {
  const std::string text = ".version 8.8\n.target " + target + "\n.address_size 64\n" + variables +
                           ".visible .entry idle() { ret; }";
  CUmodule module = nullptr;
  const CUresult loaded = cu.ModuleLoadData(&module, text.c_str());
  return loaded != CUDA_SUCCESS ? loaded : cu.ModuleGetFunction(kernel, module, "idle");
}

// For a function that IDriver lacks.
template <class... Arguments>
CUresult CallByName(IDriver& cu, const char* name, Arguments... arguments) {
  return ValueOrThrow(cu.LookUp<CUresult(Arguments...)>(name, 12000))(arguments...);
}

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_MACHINES_SUPPORT_H_
