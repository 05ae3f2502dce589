#include "cuseam/tests/runtime/transcript.h"

int main(int argc, char** argv) {
  return cuseam::test::PlayScenes(
      argc, argv,
      "tests/runtime/recordings/runtime-" + std::to_string(CUDART_VERSION / 1000) + ".tsv");
}
