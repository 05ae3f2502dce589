#include "cuseam/fake_driver/runtime/array_types.h"
#include "cuseam/fake_driver/runtime/types.h"
#include "cuseam/tests/conformance/argument_trials/trials.h"
#include "cuseam/tests/runtime/kernels.h"

namespace cuseam::test {
namespace {

int Main(int argc, char** argv) {
  using namespace runtime;  // NOLINT(google-build-using-namespace): its table names its types so.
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

}  // namespace
}  // namespace cuseam::test

int main(int argc, char** argv) { return cuseam::test::Main(argc, argv); }
