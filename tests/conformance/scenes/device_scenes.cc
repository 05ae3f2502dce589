// Calls on devices and contexts, and the log.

#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "cuseam/tests/conformance/scenes/stage.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace cuseam::test {
namespace {

SCENE(QuestionsAboutADevice) {
  Must(cuInit(0));
  CUdevprop it{};
  ASK(cuDeviceGetProperties(&it, 0), it.maxThreadsPerBlock, it.maxThreadsDim[2], it.maxGridSize[0],
      it.maxGridSize[1], it.sharedMemPerBlock, it.totalConstantMemory, it.SIMDWidth, it.memPitch,
      it.regsPerBlock, it.clockRate > 0, it.textureAlign);
  SEE(cuDeviceGetProperties(&it, 9));
  SEE(cuDeviceGetProperties(nullptr, 0));
  char luid[8] = {};
  unsigned mask = 0;
  SEE(cuDeviceGetLuid(luid, &mask, 0));
  SEE(cuDeviceGetLuid(luid, &mask, 9));
  SEE(cuDeviceGetLuid(nullptr, &mask, 0));
  int is_supported = 7;
  ASK(cuDeviceGetExecAffinitySupport(&is_supported, CU_EXEC_AFFINITY_TYPE_SM_COUNT, 0),
      is_supported);
  SEE(cuDeviceGetExecAffinitySupport(&is_supported, CU_EXEC_AFFINITY_TYPE_MAX, 0));
  SEE(cuDeviceGetExecAffinitySupport(&is_supported, CU_EXEC_AFFINITY_TYPE_SM_COUNT, 9));
  SEE(cuDeviceGetExecAffinitySupport(nullptr, CU_EXEC_AFFINITY_TYPE_SM_COUNT, 0));
  unsigned capabilities = 0;
  NoteRow("atomics with the host", UpTo(14), [&](int number) {
    const auto operation = static_cast<CUatomicOperation>(number);
    const CUresult result =
        cuDeviceGetHostAtomicCapabilities(&(capabilities = 0), &operation, 1, 0);
    return Words(result, capabilities);
  });
  const CUatomicOperation add = CU_ATOMIC_OPERATION_INTEGER_ADD;
  SEE(cuDeviceGetHostAtomicCapabilities(&capabilities, &add, 0, 0));
  SEE(cuDeviceGetHostAtomicCapabilities(&capabilities, &add, 1, 9));
  SEE(cuDeviceGetHostAtomicCapabilities(nullptr, &add, 1, 0));
  SEE(cuDeviceGetP2PAtomicCapabilities(&capabilities, &add, 1, 0, 0));
  SEE(cuDeviceGetP2PAtomicCapabilities(&capabilities, &add, 1, 0, 9));
  SEE(cuDeviceGetP2PAtomicCapabilities(nullptr, &add, 1, 0, 0));
  CUasyncCallbackHandle handle = nullptr;
  const CUasyncCallback ignore = [](CUasyncNotificationInfo*, void*, CUasyncCallbackHandle) {};
  SEE(cuDeviceRegisterAsyncNotification(9, ignore, nullptr, &handle));
  SEE(cuDeviceRegisterAsyncNotification(0, nullptr, nullptr, &handle));

  ASK(cuDeviceRegisterAsyncNotification(0, ignore, nullptr, &handle), handle != nullptr);
  SEE(cuDeviceUnregisterAsyncNotification(9, handle));
  SEE(cuDeviceUnregisterAsyncNotification(0, handle));
  SEE(cuDeviceUnregisterAsyncNotification(0, nullptr));
}

SCENE(SettingsOfAContext) {
  Must(cuInit(0));
  CUsharedconfig banks{};
  CUexecAffinityParam affinity{};
  CUcontext attached = nullptr;
  constexpr auto kTarget = CU_FLUSH_GPU_DIRECT_RDMA_WRITES_TARGET_CURRENT_CTX;
  SEE(cuCtxGetSharedMemConfig(&banks));
  SEE(cuCtxResetPersistingL2Cache());
  SEE(cuCtxGetExecAffinity(&affinity, CU_EXEC_AFFINITY_TYPE_SM_COUNT));
  SEE(cuCtxAttach(&attached, 0));
  SEE(cuFlushGPUDirectRDMAWrites(kTarget, CU_FLUSH_GPU_DIRECT_RDMA_WRITES_TO_OWNER));
  const Stage on;
  ASK(cuCtxGetSharedMemConfig(&banks), banks);
  NoteRow("the size of banks", UpTo(4), [&](int size) {
    const CUresult result = cuCtxSetSharedMemConfig(static_cast<CUsharedconfig>(size));
    Must(cuCtxGetSharedMemConfig(&banks));
    return Words(result, banks,
                 cuFuncSetSharedMemConfig(on.add, static_cast<CUsharedconfig>(size)));
  });
  SEE(cuCtxGetSharedMemConfig(nullptr));
  SEE(cuFuncSetSharedMemConfig(nullptr, banks));
  SEE(cuCtxResetPersistingL2Cache());
  ASK(cuCtxGetExecAffinity(&affinity, CU_EXEC_AFFINITY_TYPE_SM_COUNT), affinity.type,
      affinity.param.smCount.val);
  SEE(cuCtxGetExecAffinity(&affinity, CU_EXEC_AFFINITY_TYPE_MAX));
  SEE(cuCtxGetExecAffinity(nullptr, CU_EXEC_AFFINITY_TYPE_SM_COUNT));
  for (const int target : {0, 1}) {
    NoteRow(Words("flushing target", target), {0, 100, 200, 300}, [&](int scope) {
      return cuFlushGPUDirectRDMAWrites(static_cast<CUflushGPUDirectRDMAWritesTarget>(target),
                                        static_cast<CUflushGPUDirectRDMAWritesScope>(scope));
    });
  }
  ASK(cuCtxAttach(&attached, 0), attached == on.context);
  SEE(cuCtxDetach(on.context));
  CUcontext own = NewContext();
  SEE(cuCtxAttach(&attached, 1));
  SEE(cuCtxAttach(nullptr, 0));
  ASK(cuCtxAttach(&attached, 0), attached == own);
  SEE(cuCtxDetach(nullptr));
  ASK(cuCtxDetach(own), cuCtxGetCurrent(&attached), cuCtxSynchronize());
  Must(cuCtxPushCurrent(on.context));
  SEE(cuCtxDetach(own));
  Must(cuCtxPopCurrent(nullptr));
  SEE(cuCtxDetach(own));
  ASK(cuCtxGetCurrent(&attached), attached == own, attached == on.context);
}

SCENE(DumpsOfTheLog) {
  const Stage on;
  CUlogIterator start = 0;
  CUlogIterator at = 0;
  char text[25600] = {};
  size_t size = 0;
  const auto dump = [&](CUlogIterator* from, size_t room, unsigned flags = 0) {
    std::memset(text, 0, sizeof text);
    return cuLogsDumpToMemory(from, text, &(size = room), flags);
  };
  const auto is_whole = [&] {
    return Words(size > 0, size == std::strlen(text), size > 0 && text[size - 1] == '\n');
  };
  ASK(cuLogsCurrent(&start, 0), start);
  ASK(dump(nullptr, sizeof text), is_whole());
  CUdevice device = 0;
  for (int i = 0; i < 3; ++i) cuDeviceGet(&device, 99);
  ASK(cuLogsCurrent(&at, 0), at > start);
  at = start;
  ASK(dump(&at, sizeof text), is_whole(), at > start);
  ASK(dump(&at, sizeof text), is_whole());
  ASK(dump(nullptr, sizeof text), is_whole());
  ASK(dump(nullptr, 5), size);
  SEE(dump(nullptr, 0));
  SEE(dump(nullptr, sizeof text, 1));
  SEE(cuLogsCurrent(&at, 1));
  SEE(cuLogsCurrent(nullptr, 0));
  SEE(cuLogsDumpToMemory(nullptr, nullptr, &size, 0));
  SEE(cuLogsDumpToMemory(nullptr, text, nullptr, 0));
  char path[] = "/tmp/cuseam-log-XXXXXX";
  const int file = mkstemp(path);
  at = start;
  ASK(cuLogsDumpToFile(&at, path, 0), at > start, lseek(file, 0, SEEK_END) > 0);
  ASK(cuLogsDumpToFile(&at, path, 0), lseek(file, 0, SEEK_END) > 0);
  SEE(cuLogsDumpToFile(nullptr, path, 1));
  unlink(path);
  SEE(cuLogsDumpToFile(nullptr, "/no/such/folder/log", 0));
  SEE(cuLogsDumpToFile(nullptr, nullptr, 0));
}

}  // namespace
}  // namespace cuseam::test
