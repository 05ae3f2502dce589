// Memory and arrays for the driver's scenes to copy between.

#ifndef CUSEAM_TESTS_ARRAYS_PLACES_H_
#define CUSEAM_TESTS_ARRAYS_PLACES_H_

#include "cuseam/tests/arrays/support.h"

namespace cuseam::test {

inline constexpr std::size_t kSize = 4096;
inline constexpr Shape kVolume{16, 8, 4, kU16, 2, 0};

// Memory of each kind. After a copy that succeeds, a digest shows what it moved.
struct Places {
  CUcontext context = Start();
  CUstream stream = NewStream();
  Bytes host = Bytes(16 * kSize);
  CUdeviceptr device = NewMemory(Bytes(kSize));
  CUdeviceptr other = NewMemory(Bytes(kSize));
  CUarray volume = NewArray(kVolume);
  CUarray twin = NewArray(kVolume);
  CUarray flat = NewArray({16, 8, 0, kU16, 2, 0});
  CUarray line = NewArray({16, 0, 0, kU16, 2, 0});
  CUarray narrow = NewArray({64, 8, 0, kU8, 1, 0});
  CUarray layers = NewArray({16, 0, 4, kU16, 2, kLayered});
  std::vector<CUarray> arrays{volume, twin, flat, line, narrow, layers};

  Places() { Reset(); }
  CUdeviceptr pageable() const { return reinterpret_cast<CUdeviceptr>(host.data()); }

  void Reset() {
    unsigned seed = 0;
    std::memcpy(host.data(), Noise(2 * kSize, ++seed).data(), 2 * kSize);
    for (const CUdeviceptr address : {device, other})
      Must(cuMemcpyHtoD(address, Noise(kSize, ++seed).data(), kSize));
    for (CUarray array : arrays) Write(array, Noise(kSize, ++seed));
    Must(cuCtxSynchronize());
  }

  std::string After(CUresult result) {
    if (result != CUDA_SUCCESS) return List(result);
    Must(cuCtxSynchronize());
    Bytes all(host.begin(), host.begin() + 2 * kSize);
    const auto add = [&](const Bytes& more) { all.insert(all.end(), more.begin(), more.end()); };
    for (const CUdeviceptr address : {device, other}) add(Read(address, kSize));
    for (CUarray array : arrays) add(Read(array));
    Reset();
    return " " + Digest(all);
  }
};

#define COPY(...) Observe(#__VA_ARGS__, [&] { return at.After(__VA_ARGS__); })

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_ARRAYS_PLACES_H_
