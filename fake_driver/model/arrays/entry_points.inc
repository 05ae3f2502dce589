// The part of other_entry_points.inc that is about arrays, textures and surfaces.
// clang-format off

// Arrays.
CUSEAM_ROW(ArrayCreate, cuArrayCreate, 3020, cuArrayCreate_v2,
    (CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape), (array, shape))
CUSEAM_ROW(Array3DCreate, cuArray3DCreate, 3020, cuArray3DCreate_v2,
    (CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape), (array, shape))
CUSEAM_ROW(ArrayDestroy, cuArrayDestroy, 2000, cuArrayDestroy, (CUarray array), (array))
CUSEAM_ROW(ArrayGetDescriptor, cuArrayGetDescriptor, 3020, cuArrayGetDescriptor_v2,
    (CUDA_ARRAY_DESCRIPTOR* shape, CUarray array), (shape, array))
CUSEAM_ROW(Array3DGetDescriptor, cuArray3DGetDescriptor, 3020, cuArray3DGetDescriptor_v2,
    (CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array), (shape, array))
CUSEAM_ROW(ArrayGetPlane, cuArrayGetPlane, 11020, cuArrayGetPlane,
    (CUarray* plane, CUarray array, unsigned index), (plane, array, index))
CUSEAM_ROW(ArrayGetMemoryRequirements, cuArrayGetMemoryRequirements, 11060,
    cuArrayGetMemoryRequirements,
    (CUDA_ARRAY_MEMORY_REQUIREMENTS* needs, CUarray array, CUdevice device), (needs, array, device))
CUSEAM_ROW(ArrayGetSparseProperties, cuArrayGetSparseProperties, 11010, cuArrayGetSparseProperties,
    (CUDA_ARRAY_SPARSE_PROPERTIES* properties, CUarray array), (properties, array))
CUSEAM_ROW(MipmappedArrayCreate, cuMipmappedArrayCreate, 5000, cuMipmappedArrayCreate,
    (CUmipmappedArray* mipmap, const CUDA_ARRAY3D_DESCRIPTOR* shape, unsigned levels),
    (mipmap, shape, levels))
CUSEAM_ROW(MipmappedArrayDestroy, cuMipmappedArrayDestroy, 5000, cuMipmappedArrayDestroy,
    (CUmipmappedArray mipmap), (mipmap))
CUSEAM_ROW(MipmappedArrayGetLevel, cuMipmappedArrayGetLevel, 5000, cuMipmappedArrayGetLevel,
    (CUarray* array, CUmipmappedArray mipmap, unsigned level), (array, mipmap, level))
CUSEAM_ROW(MipmappedArrayGetMemoryRequirements, cuMipmappedArrayGetMemoryRequirements, 11060,
    cuMipmappedArrayGetMemoryRequirements,
    (CUDA_ARRAY_MEMORY_REQUIREMENTS* needs, CUmipmappedArray mipmap, CUdevice device),
    (needs, mipmap, device))
CUSEAM_ROW(MipmappedArrayGetSparseProperties, cuMipmappedArrayGetSparseProperties, 11010,
    cuMipmappedArrayGetSparseProperties,
    (CUDA_ARRAY_SPARSE_PROPERTIES* properties, CUmipmappedArray mipmap), (properties, mipmap))
CUSEAM_STREAM_ROW(MemMapArrayAsync, cuMemMapArrayAsync, 11010, cuMemMapArrayAsync, 11010, ptsz,
    (CUarrayMapInfo* entries, unsigned count, CUstream stream), (entries, count, stream))

// Texture and surface objects.
CUSEAM_ROW(TexObjectCreate, cuTexObjectCreate, 5000, cuTexObjectCreate,
    (CUtexObject* texture, const CUDA_RESOURCE_DESC* resource, const CUDA_TEXTURE_DESC* sampler,
     const CUDA_RESOURCE_VIEW_DESC* view),
    (texture, resource, sampler, view))
CUSEAM_ROW(TexObjectDestroy, cuTexObjectDestroy, 5000, cuTexObjectDestroy,
    (CUtexObject texture), (texture))
CUSEAM_ROW(TexObjectGetResourceDesc, cuTexObjectGetResourceDesc, 5000, cuTexObjectGetResourceDesc,
    (CUDA_RESOURCE_DESC* resource, CUtexObject texture), (resource, texture))
CUSEAM_ROW(TexObjectGetTextureDesc, cuTexObjectGetTextureDesc, 5000, cuTexObjectGetTextureDesc,
    (CUDA_TEXTURE_DESC* sampler, CUtexObject texture), (sampler, texture))
CUSEAM_ROW(TexObjectGetResourceViewDesc, cuTexObjectGetResourceViewDesc, 5000,
    cuTexObjectGetResourceViewDesc,
    (CUDA_RESOURCE_VIEW_DESC* view, CUtexObject texture), (view, texture))
CUSEAM_ROW(SurfObjectCreate, cuSurfObjectCreate, 5000, cuSurfObjectCreate,
    (CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource), (surface, resource))
CUSEAM_ROW(SurfObjectDestroy, cuSurfObjectDestroy, 5000, cuSurfObjectDestroy,
    (CUsurfObject surface), (surface))
CUSEAM_ROW(SurfObjectGetResourceDesc, cuSurfObjectGetResourceDesc, 5000,
    cuSurfObjectGetResourceDesc, (CUDA_RESOURCE_DESC* resource, CUsurfObject surface),
    (resource, surface))
CUSEAM_ROW(DeviceGetTexture1DLinearMaxWidth, cuDeviceGetTexture1DLinearMaxWidth, 11010,
    cuDeviceGetTexture1DLinearMaxWidth,
    (size_t* width, CUarray_format format, unsigned channels, CUdevice device),
    (width, format, channels, device))

// Copies to and from a row of an array.
CUSEAM_STREAM_ROW(MemcpyHtoA, cuMemcpyHtoA, 3020, cuMemcpyHtoA_v2, 7000, ptds,
    (CUarray to, size_t offset, const void* from, size_t size), (to, offset, from, size))
CUSEAM_STREAM_ROW(MemcpyHtoAAsync, cuMemcpyHtoAAsync, 3020, cuMemcpyHtoAAsync_v2, 7000, ptsz,
    (CUarray to, size_t offset, const void* from, size_t size, CUstream stream),
    (to, offset, from, size, stream))
CUSEAM_STREAM_ROW(MemcpyAtoH, cuMemcpyAtoH, 3020, cuMemcpyAtoH_v2, 7000, ptds,
    (void* to, CUarray from, size_t offset, size_t size), (to, from, offset, size))
CUSEAM_STREAM_ROW(MemcpyAtoHAsync, cuMemcpyAtoHAsync, 3020, cuMemcpyAtoHAsync_v2, 7000, ptsz,
    (void* to, CUarray from, size_t offset, size_t size, CUstream stream),
    (to, from, offset, size, stream))
CUSEAM_STREAM_ROW(MemcpyDtoA, cuMemcpyDtoA, 3020, cuMemcpyDtoA_v2, 7000, ptds,
    (CUarray to, size_t offset, CUdeviceptr from, size_t size), (to, offset, from, size))
CUSEAM_STREAM_ROW(MemcpyAtoD, cuMemcpyAtoD, 3020, cuMemcpyAtoD_v2, 7000, ptds,
    (CUdeviceptr to, CUarray from, size_t offset, size_t size), (to, from, offset, size))
CUSEAM_STREAM_ROW(MemcpyAtoA, cuMemcpyAtoA, 3020, cuMemcpyAtoA_v2, 7000, ptds,
    (CUarray to, size_t to_offset, CUarray from, size_t from_offset, size_t size),
    (to, to_offset, from, from_offset, size))

// Copies in three dimensions.
CUSEAM_STREAM_ROW(Memcpy3DPeer, cuMemcpy3DPeer, 4000, cuMemcpy3DPeer, 7000, ptds,
    (const CUDA_MEMCPY3D_PEER* copy), (copy))

// Batches of copies.
CUSEAM_STREAM_ROW(MemcpyBatchAsyncV2, cuMemcpyBatchAsync, 13000, cuMemcpyBatchAsync_v2, 13000, ptsz,
    (CUdeviceptr* to, CUdeviceptr* from, size_t* sizes, size_t count,
     CUmemcpyAttributes* attributes, size_t* starts, size_t attribute_count, CUstream stream),
    (to, from, sizes, count, attributes, starts, attribute_count, stream))
CUSEAM_STREAM_ROW(Memcpy3DBatchAsyncV2, cuMemcpy3DBatchAsync, 13000, cuMemcpy3DBatchAsync_v2, 13000,
    ptsz, (size_t count, CUDA_MEMCPY3D_BATCH_OP* copies, unsigned long long flags, CUstream stream),
    (count, copies, flags, stream))
CUSEAM_STREAM_ROW(MemcpyWithAttributesAsync, cuMemcpyWithAttributesAsync, 13020,
    cuMemcpyWithAttributesAsync, 13020, ptsz,
    (CUdeviceptr to, CUdeviceptr from, size_t size, CUmemcpyAttributes* attributes,
     CUstream stream),
    (to, from, size, attributes, stream))
CUSEAM_STREAM_ROW(Memcpy3DWithAttributesAsync, cuMemcpy3DWithAttributesAsync, 13020,
    cuMemcpy3DWithAttributesAsync, 13020, ptsz,
    (CUDA_MEMCPY3D_BATCH_OP* copy, unsigned long long flags, CUstream stream),
    (copy, flags, stream))
