// The part of other_entry_points.inc that is about graphs and captures.

CUSEAM_ROW(GraphAddMemsetNode, cuGraphAddMemsetNode, 10000, cuGraphAddMemsetNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext context),
    (node, graph, dependencies, count, parameters, context))
CUSEAM_ROW(GraphMemsetNodeGetParams, cuGraphMemsetNodeGetParams, 10000, cuGraphMemsetNodeGetParams,
    (CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_STREAM_ROW(StreamBeginCaptureV1, cuStreamBeginCapture, 10000, cuStreamBeginCapture, 10000,
    ptsz,
    (CUstream stream), (stream))
CUSEAM_STREAM_ROW(StreamGetCaptureInfoV1, cuStreamGetCaptureInfo, 10010, cuStreamGetCaptureInfo,
    10010, ptsz,
    (CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id), (stream, status, id))
CUSEAM_ROW(GraphInstantiateV1, cuGraphInstantiate, 10000, cuGraphInstantiate,
    (CUgraphExec* executable, CUgraph graph, CUgraphNode* failed_node, char* log, size_t log_size),
    (executable, graph, failed_node, log, log_size))
CUSEAM_ROW(GraphInstantiateV2, cuGraphInstantiate, 11000, cuGraphInstantiate_v2,
    (CUgraphExec* executable, CUgraph graph, CUgraphNode* failed_node, char* log, size_t log_size),
    (executable, graph, failed_node, log, log_size))
CUSEAM_STREAM_ROW(StreamGetCaptureInfoV3, cuStreamGetCaptureInfo, 12030, cuStreamGetCaptureInfo_v3,
    12030, ptsz,
    (CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
     const CUgraphNode** dependencies, const CUgraphEdgeData** edges, size_t* count),
    (stream, status, id, graph, dependencies, edges, count))
CUSEAM_STREAM_ROW(StreamUpdateCaptureDependenciesV2, cuStreamUpdateCaptureDependencies, 12030,
    cuStreamUpdateCaptureDependencies_v2, 12030, ptsz,
    (CUstream stream, CUgraphNode* dependencies, const CUgraphEdgeData* edges, size_t count,
     unsigned flags),
    (stream, dependencies, edges, count, flags))
CUSEAM_ROW(GraphAddDependenciesV2, cuGraphAddDependencies, 12030, cuGraphAddDependencies_v2,
    (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, const CUgraphEdgeData* edges,
     size_t count),
    (graph, from, to, edges, count))
CUSEAM_ROW(GraphGetEdgesV2, cuGraphGetEdges, 12030, cuGraphGetEdges_v2,
    (CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* edges, size_t* count),
    (graph, from, to, edges, count))
CUSEAM_ROW(GraphNodeGetDependenciesV2, cuGraphNodeGetDependencies, 12030,
    cuGraphNodeGetDependencies_v2,
    (CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count),
    (node, nodes, edges, count))
CUSEAM_ROW(GraphNodeGetDependentNodesV2, cuGraphNodeGetDependentNodes, 12030,
    cuGraphNodeGetDependentNodes_v2,
    (CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count),
    (node, nodes, edges, count))
