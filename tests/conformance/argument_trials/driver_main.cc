#include "cuseam/fake_driver/model/dispatcher.h"
#include "cuseam/tests/conformance/argument_trials/trials.h"

namespace cuseam::test {
namespace {

int Main(int argc, char** argv) {
  Library library{"driver"};
#define CUSEAM_TRY(symbol, parameters) \
  library.functions.push_back(         \
      Describe(symbol, #parameters, static_cast<int(*) parameters>(nullptr)));
#define CUSEAM_ROW(method, name, version, symbol, parameters, arguments) \
  CUSEAM_TRY(#symbol, parameters)
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, parameters, ...) \
  CUSEAM_TRY(#symbol, parameters)
#include "cuseam/fake_driver/model/all_entry_points.inc"
  return RunTrials(argc, argv, library);
}

}  // namespace
}  // namespace cuseam::test

int main(int argc, char** argv) { return cuseam::test::Main(argc, argv); }
