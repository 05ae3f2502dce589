// A library for the audit's tests, with one of each thing that it looks for. It is never loaded.

// NOLINTBEGIN: these are NVIDIA's names, declared by hand as a careless client would.
extern "C" {
int cuMemAlloc();
int cuStreamWriteValue32();
int cuMulticastCreate();
int cudaGetDriverEntryPoint();
int cudaLibraryLoadData();
int nvmlDeviceGetGpuFabricInfoV();
[[gnu::weak]] int cuDevSmResourceSplit();

int UseAll() {
  return cuMemAlloc() + cuStreamWriteValue32() + cuMulticastCreate() + cudaGetDriverEntryPoint() +
         cudaLibraryLoadData() + nvmlDeviceGetGpuFabricInfoV() + cuDevSmResourceSplit();
}
}
// NOLINTEND
