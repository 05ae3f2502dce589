// The part of entry_points.inc that is about graphs and captures.

CUSEAM_CONTEXT_ROW(cudaStreamBeginCapture, StreamBeginCapture,
    (CUstream stream, CUstreamCaptureMode mode), (stream, mode))
CUSEAM_CONTEXT_ROW(cudaStreamEndCapture, StreamEndCapture,
    (CUstream stream, CUgraph* graph), (stream, graph))
CUSEAM_CONTEXT_ROW(cudaStreamIsCapturing, StreamIsCapturing,
    (CUstream stream, CUstreamCaptureStatus* status), (stream, status))
CUSEAM_CONTEXT_ROW(cudaThreadExchangeStreamCaptureMode, ThreadExchangeStreamCaptureMode,
    (CUstreamCaptureMode* mode), (mode))
CUSEAM_CONTEXT_ROW(cudaGraphCreate, GraphCreate, (CUgraph* graph, unsigned flags), (graph, flags))
CUSEAM_CONTEXT_ROW(cudaGraphDestroy, GraphDestroy, (CUgraph graph), (graph))
CUSEAM_CONTEXT_ROW(cudaGraphGetNodes, GraphGetNodes,
    (CUgraph graph, CUgraphNode* nodes, size_t* count), (graph, nodes, count))
CUSEAM_CONTEXT_ROW(cudaGraphGetRootNodes, GraphGetRootNodes,
    (CUgraph graph, CUgraphNode* nodes, size_t* count), (graph, nodes, count))
CUSEAM_CONTEXT_ROW(cudaGraphNodeGetType, GraphNodeGetType,
    (CUgraphNode node, CUgraphNodeType* type), (node, type))
CUSEAM_CONTEXT_ROW(cudaGraphAddEmptyNode, GraphAddEmptyNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count),
    (node, graph, dependencies, count))
CUSEAM_CONTEXT_ROW(cudaGraphAddEventRecordNode, GraphAddEventRecordNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUevent event),
    (node, graph, dependencies, count, event))
CUSEAM_CONTEXT_ROW(cudaGraphAddEventWaitNode, GraphAddEventWaitNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUevent event),
    (node, graph, dependencies, count, event))
CUSEAM_CONTEXT_ROW(cudaGraphDebugDotPrint, GraphDebugDotPrint,
    (CUgraph graph, const char* path, unsigned flags), (graph, path, flags))
CUSEAM_CONTEXT_ROW(cudaGraphInstantiate, GraphInstantiateWithFlags,
    (CUgraphExec* executable, CUgraph graph, unsigned long long flags), (executable, graph, flags))
CUSEAM_CONTEXT_ROW(cudaGraphInstantiateWithFlags, GraphInstantiateWithFlags,
    (CUgraphExec* executable, CUgraph graph, unsigned long long flags), (executable, graph, flags))
CUSEAM_CONTEXT_ROW(cudaGraphUpload, GraphUpload,
    (CUgraphExec executable, CUstream stream), (executable, stream))
CUSEAM_CONTEXT_ROW(cudaGraphLaunch, GraphLaunch,
    (CUgraphExec executable, CUstream stream), (executable, stream))
CUSEAM_CONTEXT_ROW(cudaGraphExecDestroy, GraphExecDestroy, (CUgraphExec executable), (executable))
CUSEAM_CONTEXT_ROW(cudaUserObjectCreate, UserObjectCreate,
    (CUuserObject* object, void* data, CUhostFn destroy, unsigned references, unsigned flags),
    (object, data, destroy, references, flags))
CUSEAM_CONTEXT_ROW(cudaUserObjectRetain, UserObjectRetain,
    (CUuserObject object, unsigned count), (object, count))
CUSEAM_CONTEXT_ROW(cudaUserObjectRelease, UserObjectRelease,
    (CUuserObject object, unsigned count), (object, count))
CUSEAM_CONTEXT_ROW(cudaGraphRetainUserObject, GraphRetainUserObject,
    (CUgraph graph, CUuserObject object, unsigned count, unsigned flags),
    (graph, object, count, flags))
CUSEAM_CONTEXT_ROW(cudaGraphReleaseUserObject, GraphReleaseUserObject,
    (CUgraph graph, CUuserObject object, unsigned count), (graph, object, count))

#if CUSEAM_RUNTIME_MAJOR != 13
CUSEAM_CONTEXT_ROW(cudaStreamGetCaptureInfo, StreamGetCaptureInfoV1,
    (CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id), (stream, status, id))
CUSEAM_CONTEXT_ROW(cudaStreamGetCaptureInfo_v2, StreamGetCaptureInfo,
    (CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
     const CUgraphNode** dependencies, size_t* count),
    (stream, status, id, graph, dependencies, count))
CUSEAM_CONTEXT_ROW(cudaStreamUpdateCaptureDependencies, StreamUpdateCaptureDependencies,
    (CUstream stream, CUgraphNode* dependencies, size_t count, unsigned flags),
    (stream, dependencies, count, flags))
CUSEAM_CONTEXT_ROW(cudaGraphAddDependencies, GraphAddDependencies,
    (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, size_t count),
    (graph, from, to, count))
CUSEAM_CONTEXT_ROW(cudaGraphGetEdges, GraphGetEdges,
    (CUgraph graph, CUgraphNode* from, CUgraphNode* to, size_t* count), (graph, from, to, count))
CUSEAM_CONTEXT_ROW(cudaGraphNodeGetDependencies, GraphNodeGetDependencies,
    (CUgraphNode node, CUgraphNode* nodes, size_t* count), (node, nodes, count))
CUSEAM_CONTEXT_ROW(cudaGraphNodeGetDependentNodes, GraphNodeGetDependentNodes,
    (CUgraphNode node, CUgraphNode* nodes, size_t* count), (node, nodes, count))
#endif

#if CUSEAM_RUNTIME_MAJOR != 12
CUSEAM_CONTEXT_ROW(cudaStreamGetCaptureInfo, StreamGetCaptureInfoV3,
    (CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
     const CUgraphNode** dependencies, const CUgraphEdgeData** edges, size_t* count),
    (stream, status, id, graph, dependencies, edges, count))
CUSEAM_CONTEXT_ROW(cudaStreamUpdateCaptureDependencies, StreamUpdateCaptureDependenciesV2,
    (CUstream stream, CUgraphNode* dependencies, const CUgraphEdgeData* edges, size_t count,
     unsigned flags),
    (stream, dependencies, edges, count, flags))
CUSEAM_CONTEXT_ROW(cudaGraphAddDependencies, GraphAddDependenciesV2,
    (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, const CUgraphEdgeData* edges,
     size_t count),
    (graph, from, to, edges, count))
CUSEAM_CONTEXT_ROW(cudaGraphGetEdges, GraphGetEdgesV2,
    (CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* edges, size_t* count),
    (graph, from, to, edges, count))
CUSEAM_CONTEXT_ROW(cudaGraphNodeGetDependencies, GraphNodeGetDependenciesV2,
    (CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count),
    (node, nodes, edges, count))
CUSEAM_CONTEXT_ROW(cudaGraphNodeGetDependentNodes, GraphNodeGetDependentNodesV2,
    (CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count),
    (node, nodes, edges, count))
#endif
