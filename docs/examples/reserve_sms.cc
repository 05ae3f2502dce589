// Reserves SMs for a latency-critical stream, as an inference server might. It works on its
// author's machine and has two faults that only older drivers show:
//
//   cuseam matrix -- reserve_sms

#include <cstdio>
#include <cstdlib>

#include <cuda.h>

namespace {

void Check(CUresult result, const char* what) {
  if (result == CUDA_SUCCESS) return;
  std::fprintf(stderr, "%s failed with error %d\n", what, result);
  std::exit(1);
}

// Fault 1: drivers before 12.0 have no cuGetProcAddress_v2, which is the name this links to.
// Fault 2: for a function that a driver lacks, the lookup succeeds and gives a null pointer.
template <class... Arguments>
void Call(const char* name, Arguments... arguments) {
  int version = 0;
  void* function = nullptr;
  Check(cuDriverGetVersion(&version), "cuDriverGetVersion");
  Check(cuGetProcAddress(name, &function, version, CU_GET_PROC_ADDRESS_DEFAULT, nullptr), name);
  Check(reinterpret_cast<CUresult (*)(Arguments...)>(function)(arguments...), name);
}

}  // namespace

int main() {
  CUdevice device = 0;
  Check(cuInit(0), "cuInit");
  Check(cuDeviceGet(&device, 0), "cuDeviceGet");

  CUdevResource all{};
  CUdevResource reserved{};
  CUdevResource rest{};
  unsigned groups = 1;
  Call("cuDeviceGetDevResource", device, &all, CU_DEV_RESOURCE_TYPE_SM);
  Call("cuDevSmResourceSplitByCount", &reserved, &groups, &all, &rest, 0U, 16U);

  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  CUstream stream = nullptr;
  Call("cuDevResourceGenerateDesc", &description, &reserved, 1U);
  Call("cuGreenCtxCreate", &green, description, device, CU_GREEN_CTX_DEFAULT_STREAM);
  Call("cuGreenCtxStreamCreate", &stream, green, CU_STREAM_NON_BLOCKING, 0);

  std::printf("reserved %u SMs, leaving %u\n", reserved.sm.smCount, rest.sm.smCount);
  Check(cuStreamDestroy(stream), "cuStreamDestroy");
  Call("cuGreenCtxDestroy", green);
}
