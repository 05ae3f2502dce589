// libcuda's arrays, textures and surfaces, and its 3D and batched copies.

CUSEAM_CALLEE(kCuda, cuArrayCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kArray)
CUSEAM_CALLEE(kCuda, cuArray3DCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kArray)
CUSEAM_CALLEE(kCuda, cuArrayDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .releases = kArray)
CUSEAM_CALLEE(kCuda, cuArrayGetDescriptor)
CUSEAM_CALLEE(kCuda, cuArray3DGetDescriptor)
CUSEAM_CALLEE(kCuda, cuArrayGetPlane)
CUSEAM_CALLEE(kCuda, cuArrayGetMemoryRequirements, .device = {"device"})
CUSEAM_CALLEE(kCuda, cuArrayGetSparseProperties)
CUSEAM_CALLEE(kCuda, cuMipmappedArrayCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kMipmappedArray)
CUSEAM_CALLEE(kCuda, cuMipmappedArrayDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kMipmappedArray)
CUSEAM_CALLEE(kCuda, cuMipmappedArrayGetLevel)
CUSEAM_CALLEE(kCuda, cuMipmappedArrayGetMemoryRequirements, .device = {"device"})
CUSEAM_CALLEE(kCuda, cuMipmappedArrayGetSparseProperties)
CUSEAM_CALLEE(kCuda, cuMemMapArrayAsync, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .arrays = {{"entries", "count"}})
CUSEAM_CALLEE(kCuda, cuTexObjectCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kTexture)
CUSEAM_CALLEE(kCuda, cuTexObjectDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kTexture)
CUSEAM_CALLEE(kCuda, cuTexObjectGetResourceDesc)
CUSEAM_CALLEE(kCuda, cuTexObjectGetTextureDesc)
CUSEAM_CALLEE(kCuda, cuTexObjectGetResourceViewDesc)
CUSEAM_CALLEE(kCuda, cuSurfObjectCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kSurface)
CUSEAM_CALLEE(kCuda, cuSurfObjectDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kSurface)
CUSEAM_CALLEE(kCuda, cuSurfObjectGetResourceDesc)
CUSEAM_CALLEE(kCuda, cuDeviceGetTexture1DLinearMaxWidth, .device = {"device"})
CUSEAM_CALLEE(kCuda, cuMemcpyHtoA, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyHtoAAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyAtoH, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyAtoHAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyDtoA, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyAtoD, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyAtoA, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpy3D, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpy3DAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpy3DPeer, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpy3DPeerAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyBatchAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"to", "count"}, {"from", "count"}, {"sizes", "count"},
               {"attributes", "attribute_count"}, {"starts", "attribute_count"}})
CUSEAM_CALLEE(kCuda, cuMemcpy3DBatchAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"copies", "count"}})
CUSEAM_CALLEE(kCuda, cuMemcpyWithAttributesAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpy3DWithAttributesAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
