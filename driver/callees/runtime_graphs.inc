// libcudart's graphs and captures.

CUSEAM_CALLEE(kRuntime, cudaStreamBeginCapture)
CUSEAM_CALLEE(kRuntime, cudaStreamEndCapture)
CUSEAM_CALLEE(kRuntime, cudaStreamIsCapturing)
CUSEAM_CALLEE(kRuntime, cudaThreadExchangeStreamCaptureMode)
CUSEAM_CALLEE(kRuntime, cudaGraphCreate)
CUSEAM_CALLEE(kRuntime, cudaGraphDestroy)
CUSEAM_CALLEE(kRuntime, cudaGraphGetNodes, .arrays = {{"nodes", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphGetRootNodes, .arrays = {{"nodes", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphNodeGetType)
CUSEAM_CALLEE(kRuntime, cudaGraphAddEmptyNode, .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphAddEventRecordNode, .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphAddEventWaitNode, .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphDebugDotPrint)
CUSEAM_CALLEE(kRuntime, cudaGraphInstantiate)
CUSEAM_CALLEE(kRuntime, cudaGraphInstantiateWithFlags)
CUSEAM_CALLEE(kRuntime, cudaGraphUpload)
CUSEAM_CALLEE(kRuntime, cudaGraphLaunch)
CUSEAM_CALLEE(kRuntime, cudaGraphExecDestroy)
CUSEAM_CALLEE(kRuntime, cudaUserObjectCreate)
CUSEAM_CALLEE(kRuntime, cudaUserObjectRetain)
CUSEAM_CALLEE(kRuntime, cudaUserObjectRelease)
CUSEAM_CALLEE(kRuntime, cudaGraphRetainUserObject)
CUSEAM_CALLEE(kRuntime, cudaGraphReleaseUserObject)
CUSEAM_CALLEE(kRuntime, cudaStreamGetCaptureInfo)
CUSEAM_CALLEE(kRuntime, cudaStreamUpdateCaptureDependencies,
    .arrays = {{"dependencies", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphAddDependencies,
    .arrays = {{"from", "count"}, {"to", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphGetEdges,
    .arrays = {{"from", "count"}, {"to", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphNodeGetDependencies,
    .arrays = {{"nodes", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphNodeGetDependentNodes,
    .arrays = {{"nodes", "count"}, {"edges", "count"}})
CUSEAM_OTHER_NAME(cudaStreamGetCaptureInfo_v2, cudaStreamGetCaptureInfo)
