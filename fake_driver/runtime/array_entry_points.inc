// The part of entry_points.inc that is about arrays, textures, surfaces, and 3D and batched copies.
// clang-format off

// Arrays.
CUSEAM_RUNTIME_ROW(cudaMallocArray, MallocArray,
    (CUarray* array, const ChannelFormat* format, size_t width, size_t height, unsigned flags),
    (array, format, width, height, flags))
CUSEAM_RUNTIME_ROW(cudaMalloc3DArray, Malloc3DArray,
    (CUarray* array, const ChannelFormat* format, Volume size, unsigned flags),
    (array, format, size, flags))
CUSEAM_RUNTIME_ROW(cudaMallocMipmappedArray, MallocMipmappedArray,
    (CUmipmappedArray* mipmap, const ChannelFormat* format, Volume size, unsigned levels,
     unsigned flags),
    (mipmap, format, size, levels, flags))
CUSEAM_RUNTIME_ROW(cudaFreeArray, FreeArray, (CUarray array), (array))
CUSEAM_RUNTIME_ROW(cudaFreeMipmappedArray, FreeMipmappedArray, (CUmipmappedArray mipmap), (mipmap))
CUSEAM_RUNTIME_ROW(cudaArrayGetInfo, ArrayGetInfo,
    (ChannelFormat* format, Volume* size, unsigned* flags, CUarray array),
    (format, size, flags, array))
CUSEAM_RUNTIME_ROW(cudaGetChannelDesc, GetChannelDesc,
    (ChannelFormat* format, CUarray array), (format, array))
CUSEAM_CONTEXT_ROW(cudaArrayGetPlane, ArrayGetPlane,
    (CUarray* plane, CUarray array, unsigned index), (plane, array, index))
CUSEAM_CONTEXT_ROW(cudaGetMipmappedArrayLevel, MipmappedArrayGetLevel,
    (CUarray* array, CUmipmappedArray mipmap, unsigned level), (array, mipmap, level))
CUSEAM_CONTEXT_ROW(cudaArrayGetMemoryRequirements, ArrayGetMemoryRequirements,
    (CUDA_ARRAY_MEMORY_REQUIREMENTS* needs, CUarray array, int device), (needs, array, device))
CUSEAM_CONTEXT_ROW(cudaMipmappedArrayGetMemoryRequirements, MipmappedArrayGetMemoryRequirements,
    (CUDA_ARRAY_MEMORY_REQUIREMENTS* needs, CUmipmappedArray mipmap, int device),
    (needs, mipmap, device))
CUSEAM_CONTEXT_ROW(cudaArrayGetSparseProperties, ArrayGetSparseProperties,
    (CUDA_ARRAY_SPARSE_PROPERTIES* properties, CUarray array), (properties, array))
CUSEAM_CONTEXT_ROW(cudaMipmappedArrayGetSparseProperties, MipmappedArrayGetSparseProperties,
    (CUDA_ARRAY_SPARSE_PROPERTIES* properties, CUmipmappedArray mipmap), (properties, mipmap))

// Texture and surface objects.
CUSEAM_RUNTIME_ROW(cudaCreateTextureObject, CreateTextureObject,
    (CUtexObject* texture, const Resource* resource, const Sampler* sampler,
     const ResourceView* view),
    (texture, resource, sampler, view))
CUSEAM_CONTEXT_ROW(cudaDestroyTextureObject, TexObjectDestroy, (CUtexObject texture), (texture))
CUSEAM_RUNTIME_ROW(cudaGetTextureObjectResourceDesc, GetTextureResource,
    (Resource* resource, CUtexObject texture), (resource, texture))
CUSEAM_RUNTIME_ROW(cudaGetTextureObjectTextureDesc, GetTextureSampler,
    (Sampler* sampler, CUtexObject texture), (sampler, texture))
CUSEAM_RUNTIME_ROW(cudaGetTextureObjectResourceViewDesc, GetTextureView,
    (ResourceView* view, CUtexObject texture), (view, texture))
CUSEAM_RUNTIME_ROW(cudaCreateSurfaceObject, CreateSurfaceObject,
    (CUsurfObject* surface, const Resource* resource), (surface, resource))
CUSEAM_CONTEXT_ROW(cudaDestroySurfaceObject, SurfObjectDestroy, (CUsurfObject surface), (surface))
CUSEAM_RUNTIME_ROW(cudaGetSurfaceObjectResourceDesc, GetSurfaceResource,
    (Resource* resource, CUsurfObject surface), (resource, surface))
CUSEAM_RUNTIME_ROW(cudaDeviceGetTexture1DLinearMaxWidth, GetTexture1DLinearMaxWidth,
    (size_t* width, const ChannelFormat* format, int device), (width, format, device))

// Memory in three dimensions.
CUSEAM_RUNTIME_ROW(cudaMalloc3D, Malloc3D, (PitchedMemory* memory, Volume size), (memory, size))
CUSEAM_RUNTIME_ROW(cudaMemset3D, Memset3D,
    (PitchedMemory memory, int value, Volume size), (memory, value, size))
CUSEAM_RUNTIME_ROW(cudaMemset3DAsync, Memset3DAsync,
    (PitchedMemory memory, int value, Volume size, CUstream stream), (memory, value, size, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpy3D, Memcpy3D, (const Copy3D* copy), (copy))
CUSEAM_RUNTIME_ROW(cudaMemcpy3DAsync, Memcpy3DAsync,
    (const Copy3D* copy, CUstream stream), (copy, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpy3DPeer, Memcpy3DPeer, (const PeerCopy3D* copy), (copy))
CUSEAM_RUNTIME_ROW(cudaMemcpy3DPeerAsync, Memcpy3DPeerAsync,
    (const PeerCopy3D* copy, CUstream stream), (copy, stream))

// Copies to and from a plane of an array.
CUSEAM_RUNTIME_ROW(cudaMemcpy2DToArray, Memcpy2DToArray,
    (CUarray to, size_t x, size_t y, CUdeviceptr from, size_t pitch, size_t width, size_t height,
     Direction direction),
    (to, x, y, from, pitch, width, height, direction))
CUSEAM_RUNTIME_ROW(cudaMemcpy2DToArrayAsync, Memcpy2DToArrayAsync,
    (CUarray to, size_t x, size_t y, CUdeviceptr from, size_t pitch, size_t width, size_t height,
     Direction direction, CUstream stream),
    (to, x, y, from, pitch, width, height, direction, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpy2DFromArray, Memcpy2DFromArray,
    (CUdeviceptr to, size_t pitch, CUarray from, size_t x, size_t y, size_t width, size_t height,
     Direction direction),
    (to, pitch, from, x, y, width, height, direction))
CUSEAM_RUNTIME_ROW(cudaMemcpy2DFromArrayAsync, Memcpy2DFromArrayAsync,
    (CUdeviceptr to, size_t pitch, CUarray from, size_t x, size_t y, size_t width, size_t height,
     Direction direction, CUstream stream),
    (to, pitch, from, x, y, width, height, direction, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpy2DArrayToArray, Memcpy2DArrayToArray,
    (CUarray to, size_t to_x, size_t to_y, CUarray from, size_t from_x, size_t from_y, size_t width,
     size_t height, Direction direction),
    (to, to_x, to_y, from, from_x, from_y, width, height, direction))
CUSEAM_RUNTIME_ROW(cudaMemcpyToArray, MemcpyToArray,
    (CUarray to, size_t x, size_t y, CUdeviceptr from, size_t size, Direction direction),
    (to, x, y, from, size, direction))
CUSEAM_RUNTIME_ROW(cudaMemcpyToArrayAsync, MemcpyToArrayAsync,
    (CUarray to, size_t x, size_t y, CUdeviceptr from, size_t size, Direction direction,
     CUstream stream),
    (to, x, y, from, size, direction, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpyFromArray, MemcpyFromArray,
    (CUdeviceptr to, CUarray from, size_t x, size_t y, size_t size, Direction direction),
    (to, from, x, y, size, direction))
CUSEAM_RUNTIME_ROW(cudaMemcpyFromArrayAsync, MemcpyFromArrayAsync,
    (CUdeviceptr to, CUarray from, size_t x, size_t y, size_t size, Direction direction,
     CUstream stream),
    (to, from, x, y, size, direction, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpyArrayToArray, MemcpyArrayToArray,
    (CUarray to, size_t to_x, size_t to_y, CUarray from, size_t from_x, size_t from_y, size_t size,
     Direction direction),
    (to, to_x, to_y, from, from_x, from_y, size, direction))

// Batches of copies.
#if CUSEAM_RUNTIME_MAJOR != 13
CUSEAM_RUNTIME_ROW(cudaMemcpyBatchAsync, MemcpyBatchAsync,
    (CUdeviceptr* to, CUdeviceptr* from, size_t* sizes, size_t count,
     CUmemcpyAttributes* attributes, size_t* starts, size_t attribute_count, size_t* failed,
     CUstream stream),
    (to, from, sizes, count, attributes, starts, attribute_count, failed, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpy3DBatchAsync, Memcpy3DBatchAsync,
    (size_t count, CUDA_MEMCPY3D_BATCH_OP* copies, size_t* failed, unsigned long long flags,
     CUstream stream),
    (count, copies, failed, flags, stream))
#endif

#if CUSEAM_RUNTIME_MAJOR != 12
CUSEAM_RUNTIME_ROW(cudaMemcpyBatchAsync, MemcpyBatchAsyncV2,
    (CUdeviceptr* to, CUdeviceptr* from, size_t* sizes, size_t count,
     CUmemcpyAttributes* attributes, size_t* starts, size_t attribute_count, CUstream stream),
    (to, from, sizes, count, attributes, starts, attribute_count, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpy3DBatchAsync, Memcpy3DBatchAsyncV2,
    (size_t count, CUDA_MEMCPY3D_BATCH_OP* copies, unsigned long long flags, CUstream stream),
    (count, copies, flags, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpyWithAttributesAsync, MemcpyWithAttributesAsync,
    (CUdeviceptr to, CUdeviceptr from, size_t size, CUmemcpyAttributes* attributes,
     CUstream stream),
    (to, from, size, attributes, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpy3DWithAttributesAsync, Memcpy3DWithAttributesAsync,
    (CUDA_MEMCPY3D_BATCH_OP* copy, unsigned long long flags, CUstream stream),
    (copy, flags, stream))
#endif
