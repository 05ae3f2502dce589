// The part of entry_points.inc that is about arrays, textures, surfaces, and 3D and batched copies.

CUSEAM_RUNTIME_ROW(cudaArrayGetInfo, ArrayGetInfo,
    (void* format, void* extent, unsigned* flags, CUarray array), (format, extent, flags, array))

#if CUSEAM_RUNTIME_MAJOR != 13
CUSEAM_RUNTIME_ROW(cudaMemcpyBatchAsync, MemcpyBatchWithIndex,
    (const CUdeviceptr* to, const CUdeviceptr* from, const size_t* sizes, size_t count,
     const CopyAttributes* attributes, const size_t* starts, size_t attribute_count, size_t* failed,
     CUstream stream),
    (to, from, sizes, count, attributes, starts, attribute_count, failed, stream))
#endif

#if CUSEAM_RUNTIME_MAJOR != 12
CUSEAM_RUNTIME_ROW(cudaMemcpyBatchAsync, MemcpyBatch,
    (const CUdeviceptr* to, const CUdeviceptr* from, const size_t* sizes, size_t count,
     const CopyAttributes* attributes, const size_t* starts, size_t attribute_count,
     CUstream stream),
    (to, from, sizes, count, attributes, starts, attribute_count, stream))
#endif
