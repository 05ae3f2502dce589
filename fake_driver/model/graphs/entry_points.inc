// The part of other_entry_points.inc that is about graphs and captures.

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
CUSEAM_ROW(GraphAddNodeV3, cuGraphAddNode, 13040, cuGraphAddNode_v3,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
     const CUgraphEdgeData* edges, size_t count, CUgraphNodeParams* parameters),
    (node, graph, dependencies, edges, count, parameters))
CUSEAM_ROW(GraphNodeSetParamsV2, cuGraphNodeSetParams, 13040, cuGraphNodeSetParams_v2,
    (CUgraphNode node, CUgraphNodeParams* parameters), (node, parameters))
CUSEAM_ROW(GraphAddNodeV1, cuGraphAddNode, 12020, cuGraphAddNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUgraphNodeParams* parameters),
    (node, graph, dependencies, count, parameters))
CUSEAM_ROW(GraphAddKernelNodeV1, cuGraphAddKernelNode, 10000, cuGraphAddKernelNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     const CUDA_KERNEL_NODE_PARAMS_v1* parameters),
    (node, graph, dependencies, count, parameters))
CUSEAM_ROW(GraphKernelNodeGetParamsV1, cuGraphKernelNodeGetParams, 10000,
    cuGraphKernelNodeGetParams,
    (CUgraphNode node, CUDA_KERNEL_NODE_PARAMS_v1* parameters), (node, parameters))
CUSEAM_ROW(GraphKernelNodeSetParamsV1, cuGraphKernelNodeSetParams, 10000,
    cuGraphKernelNodeSetParams,
    (CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS_v1* parameters), (node, parameters))
CUSEAM_ROW(GraphExecKernelNodeSetParamsV1, cuGraphExecKernelNodeSetParams, 10010,
    cuGraphExecKernelNodeSetParams,
    (CUgraphExec executable, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS_v1* parameters),
    (executable, node, parameters))
CUSEAM_ROW(GraphExecUpdateV1, cuGraphExecUpdate, 10020, cuGraphExecUpdate,
    (CUgraphExec executable, CUgraph graph, CUgraphNode* failed_node,
     CUgraphExecUpdateResult* result),
    (executable, graph, failed_node, result))
CUSEAM_ROW(GraphRemoveDependenciesV2, cuGraphRemoveDependencies, 12030,
    cuGraphRemoveDependencies_v2,
    (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, const CUgraphEdgeData* edges,
     size_t count),
    (graph, from, to, edges, count))
CUSEAM_ROW(GraphNodeGetParams, cuGraphNodeGetParams, 13020, cuGraphNodeGetParams,
    (CUgraphNode node, CUgraphNodeParams* parameters), (node, parameters))
CUSEAM_ROW(GraphKernelNodeGetAttribute, cuGraphKernelNodeGetAttribute, 11000,
    cuGraphKernelNodeGetAttribute,
    (CUgraphNode node, CUkernelNodeAttrID attribute, CUkernelNodeAttrValue* value),
    (node, attribute, value))
CUSEAM_ROW(GraphKernelNodeCopyAttributes, cuGraphKernelNodeCopyAttributes, 11000,
    cuGraphKernelNodeCopyAttributes,
    (CUgraphNode to, CUgraphNode from), (to, from))
CUSEAM_ROW(GraphMemcpyNodeGetParams, cuGraphMemcpyNodeGetParams, 10000, cuGraphMemcpyNodeGetParams,
    (CUgraphNode node, CUDA_MEMCPY3D* parameters), (node, parameters))
CUSEAM_ROW(GraphMemcpyNodeSetParams, cuGraphMemcpyNodeSetParams, 10000, cuGraphMemcpyNodeSetParams,
    (CUgraphNode node, const CUDA_MEMCPY3D* parameters), (node, parameters))
CUSEAM_ROW(GraphMemsetNodeSetParams, cuGraphMemsetNodeSetParams, 10000, cuGraphMemsetNodeSetParams,
    (CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_ROW(GraphHostNodeGetParams, cuGraphHostNodeGetParams, 10000, cuGraphHostNodeGetParams,
    (CUgraphNode node, CUDA_HOST_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_ROW(GraphHostNodeSetParams, cuGraphHostNodeSetParams, 10000, cuGraphHostNodeSetParams,
    (CUgraphNode node, const CUDA_HOST_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_ROW(GraphExecHostNodeSetParams, cuGraphExecHostNodeSetParams, 10020,
    cuGraphExecHostNodeSetParams,
    (CUgraphExec executable, CUgraphNode node, const CUDA_HOST_NODE_PARAMS* parameters),
    (executable, node, parameters))
CUSEAM_ROW(GraphAddBatchMemOpNode, cuGraphAddBatchMemOpNode, 11070, cuGraphAddBatchMemOpNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     const CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters),
    (node, graph, dependencies, count, parameters))
CUSEAM_ROW(GraphBatchMemOpNodeGetParams, cuGraphBatchMemOpNodeGetParams, 11070,
    cuGraphBatchMemOpNodeGetParams,
    (CUgraphNode node, CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_ROW(GraphBatchMemOpNodeSetParams, cuGraphBatchMemOpNodeSetParams, 11070,
    cuGraphBatchMemOpNodeSetParams,
    (CUgraphNode node, const CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_ROW(GraphExecBatchMemOpNodeSetParams, cuGraphExecBatchMemOpNodeSetParams, 11070,
    cuGraphExecBatchMemOpNodeSetParams,
    (CUgraphExec executable, CUgraphNode node, const CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters),
    (executable, node, parameters))
CUSEAM_ROW(GraphEventRecordNodeGetEvent, cuGraphEventRecordNodeGetEvent, 11010,
    cuGraphEventRecordNodeGetEvent,
    (CUgraphNode node, CUevent* event), (node, event))
CUSEAM_ROW(GraphEventRecordNodeSetEvent, cuGraphEventRecordNodeSetEvent, 11010,
    cuGraphEventRecordNodeSetEvent,
    (CUgraphNode node, CUevent event), (node, event))
CUSEAM_ROW(GraphExecEventRecordNodeSetEvent, cuGraphExecEventRecordNodeSetEvent, 11010,
    cuGraphExecEventRecordNodeSetEvent,
    (CUgraphExec executable, CUgraphNode node, CUevent event), (executable, node, event))
CUSEAM_ROW(GraphEventWaitNodeGetEvent, cuGraphEventWaitNodeGetEvent, 11010,
    cuGraphEventWaitNodeGetEvent,
    (CUgraphNode node, CUevent* event), (node, event))
CUSEAM_ROW(GraphEventWaitNodeSetEvent, cuGraphEventWaitNodeSetEvent, 11010,
    cuGraphEventWaitNodeSetEvent,
    (CUgraphNode node, CUevent event), (node, event))
CUSEAM_ROW(GraphExecEventWaitNodeSetEvent, cuGraphExecEventWaitNodeSetEvent, 11010,
    cuGraphExecEventWaitNodeSetEvent,
    (CUgraphExec executable, CUgraphNode node, CUevent event), (executable, node, event))
CUSEAM_ROW(GraphChildGraphNodeGetGraph, cuGraphChildGraphNodeGetGraph, 10000,
    cuGraphChildGraphNodeGetGraph,
    (CUgraphNode node, CUgraph* child), (node, child))
CUSEAM_ROW(GraphMemAllocNodeGetParams, cuGraphMemAllocNodeGetParams, 11040,
    cuGraphMemAllocNodeGetParams,
    (CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_ROW(GraphMemFreeNodeGetParams, cuGraphMemFreeNodeGetParams, 11040,
    cuGraphMemFreeNodeGetParams,
    (CUgraphNode node, CUdeviceptr* address), (node, address))
CUSEAM_ROW(GraphNodeFindInClone, cuGraphNodeFindInClone, 10000, cuGraphNodeFindInClone,
    (CUgraphNode* node, CUgraphNode original, CUgraph clone), (node, original, clone))
CUSEAM_ROW(GraphNodeGetEnabled, cuGraphNodeGetEnabled, 11060, cuGraphNodeGetEnabled,
    (CUgraphExec executable, CUgraphNode node, unsigned* is_enabled),
    (executable, node, is_enabled))
CUSEAM_ROW(GraphExecGetFlags, cuGraphExecGetFlags, 12000, cuGraphExecGetFlags,
    (CUgraphExec executable, cuuint64_t* flags), (executable, flags))
CUSEAM_ROW(GraphGetId, cuGraphGetId, 13010, cuGraphGetId,
    (CUgraph graph, unsigned* id), (graph, id))
CUSEAM_ROW(GraphExecGetId, cuGraphExecGetId, 13010, cuGraphExecGetId,
    (CUgraphExec executable, unsigned* id), (executable, id))
CUSEAM_ROW(GraphNodeGetLocalId, cuGraphNodeGetLocalId, 13010, cuGraphNodeGetLocalId,
    (CUgraphNode node, unsigned* id), (node, id))
CUSEAM_ROW(GraphNodeGetToolsId, cuGraphNodeGetToolsId, 13010, cuGraphNodeGetToolsId,
    (CUgraphNode node, unsigned long long* id), (node, id))
CUSEAM_ROW(GraphNodeGetContainingGraph, cuGraphNodeGetContainingGraph, 13010,
    cuGraphNodeGetContainingGraph,
    (CUgraphNode node, CUgraph* graph), (node, graph))
CUSEAM_ROW(DeviceGetGraphMemAttribute, cuDeviceGetGraphMemAttribute, 11040,
    cuDeviceGetGraphMemAttribute,
    (CUdevice device, CUgraphMem_attribute attribute, void* value), (device, attribute, value))
CUSEAM_ROW(DeviceSetGraphMemAttribute, cuDeviceSetGraphMemAttribute, 11040,
    cuDeviceSetGraphMemAttribute,
    (CUdevice device, CUgraphMem_attribute attribute, void* value), (device, attribute, value))
CUSEAM_ROW(DeviceGraphMemTrim, cuDeviceGraphMemTrim, 11040, cuDeviceGraphMemTrim,
    (CUdevice device), (device))
