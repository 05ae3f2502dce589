// Libraries, attributes, shared pools and the choice of a device.

#include "cuseam/tests/runtime/kernels.h"
#include "cuseam/tests/runtime/transcript.h"

namespace cuseam::test {
namespace {

SCENE(Libraries) {
  static constexpr char kText[] = R"(
    .version 7.0
    .target sm_80
    .address_size 64
    .global .u32 total = 5;
    .global .attribute(.managed) .u32 shared_total = 6;
    .visible .entry count() { red.global.add.u32 [total], 1; ret; })";
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  void* address = nullptr;
  size_t size = 0;
  unsigned count = 0;
  const char* name = nullptr;
  CALL(
      cudaLibraryLoadFromFile(&library, "/no/such/file", nullptr, nullptr, 0, nullptr, nullptr, 0));
  CALL(cudaLibraryLoadData(&library, nullptr, nullptr, nullptr, 0, nullptr, nullptr, 0));
  CALL(cudaLibraryLoadData(&library, kText, nullptr, nullptr, 0, nullptr, nullptr, 0));
  SEE(IsPrimaryActive());
  CALL(cudaLibraryGetKernel(&kernel, library, "missing"));
  CALL(cudaLibraryGetKernel(&kernel, library, "count"));
  CALL(cudaLibraryGetKernelCount(&count, library));
  CALL(cudaLibraryEnumerateKernels(&kernel, count, library));
  CALL(cudaKernelSetAttributeForDevice(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       64 << 10, 0));
  CALL(cudaKernelSetAttributeForDevice(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20,
                                       0));
  CALL(cudaKernelSetAttributeForDevice(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 0, 9));
  SEE(IsPrimaryActive());
  CALL(cudaLibraryGetGlobal(&address, &size, library, "missing"));
  CALL(cudaLibraryGetGlobal(&address, &size, library, "total"));
  CALL(cudaLaunchKernel(kernel, 1, 1, nullptr, 64 << 10, nullptr));
  SEE(ReadWord(address));
  CALL(cudaLibraryGetManaged(&address, &size, library, "shared_total"));
  SEE(ReadWord(address));
  CALL(cudaLibraryGetUnifiedFunction(&address, library, "count"));
  CALL(cudaFuncGetName(&name, kernel));
  Note("name", name != nullptr ? name : "");
  CALL(cudaLibraryUnload(library));
  CALL(cudaLibraryUnload(nullptr));
  CALL(cudaFuncGetName(&name, AddKernel()));
  Note("name", name != nullptr ? name : "");
  CALL(cudaFuncGetName(&name, nullptr));
  CALL(cudaFuncGetName(nullptr, AddKernel()));
  size_t offset = 0;
  CALL(cudaFuncGetParamInfo(AddKernel(), 1, &offset, &size));
  SEE(offset + size);
  CALL(cudaFuncGetParamInfo(AddKernel(), 2, &offset, &size));
  CALL(cudaFuncGetParamInfo(nullptr, 0, &offset, &size));
}

SCENE(AttributesAndOccupancy) {
  cudaStream_t stream = NewStream();
  cudaStreamAttrValue value{.syncPolicy = cudaSyncPolicyYield};
  CALL(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
  CALL(cudaStreamSetAttribute(stream, cudaLaunchAttributeCooperative, &value));
  CALL(cudaStreamCopyAttributes(nullptr, stream));
  CALL(cudaStreamGetAttribute(nullptr, cudaStreamAttributeSynchronizationPolicy, &(value = {})));
  SEE(value.syncPolicy);
  CALL(cudaStreamGetAttribute(stream, cudaLaunchAttributeCooperative, &value));
  CALL(cudaCtxResetPersistingL2Cache());
  CALL(cudaDeviceFlushGPUDirectRDMAWrites(cudaFlushGPUDirectRDMAWritesTargetCurrentDevice,
                                          cudaFlushGPUDirectRDMAWritesToOwner));

  cudaLaunchAttribute cluster = {.id = cudaLaunchAttributeClusterDimension,
                                 .val = {.clusterDim = {2, 1, 1}}};
  const cudaLaunchConfig_t config = {16, 1024, 0, stream, &cluster, 1};
  int number = 0;
  CALL(cudaOccupancyMaxActiveClusters(&number, AddKernel(), &config));
  SEE(number);
  CALL(cudaOccupancyMaxPotentialClusterSize(&number, AddKernel(), &config));
  SEE(number);
  CALL(cudaOccupancyMaxPotentialClusterSize(&number, nullptr, &config));

  void* managed = nullptr;
  Must(cudaMallocManaged(&managed, 4096));
  CALL(cudaMemRangeGetAttribute(&number, 4, cudaMemRangeAttributePreferredLocation, managed, 4096));
  SEE(number);
  CALL(cudaMemRangeGetAttribute(&number, 4, cudaMemRangeAttributeReadMostly, DeviceWords(1), 4));
  void* output = &number;
  size_t size = sizeof number;
  cudaMemRangeAttribute attribute = cudaMemRangeAttributeReadMostly;
  CALL(cudaMemRangeGetAttributes(&output, &size, &attribute, 1, managed, 4096));

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  cudaSharedMemConfig banks{};
  CALL(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
  CALL(cudaDeviceGetSharedMemConfig(&banks));
  SEE(banks);
  CALL(cudaFuncSetSharedMemConfig(AddKernel(), cudaSharedMemBankSizeFourByte));
  cudaAsyncCallbackHandle_t handle = nullptr;
  CALL(cudaDeviceRegisterAsyncNotification(
      0, [](cudaAsyncNotificationInfo_t*, void*, cudaAsyncCallbackHandle_t) {}, nullptr, &handle));
  CALL(cudaDeviceUnregisterAsyncNotification(0, handle));
}

SCENE(SharedPools) {
  constexpr auto kType = cudaMemHandleTypePosixFileDescriptor;
  const cudaMemPoolProps properties = {
      cudaMemAllocationTypePinned, kType, {cudaMemLocationTypeDevice, 0}};
  cudaMemPool_t pool = nullptr;
  cudaMemPool_t imported = nullptr;
  cudaMemPoolPtrExportData data{};
  void* address = nullptr;
  int descriptor = -1;
  Must(cudaMemPoolCreate(&pool, &properties));
  CALL(cudaMemPoolExportToShareableHandle(&descriptor, pool, kType, 1));
  CALL(cudaMemPoolExportToShareableHandle(&descriptor, pool, kType, 0));
  Must(cudaMallocFromPoolAsync(&address, 100, pool, nullptr));
  CALL(cudaMemPoolExportPointer(&data, address));
  CALL(cudaMemPoolImportFromShareableHandle(
      &imported, reinterpret_cast<void*>(intptr_t{descriptor}), kType, 0));
  CALL(cudaMemPoolImportPointer(&address, imported, &data));
}

SCENE(ChoosingADevice) {
  int devices[] = {0, 0, 9};
  cudaDeviceProp wanted{};
  wanted.major = 99;
  CALL(cudaSetValidDevices(nullptr, 0));
  CALL(cudaSetValidDevices(nullptr, 1));
  CALL(cudaSetValidDevices(devices, -1));
  CALL(cudaSetValidDevices(devices, 2));
  CALL(cudaSetValidDevices(devices + 2, 1));
  CALL(cudaSetValidDevices(devices, 1));
  CALL(cudaChooseDevice(devices + 2, &wanted));
  SEE(devices[2]);
  CALL(cudaChooseDevice(nullptr, &wanted));
  CALL(cudaChooseDevice(devices, nullptr));
  SEE(IsPrimaryActive());
}

}  // namespace
}  // namespace cuseam::test
