__device__ int factor = 1;

__device__ int Scaled(int x) { return factor * x; }
