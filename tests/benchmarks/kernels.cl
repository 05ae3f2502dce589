// The first two of kernels.cu.

kernel void saxpy(int count, float a, global const float* x, global float* y) {
  const int i = get_global_id(0);
  if (i < count) y[i] = a * x[i] + y[i];
}

kernel void tiled(int n, global const float* a, global const float* b, global float* c) {
  local float of_a[16][16];
  local float of_b[16][16];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int row = get_global_id(1);
  const int column = get_global_id(0);
  float sum = 0;
  for (int first = 0; first < n; first += 16) {
    of_a[y][x] = a[row * n + first + x];
    of_b[y][x] = b[(first + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k) sum += of_a[y][k] * of_b[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}
