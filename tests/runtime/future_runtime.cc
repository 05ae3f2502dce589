// A libcudart of a release that is yet to come.

// NOLINTNEXTLINE(readability-identifier-naming): the name is NVIDIA's.
extern "C" int cudaRuntimeGetVersion(int* version) {
  *version = CUSEAM_VERSION;
  return 0;
}
