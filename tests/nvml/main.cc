#include "cuseam/tests/support/transcript.h"

int main(int argc, char** argv) {
  return cuseam::test::PlayScenes(argc, argv, "tests/nvml/recordings/nvml.tsv");
}
