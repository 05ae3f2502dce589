// Copies in three dimensions, and with arrays.

#include "cuseam/tests/arrays/places.h"

namespace cuseam::test {
namespace {

template <class Copy>
Copy BetweenMemory(const Places& at) {
  Copy copy{};
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = at.device;
  copy.dstDevice = at.other;
  copy.srcPitch = copy.dstPitch = 64;
  copy.WidthInBytes = 32;
  copy.Height = 4;
  if constexpr (requires { copy.Depth; }) {
    copy.srcHeight = copy.dstHeight = 8;
    copy.Depth = 2;
  }
  return copy;
}

template <class Copy, class Attempt>
void VaryMemory(Places& at, Copy base, Attempt attempt) {
  WITH(it.Height);
  WITH(it.srcXInBytes = 3, it.srcY = 2, it.srcZ = 1, it.dstXInBytes = 32, it.dstY = 4, it.dstZ = 6);
  WITH(it.dstXInBytes = 33);
  WITH(it.dstXInBytes = 33, it.Height = 1, it.Depth = 1);
  WITH(it.dstY = 5);
  WITH(it.dstY = 5, it.Depth = 1);
  WITH(it.dstY = 5, it.Depth = 1, it.dstZ = 1);
  WITH(it.dstZ = 7);
  WITH(it.srcZ = 7);
  WITH(it.dstDevice += 32 + 4 * 64, it.dstZ = 6);
  WITH(it.dstDevice += 33 + 4 * 64, it.dstZ = 6);
  WITH(it.srcPitch = 31);
  WITH(it.srcPitch = 33);
  WITH(it.srcPitch = 0);
  WITH(it.srcPitch = 0, it.srcXInBytes = 4, it.srcY = 1);
  WITH(it.srcPitch = 0, it.Height = 1);
  WITH(it.srcPitch = 0, it.Height = 1, it.Depth = 1);
  WITH(it.srcPitch = 8, it.Height = 1, it.Depth = 1);
  WITH(it.srcPitch = 8, it.Height = 1, it.Depth = 1, it.srcY = 1);
  WITH(it.srcPitch = std::size_t{1} << 32, it.Height = 1, it.Depth = 1);
  WITH(it.srcHeight = 3);
  WITH(it.srcHeight = 3, it.Depth = 1);
  WITH(it.srcHeight = 0);
  WITH(it.srcHeight = 0, it.srcY = 1);
  WITH(it.srcHeight = 0, it.Depth = 1);
  WITH(it.srcHeight = 0, it.Depth = 1, it.srcZ = 1);
  WITH(it.WidthInBytes = 0);
  WITH(it.Height = 0);
  WITH(it.Depth = 0);
  WITH(it.Depth = 0, it.srcDevice = 0);
  WITH(it.Depth = 0, Force(it.srcMemoryType, 0));
  WITH(it.Depth = 0, it.srcLOD = 1);
  WITH(it.srcLOD = 1);
  WITH(it.dstLOD = 1);
  WITH(it.srcDevice = 0);
  WITH(Force(it.srcMemoryType, 0));
  WITH(Force(it.dstMemoryType, 5));
  WITH(it.srcArray = at.volume, it.srcHost = at.host.data());
  WITH(it.srcDevice = at.pageable());
  WITH(it.srcMemoryType = CU_MEMORYTYPE_UNIFIED);
  WITH(it.srcMemoryType = CU_MEMORYTYPE_UNIFIED, it.srcDevice = at.pageable());
  WITH(it.srcMemoryType = CU_MEMORYTYPE_HOST, it.srcHost = at.host.data(), it.srcZ = 1);
  WITH(it.dstMemoryType = CU_MEMORYTYPE_HOST, it.dstHost = at.host.data(), it.dstY = 5);
  WITH(it.srcMemoryType = CU_MEMORYTYPE_HOST, it.srcHost = reinterpret_cast<void*>(at.device));
  WITH(it.srcMemoryType = CU_MEMORYTYPE_HOST);
}

template <class Copy, class Attempt>
void VaryArray(Places& at, Copy base, CUarray array, Attempt attempt) {
  base.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  base.dstArray = array;
  const auto from = [](Copy& copy, CUarray source) {
    copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcArray = source;
  };
  WITH(it.dstArray);
  WITH(it.dstXInBytes = 32, it.dstY = 4);
  WITH(it.dstXInBytes = 36);
  WITH(it.dstXInBytes = 2);
  WITH(it.WidthInBytes = 30);
  WITH(it.dstY = 5);
  WITH(it.dstPitch = 1);
  WITH(it.srcXInBytes = 1);
  WITH(it.srcPitch = 33);
  WITH(it.dstArray = nullptr);
  WITH(it.dstArray = at.flat);
  WITH(it.dstArray = at.twin);
  WITH(it.dstArray = at.line);
  WITH(it.dstArray = at.line, it.Height = 1);
  WITH(it.dstArray = at.layers);
  WITH(it.dstArray = at.layers, it.Height = 1);
  WITH(from(it, at.twin));
  WITH(from(it, at.twin), it.srcXInBytes = 2);
  WITH(from(it, at.narrow));
  WITH(from(it, array), it.srcXInBytes = 32);
  WITH(from(it, array), it.dstMemoryType = CU_MEMORYTYPE_DEVICE, it.srcY = 1);
  WITH(from(it, array), it.dstMemoryType = CU_MEMORYTYPE_HOST, it.dstHost = at.host.data());
  WITH(it.srcMemoryType = CU_MEMORYTYPE_UNIFIED, it.srcDevice = at.pageable());
  if constexpr (requires { base.Depth; }) {
    WITH(it.dstArray = at.layers, it.Height = 1, it.srcZ = 1, it.dstZ = 2);
    WITH(it.dstArray = at.layers, it.Height = 1, it.srcY = 3);
    WITH(it.dstArray = at.layers, it.Height = 1, it.srcHeight = 1, it.srcZ = 3);
    WITH(it.dstArray = at.layers, it.Height = 1, it.Depth = 1, it.dstY = 1);
    WITH(it.dstArray = at.layers, it.Height = 1, it.srcMemoryType = CU_MEMORYTYPE_HOST,
         it.srcHost = at.host.data());
    WITH(it.dstArray = at.layers, it.Height = 1, from(it, array));
    WITH(from(it, at.layers), it.Height = 1);
    WITH(from(it, at.layers), it.Height = 1, it.dstMemoryType = CU_MEMORYTYPE_DEVICE);
    WITH(it.dstZ = 2);
    WITH(it.dstZ = 3);
    WITH(it.dstLOD = 1);
    WITH(it.dstHeight = 1);
    WITH(it.dstArray = at.flat, it.Depth = 1);
    WITH(it.dstArray = at.flat, it.Depth = 1, it.dstZ = 1);
    WITH(from(it, at.narrow), it.Depth = 1);
  }
}

SCENE(Copies3D) {
  Places at;
  const auto base = BetweenMemory<CUDA_MEMCPY3D>(at);
  const auto attempt = [&](const CUDA_MEMCPY3D& it) {
    const std::string first = at.After(cuMemcpy3D(&it));
    return first + at.After(cuMemcpy3DAsync(&it, at.stream));
  };
  VaryMemory(at, base, attempt);
  VaryArray(at, base, at.volume, attempt);
  WITH(it.reserved0 = &it);
  WITH(it.reserved1 = &it);
  SEE(cuMemcpy3D(nullptr));
  SEE(cuMemcpy3DAsync(nullptr, at.stream));
}

SCENE(PeerCopies3D) {
  Places at;
  auto base = BetweenMemory<CUDA_MEMCPY3D_PEER>(at);
  base.srcContext = base.dstContext = at.context;
  const auto attempt = [&](const CUDA_MEMCPY3D_PEER& it) {
    const std::string first = at.After(cuMemcpy3DPeer(&it));
    return first + at.After(cuMemcpy3DPeerAsync(&it, at.stream));
  };
  VaryMemory(at, base, attempt);
  VaryArray(at, base, at.volume, attempt);
  CUcontext second = NewContext();
  Must(cuCtxSetCurrent(at.context));
  WITH(it.srcContext = second);
  WITH(it.srcContext = nullptr);
  WITH(it.srcContext = it.dstContext = nullptr);
}

SCENE(ArrayCopies) {
  Places at;
  VaryArray(at, BetweenMemory<CUDA_MEMCPY2D>(at), at.flat, [&](const CUDA_MEMCPY2D& it) {
    std::string results = at.After(cuMemcpy2D(&it));
    results += at.After(cuMemcpy2DUnaligned(&it));
    return results + at.After(cuMemcpy2DAsync(&it, at.stream));
  });
  for (CUarray array : {at.line, at.flat, at.volume, at.layers, CUarray{}}) {
    for (const auto& [offset, size] : {std::pair<size_t, size_t>{0, 64},
                                       {8, 16},
                                       {2, 16},
                                       {8, 6},
                                       {8, 64},
                                       {64, 16},
                                       {72, 16},
                                       {0, 128},
                                       {0, 512},
                                       {0, 516},
                                       {999, 0}}) {
      std::string results = at.After(cuMemcpyHtoA(array, offset, at.host.data(), size));
      results += at.After(cuMemcpyHtoAAsync(array, offset, at.host.data(), size, at.stream));
      results += at.After(cuMemcpyAtoH(at.host.data(), array, offset, size));
      results += at.After(cuMemcpyAtoHAsync(at.host.data(), array, offset, size, at.stream));
      results += at.After(cuMemcpyDtoA(array, offset, at.device, size));
      results += at.After(cuMemcpyAtoD(at.device, array, offset, size));
      results += at.After(cuMemcpyAtoA(at.twin, 0, array, offset, size));
      Note("a row" + List(offset, size), results);
    }
  }
  COPY(cuMemcpyAtoA(at.line, 0, at.narrow, 0, 16));
  COPY(cuMemcpyAtoA(at.line, 0, at.narrow, 1, 16));
  COPY(cuMemcpyDtoA(at.line, 0, at.device + 1, 16));
  COPY(cuMemcpyDtoA(at.line, 0, at.device + kSize - 8, 16));
  COPY(cuMemcpyDtoA(at.line, 0, at.pageable(), 16));
  COPY(cuMemcpyHtoA(at.line, 0, reinterpret_cast<void*>(at.device), 16));
  COPY(cuMemcpyHtoA(at.line, 0, nullptr, 16));
}

}  // namespace
}  // namespace cuseam::test
