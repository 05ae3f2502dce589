__global__ void idle() {}

void LaunchFromPtx() { idle<<<1, 1>>>(); }
