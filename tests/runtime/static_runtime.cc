// Has NVIDIA's runtime linked in, as nvcc does by default. As a library, it runs as it is loaded.

extern "C" int cudaFree(void* memory);

const int kResult = cudaFree(nullptr);

int main() { return kResult == 0 ? 0 : 1; }
