// libcuda's graphs and captures.

CUSEAM_CALLEE(kCuda, cuStreamBeginCapture, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamEndCapture, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .creates = kGraph)
CUSEAM_CALLEE(kCuda, cuStreamIsCapturing, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamGetCaptureInfo, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamUpdateCaptureDependencies, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"dependencies", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kCuda, cuThreadExchangeStreamCaptureMode, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuGraphCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kGraph)
CUSEAM_CALLEE(kCuda, cuGraphDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .releases = kGraph)
CUSEAM_CALLEE(kCuda, cuGraphGetNodes, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"nodes", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphGetRootNodes, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"nodes", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphGetEdges, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"from", "count"}, {"to", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphNodeGetType, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuGraphNodeGetDependencies, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"nodes", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphNodeGetDependentNodes, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"nodes", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphInstantiateWithFlags, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kGraphExecutable)
CUSEAM_CALLEE(kCuda, cuGraphUpload, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuGraphLaunch, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .creates = kDeviceMemory)
CUSEAM_CALLEE(kCuda, cuGraphExecDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kGraphExecutable)
CUSEAM_CALLEE(kCuda, cuGraphAddEmptyNode, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphAddEventRecordNode, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphAddEventWaitNode, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphAddMemsetNode, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphMemsetNodeGetParams, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuGraphAddDependencies, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"from", "count"}, {"to", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphDebugDotPrint, .sweep_error = CUDA_ERROR_OPERATING_SYSTEM)
CUSEAM_CALLEE(kCuda, cuUserObjectCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY)
CUSEAM_CALLEE(kCuda, cuUserObjectRetain, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_CALLEE(kCuda, cuUserObjectRelease, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_CALLEE(kCuda, cuGraphRetainUserObject, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_CALLEE(kCuda, cuGraphReleaseUserObject, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_OTHER_NAME(cuGraphInstantiate, cuGraphInstantiateWithFlags)
