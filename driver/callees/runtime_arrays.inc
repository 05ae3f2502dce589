// libcudart's arrays, textures and surfaces, and its 3D and batched copies.

CUSEAM_CALLEE(kRuntime, cudaArrayGetInfo)
CUSEAM_CALLEE(kRuntime, cudaMemcpyBatchAsync,
    .arrays = {{"to", "count"}, {"from", "count"}, {"sizes", "count"},
               {"attributes", "attribute_count"}, {"starts", "attribute_count"}})
