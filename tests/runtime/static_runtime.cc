// Has NVIDIA's runtime linked in, as nvcc does by default.

extern "C" int cudaFree(void* memory);

int main() { return cudaFree(nullptr) == 0 ? 0 : 1; }
