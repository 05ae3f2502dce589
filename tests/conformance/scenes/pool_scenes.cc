// Pools of each kind of memory, and sharing them between processes.

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "cuseam/tests/conformance/scenes/stage.h"

namespace cuseam::test {
namespace {

constexpr auto kDescriptor = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
constexpr auto kManaged = CU_MEM_ALLOCATION_TYPE_MANAGED;
constexpr auto kPinned = CU_MEM_ALLOCATION_TYPE_PINNED;
constexpr CUmemLocation kLocations[] = {kNowhere,
                                        kGpu,
                                        {CU_MEM_LOCATION_TYPE_DEVICE, 9},
                                        kHost,
                                        {CU_MEM_LOCATION_TYPE_HOST, 9},
                                        kNumaNode,
                                        {CU_MEM_LOCATION_TYPE_HOST_NUMA, 999},
                                        {CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT, 0},
                                        {static_cast<CUmemLocationType>(7), 0}};

CUmemoryPool NewPool(const CUmemPoolProps& properties) {
  CUmemoryPool pool = nullptr;
  Must(cuMemPoolCreate(&pool, &properties));
  return pool;
}

CUdeviceptr TakeFrom(CUmemoryPool pool, size_t size, CUstream stream) {
  CUdeviceptr address = 0;
  Must(cuMemAllocFromPoolAsync(&address, size, pool, stream));
  Must(cuStreamSynchronize(stream));
  return address;
}

void NoteFigures(CUmemoryPool pool) {
  NoteRow("its attributes", UpTo(10), [&](int attribute) {
    cuuint64_t value = 0;
    const CUresult result =
        cuMemPoolGetAttribute(pool, static_cast<CUmemPool_attribute>(attribute), &value);
    return Words(result, value);
  });
}

void NoteAccess(CUmemoryPool pool) {
  NoteRow("access", kLocations, [&](CUmemLocation location) {
    CUmemAccess_flags flags{};
    const CUresult result = cuMemPoolGetAccess(&flags, pool, &location);
    return Words(result, flags);
  });
}

void NotePointer(CUdeviceptr address, CUmemoryPool pool) {
  NoteRow("the pointer's attributes", {1, 2, 3, 4, 8, 9, 10, 11, 12, 13, 14, 16, 17},
          [&](int attribute) {
            unsigned long long value = 0;
            const CUresult result =
                cuPointerGetAttribute(&value, static_cast<CUpointer_attribute>(attribute), address);
            if (value == address) return Words(result, "itself");
            if (value == reinterpret_cast<unsigned long long>(pool)) return Words(result, "pool");
            return value > UINT32_MAX || (attribute == 1 && value != 0) ? Words(result, "other")
                                                                        : Words(result, value);
          });
}

SCENE(KindsOfPool) {
  const Stage on;
  CUmemoryPool pool = nullptr;
  for (const int type : UpTo(4)) {
    for (const int handles : {0, 1, 2}) {
      NoteRow(Words("creating type", type, "with handles", handles), kLocations,
              [&](CUmemLocation location) {
                const CUmemPoolProps properties = PoolAt(location, type, handles);
                const CUresult result = cuMemPoolCreate(&pool, &properties);
                if (result == CUDA_SUCCESS) Must(cuMemPoolDestroy(pool));
                return result;
              });
    }
    const auto as = static_cast<CUmemAllocationType>(type);
    NoteRow(Words("the default of type", type), kLocations,
            [&](CUmemLocation location) { return cuMemGetDefaultMemPool(&pool, &location, as); });
    NoteRow(Words("the current one of type", type), kLocations,
            [&](CUmemLocation location) { return cuMemGetMemPool(&pool, &location, as); });
  }
  CUmemPoolProps limited = PoolAt(kGpu, kManaged);
  limited.maxSize = 64 * kMiB;
  SEE(cuMemPoolCreate(&pool, &limited));
}

SCENE(CurrentPools) {
  const Stage on;
  const CUmemPoolProps kinds[] = {PoolAt(kGpu),
                                  PoolAt(kHost),
                                  PoolAt(kNumaNode),
                                  PoolAt(kGpu, kManaged),
                                  PoolAt(kHost, kManaged),
                                  PoolAt(kNumaNode, kManaged),
                                  PoolAt(kNowhere, kManaged)};
  const auto default_of = [](CUmemPoolProps kind) {
    CUmemoryPool pool = nullptr;
    Must(cuMemGetDefaultMemPool(&pool, &kind.location, kind.allocType));
    return pool;
  };
  for (CUmemPoolProps kind : kinds) {
    CUmemoryPool pool = NewPool(kind);
    CUmemoryPool found = nullptr;
    NoteRow("the same default", kinds,
            [&](const CUmemPoolProps& other) { return default_of(other) == default_of(kind); });
    ASK(cuDeviceGetDefaultMemPool(&found, 0), found == default_of(kind));
    NoteRow("making it current", kinds, [&](CUmemPoolProps other) {
      return cuMemSetMemPool(&other.location, other.allocType, pool);
    });
    ASK(cuMemGetMemPool(&found, &kind.location, kind.allocType), found == pool);
    ASK(cuDeviceGetMemPool(&found, 0), found == pool);
    SEE(cuDeviceSetMemPool(0, pool));
    SEE(cuMemPoolDestroy(pool));
    ASK(cuMemGetMemPool(&found, &kind.location, kind.allocType), found == default_of(kind));
    NoteAccess(default_of(kind));
  }
  CUmemLocation location = kHost;
  CUmemoryPool pool = nullptr;
  SEE(cuMemSetMemPool(&location, kPinned, nullptr));
  SEE(cuMemGetDefaultMemPool(nullptr, &location, kPinned));
  SEE(cuMemGetMemPool(nullptr, &location, kPinned));
  SEE(cuMemPoolDestroy(default_of(kinds[1])));
  SEE(cuMemPoolDestroy(default_of(kinds[3])));
  SEE(cuMemGetDefaultMemPool(&pool, nullptr, kPinned));
}

void UsePool(const CUmemPoolProps& properties) {
  const Stage on;
  CUmemoryPool pool = NewPool(properties);
  NoteAccess(pool);
  const CUdeviceptr address = TakeFrom(pool, 1000, on.stream);
  NoteFigures(pool);
  NotePointer(address, pool);
  const bool is_host_visible =
      properties.location.type != CU_MEM_LOCATION_TYPE_DEVICE || properties.allocType == kManaged;
  if (is_host_visible) *reinterpret_cast<unsigned*>(address) = 5;
  CUdeviceptr mapped = 0;
  int advice = 0;
  ASK(cuMemHostGetDevicePointer(&mapped, reinterpret_cast<void*>(address), 0), mapped == address);
  ASK(cuMemRangeGetAttribute(&advice, 4, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE, address,
                             1000),
      advice);
  SEE(cuMemPrefetchAsync(address, 1000, kGpu, 0, on.stream));
  SEE(cuMemAdvise(address, 1000, CU_MEM_ADVISE_SET_READ_MOSTLY, kGpu));
  const CUmemAccessDesc grant = {kGpu, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  SEE(cuMemPoolSetAccess(pool, &grant, 1));
  NotePointer(address, pool);
  ASK(cuMemsetD32Async(address, 6, 1, on.stream), on.ReadAt(address));
  SEE(cuMemcpyAsync(on.words, address, 1001, on.stream));
  SEE(cuMemcpyDtoH(&advice, address, 4));
  SEE(cuMemcpyDtoD(address, on.words, 4));
  SEE(cuMemFreeHost(reinterpret_cast<void*>(address)));
  SEE(cuMemFree(TakeFrom(pool, 1000, on.stream)));
  SEE(cuMemFreeAsync(address, on.stream));
  Must(cuStreamSynchronize(on.stream));
  NoteFigures(pool);
  for (const int flags : {0, 1, 3}) {
    NoteRow(Words("granting", flags), kLocations, [&](CUmemLocation location) {
      const CUmemAccessDesc each = {location, static_cast<CUmemAccess_flags>(flags)};
      return cuMemPoolSetAccess(pool, &each, 1);
    });
    NoteAccess(pool);
  }
  CUgraph graph = nullptr;
  Must(cuStreamBeginCapture(on.stream, CU_STREAM_CAPTURE_MODE_RELAXED));
  SEE(cuMemAllocFromPoolAsync(&mapped, 1000, pool, on.stream));
  SEE(cuStreamEndCapture(on.stream, &graph));
}

SCENE(ADevicePool) { UsePool(PoolAt(kGpu)); }
SCENE(AHostPool) { UsePool(PoolAt(kHost)); }
SCENE(ANumaPool) { UsePool(PoolAt(kNumaNode)); }
SCENE(AManagedPool) { UsePool(PoolAt(kGpu, kManaged)); }
SCENE(AManagedPoolWithNoLocation) { UsePool(PoolAt(kNowhere, kManaged)); }

SCENE(CopiesOfAPoolThatTheGpuCannotAccess) {
  const Stage on;
  const CUdeviceptr address = TakeFrom(NewPool(PoolAt(kNumaNode)), 1000, on.stream);
  *reinterpret_cast<unsigned*>(address) = 5;
  ASK(cuMemcpyAsync(on.words, address, 4, on.stream), on.Read());
  SEE(cuMemcpyHtoD(on.words, reinterpret_cast<void*>(address), 4));
  SEE(cuMemcpy(address, on.words, 4));
  SEE(cuMemcpyDtoD(address, on.words, 4));
}

CUresult Import(CUmemoryPool* pool, int descriptor, int type = kDescriptor, int flags = 0) {
  return cuMemPoolImportFromShareableHandle(pool, reinterpret_cast<void*>(intptr_t{descriptor}),
                                            static_cast<CUmemAllocationHandleType>(type), flags);
}

SCENE(ExportingAPool) {
  const Stage on;
  CUmemoryPool pool = NewPool(PoolAt(kGpu, kPinned, kDescriptor));
  CUmemoryPool closed = NewPool(PoolAt(kGpu));
  const CUdeviceptr address = TakeFrom(pool, 1000, on.stream);
  CUmemPoolPtrExportData data{};
  CUmemoryPool imported = nullptr;
  CUdeviceptr opened = 0;
  int descriptor = -1;
  SEE(cuMemPoolExportPointer(&data, address));
  SEE(cuMemPoolExportToShareableHandle(&descriptor, closed, kDescriptor, 0));
  SEE(cuMemPoolExportToShareableHandle(&descriptor, nullptr, kDescriptor, 0));
  SEE(cuMemPoolExportToShareableHandle(nullptr, pool, kDescriptor, 0));
  SEE(cuMemPoolExportToShareableHandle(&descriptor, pool, kDescriptor, 1));
  SEE(cuMemPoolExportToShareableHandle(&descriptor, pool, CU_MEM_HANDLE_TYPE_NONE, 0));
  SEE(cuMemPoolExportToShareableHandle(&data, pool, CU_MEM_HANDLE_TYPE_FABRIC, 0));
  SEE(cuMemPoolExportToShareableHandle(&descriptor, pool, kDescriptor, 0));
  SEE(cuMemPoolExportPointer(&data, on.words));
  SEE(cuMemPoolExportPointer(&data, TakeFrom(closed, 100, on.stream)));
  SEE(cuMemPoolExportPointer(&data, address + 4));
  SEE(cuMemPoolExportPointer(nullptr, address));
  SEE(cuMemPoolExportPointer(&data, address));
  SEE(Import(nullptr, descriptor));
  SEE(Import(&imported, -1));
  SEE(Import(&imported, STDERR_FILENO));
  SEE(Import(&imported, descriptor, 0));
  SEE(Import(&imported, descriptor, kDescriptor, 1));
  ASK(cuMemPoolImportPointer(&opened, pool, &data), opened == address);
  SEE(cuMemPoolImportPointer(&opened, closed, &data));
  ASK(Import(&imported, descriptor), imported == pool);
  ASK(cuMemPoolImportPointer(&opened, imported, &data), opened == address);
  CUmemGenericAllocationHandle handle = 0;
  SEE(cuMemImportFromShareableHandle(&handle, reinterpret_cast<void*>(intptr_t{descriptor}),
                                     kDescriptor));
  CUmemFabricHandle fabric{};
  SEE(cuMemImportFromShareableHandle(&handle, &fabric, CU_MEM_HANDLE_TYPE_FABRIC));
  SEE(cuMemPoolImportFromShareableHandle(&imported, &fabric, CU_MEM_HANDLE_TYPE_FABRIC, 0));
  const CUmemPoolProps with_fabric = PoolAt(kGpu, kPinned, CU_MEM_HANDLE_TYPE_FABRIC);
  SEE(cuMemPoolCreate(&imported, &with_fabric));
  SEE(cuMemPoolExportToShareableHandle(&fabric, imported, CU_MEM_HANDLE_TYPE_FABRIC, 0));
}

// What the exporter sends the importer.
struct Message {
  CUmemPoolPtrExportData data[2]{};
  int descriptor = STDERR_FILENO;

  void Exchange(int socket, bool sends) {
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {};
    iovec bytes = {data, sizeof data};
    msghdr message = {.msg_iov = &bytes,
                      .msg_iovlen = 1,
                      .msg_control = control,
                      .msg_controllen = sizeof control};
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    *header = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    Must((sends ? sendmsg(socket, &message, 0) : recvmsg(socket, &message, 0)) > 0 ? 0 : 1);
    std::memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
  }
};

void UseImportedPool(int socket) {
  const Stage on;
  Message message;
  message.Exchange(socket, false);
  CUmemoryPool pool = nullptr;
  CUmemoryPool again = nullptr;
  CUdeviceptr address = 0;
  CUdeviceptr other = 0;
  SEE(Import(&pool, message.descriptor));
  ASK(Import(&again, message.descriptor), again == pool);
  close(message.descriptor);
  NoteAccess(pool);
  const CUmemAccessDesc grant = {kGpu, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  SEE(cuMemPoolSetAccess(pool, &grant, 1));
  SEE(cuMemAllocFromPoolAsync(&address, 100, pool, on.stream));
  SEE(cuDeviceSetMemPool(0, pool));
  SEE(cuMemPoolExportToShareableHandle(&message.descriptor, pool, kDescriptor, 0));
  CUmemPoolPtrExportData nonsense{};
  SEE(cuMemPoolImportPointer(&address, pool, &nonsense));
  SEE(cuMemPoolImportPointer(nullptr, pool, message.data));
  SEE(cuMemPoolImportPointer(&address, pool, nullptr));
  Must(cuMemPoolImportPointer(&address, pool, message.data));
  ASK(cuMemPoolImportPointer(&other, pool, message.data), other == address);
  NoteFigures(pool);
  NotePointer(address, pool);
  SEE(on.ReadAt(address));
  ASK(cuMemsetD32(address, 8, 250), on.ReadAt(address));
  SEE(cuMemPoolExportPointer(&nonsense, address));
  ASK(cuMemPoolImportPointer(&other, pool, &message.data[1]), on.ReadAt(other + 40 * kMiB));
  SEE(cuMemFreeAsync(other, on.stream));
  SEE(cuMemFree(address));
  SEE(cuMemFree(address));
  SEE(cuMemPoolTrimTo(pool, 0));
  SEE(cuStreamSynchronize(on.stream));
  SEE(cuMemPoolDestroy(pool));
}

void SharePool(CUmemLocation location) {
  int sockets[2];
  Must(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets));
  const pid_t importer = fork();
  close(sockets[importer == 0 ? 0 : 1]);
  if (importer == 0) return UseImportedPool(sockets[1]);
  const Stage on;
  CUmemoryPool pool = NewPool(PoolAt(location, kPinned, kDescriptor));
  const CUmemAccessDesc grant = {kGpu, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  Must(cuMemPoolSetAccess(pool, &grant, 1));
  Message message;
  Must(cuMemPoolExportToShareableHandle(&message.descriptor, pool, kDescriptor, 0));
  TakeFrom(pool, 100, on.stream);
  const CUdeviceptr small = TakeFrom(pool, 1000, on.stream);
  const CUdeviceptr large = TakeFrom(pool, 41 * kMiB, on.stream);
  Must(cuMemsetD32(small, 7, 1));
  Must(cuMemsetD32(large + 40 * kMiB, 9, 1));
  Must(cuCtxSynchronize());
  Must(cuMemPoolExportPointer(message.data, small));
  Must(cuMemPoolExportPointer(&message.data[1], large));
  message.Exchange(sockets[0], true);
  int status = -1;
  waitpid(importer, &status, 0);
  SEE(status);
  SEE(on.ReadAt(small + 996));
  SEE(cuMemFree(large));
  SEE(cuMemPoolTrimTo(pool, 0));
  NoteFigures(pool);
}

SCENE(SharingADevicePool) { SharePool(kGpu); }
SCENE(SharingANumaPool) { SharePool(kNumaNode); }

}  // namespace
}  // namespace cuseam::test
