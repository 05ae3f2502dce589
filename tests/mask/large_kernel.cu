struct Bytes {
  char all[8192];
};

extern "C" __global__ void large(Bytes) {}

void LaunchWithLargeParameters() { large<<<1, 1>>>({}); }
