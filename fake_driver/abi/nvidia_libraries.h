// NVIDIA's own libraries, by how their file names start. The loader hook has no C library, so this
// header includes nothing.
#ifndef CUSEAM_FAKE_DRIVER_ABI_NVIDIA_LIBRARIES_H_
#define CUSEAM_FAKE_DRIVER_ABI_NVIDIA_LIBRARIES_H_

namespace cuseam::abi {

struct NvidiaLibrary {
  char prefix[16];
  char name[16];
  bool needs_gpu = true;
};

inline constexpr NvidiaLibrary kNvidiaLibraries[] = {
    {"libnvrtc", "NVRTC", false},
    {"libnvJitLink", "nvJitLink", false},
    {"libnvvm", "NVVM", false},
    {"libnvfatbin", "nvFatbin", false},
    {"libcublas", "cuBLAS"},
    {"libnvblas", "NVBLAS"},
    {"libcudnn", "cuDNN"},
    {"libcufft", "cuFFT"},
    {"libcurand", "cuRAND"},
    {"libcusolver", "cuSOLVER"},
    {"libcusparse", "cuSPARSE"},
    {"libcutensor", "cuTENSOR"},
    {"libcudss", "cuDSS"},
    {"libcustatevec", "cuStateVec"},
    {"libcufile", "cuFile"},
    {"libcupti", "CUPTI"},
    {"libnvperf", "Nsight Perf"},
    {"libnccl", "NCCL"},
    {"libnvshmem", "NVSHMEM"},
    {"nvshmem_", "NVSHMEM"},
    {"libnpp", "NPP"},
    {"libnvjpeg", "nvJPEG"},
    {"libnvcomp", "nvCOMP"},
    {"libnvinfer", "TensorRT"},
    {"libcudart", "The runtime"},
    {"libnvidia-", "The driver"},
};

// Null for any other file.
constexpr const NvidiaLibrary* FindNvidiaLibrary(const char* file_name) {
  for (const NvidiaLibrary& library : kNvidiaLibraries) {
    int same = 0;
    while (library.prefix[same] != '\0' && library.prefix[same] == file_name[same]) ++same;
    if (library.prefix[same] == '\0') return &library;
  }
  return nullptr;
}

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_NVIDIA_LIBRARIES_H_
