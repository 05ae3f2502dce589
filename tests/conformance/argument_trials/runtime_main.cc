#include "cuseam/fake_driver/runtime/array_types.h"
#include "cuseam/fake_driver/runtime/types.h"
#include "cuseam/tests/conformance/argument_trials/trials.h"
#include "cuseam/tests/runtime/kernels.h"

int main(int argc, char** argv) {
  using namespace cuseam::runtime;
  using namespace cuseam::test;
  Library library{.name = "runtime-" + std::to_string(CUDART_VERSION / 1000),
                  .kernel = AddKernel(),
                  .variable = DeviceTable()};
#define CUSEAM_RUNTIME_MAJOR (CUDART_VERSION / 1000)
#define CUSEAM_RUNTIME_ROW(symbol, function, parameters, arguments) \
  library.functions.push_back(                                      \
      Describe(#symbol, #parameters, static_cast<int(*) parameters>(nullptr)));
#include "cuseam/fake_driver/runtime/entry_points.inc"
  return RunTrials(argc, argv, library);
}
