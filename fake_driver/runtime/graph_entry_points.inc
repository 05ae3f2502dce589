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
CUSEAM_RUNTIME_ROW(cudaGraphNodeSetParams, GraphNodeSetParams,
    (CUgraphNode node, CUgraphNodeParams* parameters), (node, parameters))
CUSEAM_RUNTIME_ROW(cudaGraphExecNodeSetParams, GraphExecNodeSetParams,
    (CUgraphExec executable, CUgraphNode node, CUgraphNodeParams* parameters),
    (executable, node, parameters))
CUSEAM_RUNTIME_ROW(cudaGraphConditionalHandleCreate, GraphConditionalHandleCreate,
    (CUgraphConditionalHandle* handle, CUgraph graph, unsigned value, unsigned flags),
    (handle, graph, value, flags))
CUSEAM_RUNTIME_ROW(cudaGraphAddKernelNode, GraphAddKernelNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     const KernelNode* parameters),
    (node, graph, dependencies, count, parameters))
CUSEAM_RUNTIME_ROW(cudaGraphKernelNodeGetParams, GraphKernelNodeGetParams,
    (CUgraphNode node, KernelNode* parameters), (node, parameters))
CUSEAM_RUNTIME_ROW(cudaGraphKernelNodeSetParams, GraphKernelNodeSetParams,
    (CUgraphNode node, const KernelNode* parameters), (node, parameters))
CUSEAM_RUNTIME_ROW(cudaGraphExecKernelNodeSetParams, GraphExecKernelNodeSetParams,
    (CUgraphExec executable, CUgraphNode node, const KernelNode* parameters),
    (executable, node, parameters))
CUSEAM_RUNTIME_ROW(cudaGraphAddMemsetNode, GraphAddMemsetNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     const CUDA_MEMSET_NODE_PARAMS* parameters),
    (node, graph, dependencies, count, parameters))
CUSEAM_RUNTIME_ROW(cudaGraphExecMemsetNodeSetParams, GraphExecMemsetNodeSetParams,
    (CUgraphExec executable, CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* parameters),
    (executable, node, parameters))
CUSEAM_RUNTIME_ROW(cudaGraphMemcpyNodeGetParams, GraphMemcpyNodeGetParams,
    (CUgraphNode node, Copy3D* copy), (node, copy))
CUSEAM_RUNTIME_ROW(cudaGraphAddMemcpyNode, GraphAddMemcpyNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     const Copy3D* copy),
    (node, graph, dependencies, count, copy))
CUSEAM_RUNTIME_ROW(cudaGraphMemcpyNodeSetParams, GraphMemcpyNodeSetParams,
    (CUgraphNode node, const Copy3D* copy), (node, copy))
CUSEAM_RUNTIME_ROW(cudaGraphExecMemcpyNodeSetParams, GraphExecMemcpyNodeSetParams,
    (CUgraphExec executable, CUgraphNode node, const Copy3D* copy), (executable, node, copy))
CUSEAM_RUNTIME_ROW(cudaGraphAddMemcpyNode1D, GraphAddMemcpyNode1D,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUdeviceptr to, CUdeviceptr from, size_t size, Direction direction),
    (node, graph, dependencies, count, to, from, size, direction))
CUSEAM_RUNTIME_ROW(cudaGraphMemcpyNodeSetParams1D, GraphMemcpyNodeSetParams1D,
    (CUgraphNode node, CUdeviceptr to, CUdeviceptr from, size_t size, Direction direction),
    (node, to, from, size, direction))
CUSEAM_RUNTIME_ROW(cudaGraphExecMemcpyNodeSetParams1D, GraphExecMemcpyNodeSetParams1D,
    (CUgraphExec executable, CUgraphNode node, CUdeviceptr to, CUdeviceptr from, size_t size,
     Direction direction),
    (executable, node, to, from, size, direction))
CUSEAM_RUNTIME_ROW(cudaGraphAddMemcpyNodeToSymbol, GraphAddMemcpyNodeToSymbol,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     const void* symbol, CUdeviceptr from, size_t size, size_t offset, Direction direction),
    (node, graph, dependencies, count, symbol, from, size, offset, direction))
CUSEAM_RUNTIME_ROW(cudaGraphMemcpyNodeSetParamsToSymbol, GraphMemcpyNodeSetParamsToSymbol,
    (CUgraphNode node, const void* symbol, CUdeviceptr from, size_t size, size_t offset,
     Direction direction),
    (node, symbol, from, size, offset, direction))
CUSEAM_RUNTIME_ROW(cudaGraphExecMemcpyNodeSetParamsToSymbol, GraphExecMemcpyNodeSetParamsToSymbol,
    (CUgraphExec executable, CUgraphNode node, const void* symbol, CUdeviceptr from, size_t size,
     size_t offset, Direction direction),
    (executable, node, symbol, from, size, offset, direction))
CUSEAM_RUNTIME_ROW(cudaGraphAddMemcpyNodeFromSymbol, GraphAddMemcpyNodeFromSymbol,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUdeviceptr to, const void* symbol, size_t size, size_t offset, Direction direction),
    (node, graph, dependencies, count, to, symbol, size, offset, direction))
CUSEAM_RUNTIME_ROW(cudaGraphMemcpyNodeSetParamsFromSymbol, GraphMemcpyNodeSetParamsFromSymbol,
    (CUgraphNode node, CUdeviceptr to, const void* symbol, size_t size, size_t offset,
     Direction direction),
    (node, to, symbol, size, offset, direction))
CUSEAM_RUNTIME_ROW(cudaGraphExecMemcpyNodeSetParamsFromSymbol,
    GraphExecMemcpyNodeSetParamsFromSymbol,
    (CUgraphExec executable, CUgraphNode node, CUdeviceptr to, const void* symbol, size_t size,
     size_t offset, Direction direction),
    (executable, node, to, symbol, size, offset, direction))
CUSEAM_CONTEXT_ROW(cudaGraphKernelNodeGetAttribute, GraphKernelNodeGetAttribute,
    (CUgraphNode node, CUkernelNodeAttrID attribute, CUkernelNodeAttrValue* value),
    (node, attribute, value))
CUSEAM_CONTEXT_ROW(cudaGraphKernelNodeSetAttribute, GraphKernelNodeSetAttribute,
    (CUgraphNode node, CUkernelNodeAttrID attribute, const CUkernelNodeAttrValue* value),
    (node, attribute, value))
CUSEAM_CONTEXT_ROW(cudaGraphKernelNodeCopyAttributes, GraphKernelNodeCopyAttributes,
    (CUgraphNode to, CUgraphNode from), (to, from))
CUSEAM_CONTEXT_ROW(cudaGraphMemsetNodeGetParams, GraphMemsetNodeGetParams,
    (CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_CONTEXT_ROW(cudaGraphMemsetNodeSetParams, GraphMemsetNodeSetParams,
    (CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_CONTEXT_ROW(cudaGraphAddHostNode, GraphAddHostNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     const CUDA_HOST_NODE_PARAMS* parameters),
    (node, graph, dependencies, count, parameters))
CUSEAM_CONTEXT_ROW(cudaGraphHostNodeGetParams, GraphHostNodeGetParams,
    (CUgraphNode node, CUDA_HOST_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_CONTEXT_ROW(cudaGraphHostNodeSetParams, GraphHostNodeSetParams,
    (CUgraphNode node, const CUDA_HOST_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_CONTEXT_ROW(cudaGraphExecHostNodeSetParams, GraphExecHostNodeSetParams,
    (CUgraphExec executable, CUgraphNode node, const CUDA_HOST_NODE_PARAMS* parameters),
    (executable, node, parameters))
CUSEAM_CONTEXT_ROW(cudaGraphEventRecordNodeGetEvent, GraphEventRecordNodeGetEvent,
    (CUgraphNode node, CUevent* event), (node, event))
CUSEAM_CONTEXT_ROW(cudaGraphEventRecordNodeSetEvent, GraphEventRecordNodeSetEvent,
    (CUgraphNode node, CUevent event), (node, event))
CUSEAM_CONTEXT_ROW(cudaGraphExecEventRecordNodeSetEvent, GraphExecEventRecordNodeSetEvent,
    (CUgraphExec executable, CUgraphNode node, CUevent event), (executable, node, event))
CUSEAM_CONTEXT_ROW(cudaGraphEventWaitNodeGetEvent, GraphEventWaitNodeGetEvent,
    (CUgraphNode node, CUevent* event), (node, event))
CUSEAM_CONTEXT_ROW(cudaGraphEventWaitNodeSetEvent, GraphEventWaitNodeSetEvent,
    (CUgraphNode node, CUevent event), (node, event))
CUSEAM_CONTEXT_ROW(cudaGraphExecEventWaitNodeSetEvent, GraphExecEventWaitNodeSetEvent,
    (CUgraphExec executable, CUgraphNode node, CUevent event), (executable, node, event))
CUSEAM_CONTEXT_ROW(cudaGraphAddChildGraphNode, GraphAddChildGraphNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUgraph child),
    (node, graph, dependencies, count, child))
CUSEAM_CONTEXT_ROW(cudaGraphChildGraphNodeGetGraph, GraphChildGraphNodeGetGraph,
    (CUgraphNode node, CUgraph* child), (node, child))
CUSEAM_CONTEXT_ROW(cudaGraphExecChildGraphNodeSetParams, GraphExecChildGraphNodeSetParams,
    (CUgraphExec executable, CUgraphNode node, CUgraph child), (executable, node, child))
CUSEAM_CONTEXT_ROW(cudaGraphAddMemAllocNode, GraphAddMemAllocNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUDA_MEM_ALLOC_NODE_PARAMS* parameters),
    (node, graph, dependencies, count, parameters))
CUSEAM_CONTEXT_ROW(cudaGraphMemAllocNodeGetParams, GraphMemAllocNodeGetParams,
    (CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_CONTEXT_ROW(cudaGraphAddMemFreeNode, GraphAddMemFreeNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUdeviceptr address),
    (node, graph, dependencies, count, address))
CUSEAM_CONTEXT_ROW(cudaGraphMemFreeNodeGetParams, GraphMemFreeNodeGetParams,
    (CUgraphNode node, CUdeviceptr* address), (node, address))
CUSEAM_CONTEXT_ROW(cudaGraphClone, GraphClone,
    (CUgraph* clone, CUgraph original), (clone, original))
CUSEAM_CONTEXT_ROW(cudaGraphNodeFindInClone, GraphNodeFindInClone,
    (CUgraphNode* node, CUgraphNode original, CUgraph clone), (node, original, clone))
CUSEAM_CONTEXT_ROW(cudaGraphDestroyNode, GraphDestroyNode, (CUgraphNode node), (node))
CUSEAM_CONTEXT_ROW(cudaGraphInstantiateWithParams, GraphInstantiateWithParams,
    (CUgraphExec* executable, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS* parameters),
    (executable, graph, parameters))
CUSEAM_CONTEXT_ROW(cudaGraphExecGetFlags, GraphExecGetFlags,
    (CUgraphExec executable, cuuint64_t* flags), (executable, flags))
CUSEAM_CONTEXT_ROW(cudaGraphExecUpdate, GraphExecUpdate,
    (CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo* details),
    (executable, graph, details))
CUSEAM_CONTEXT_ROW(cudaGraphNodeGetEnabled, GraphNodeGetEnabled,
    (CUgraphExec executable, CUgraphNode node, unsigned* is_enabled),
    (executable, node, is_enabled))
CUSEAM_CONTEXT_ROW(cudaGraphNodeSetEnabled, GraphNodeSetEnabled,
    (CUgraphExec executable, CUgraphNode node, unsigned is_enabled), (executable, node, is_enabled))
CUSEAM_CONTEXT_ROW(cudaStreamBeginCaptureToGraph, StreamBeginCaptureToGraph,
    (CUstream stream, CUgraph graph, const CUgraphNode* dependencies, const CUgraphEdgeData* edges,
     size_t count, CUstreamCaptureMode mode),
    (stream, graph, dependencies, edges, count, mode))
CUSEAM_CONTEXT_ROW(cudaDeviceGetGraphMemAttribute, DeviceGetGraphMemAttribute,
    (int device, CUgraphMem_attribute attribute, void* value), (device, attribute, value))
CUSEAM_CONTEXT_ROW(cudaDeviceSetGraphMemAttribute, DeviceSetGraphMemAttribute,
    (int device, CUgraphMem_attribute attribute, void* value), (device, attribute, value))
CUSEAM_CONTEXT_ROW(cudaDeviceGraphMemTrim, DeviceGraphMemTrim, (int device), (device))

#if CUSEAM_RUNTIME_MAJOR != 13
CUSEAM_RUNTIME_ROW(cudaGraphAddNode, GraphAddNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUgraphNodeParams* parameters),
    (node, graph, dependencies, count, parameters))
CUSEAM_RUNTIME_ROW(cudaGraphAddNode_v2, GraphAddNodeWithEdges,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
     const CUgraphEdgeData* edges, size_t count, CUgraphNodeParams* parameters),
    (node, graph, dependencies, edges, count, parameters))
CUSEAM_CONTEXT_ROW(cudaGraphRemoveDependencies, GraphRemoveDependencies,
    (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, size_t count),
    (graph, from, to, count))
CUSEAM_CONTEXT_ROW(cudaGraphRemoveDependencies_v2, GraphRemoveDependenciesV2,
    (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, const CUgraphEdgeData* edges,
     size_t count),
    (graph, from, to, edges, count))
CUSEAM_CONTEXT_ROW(cudaGraphAddDependencies_v2, GraphAddDependenciesV2,
    (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, const CUgraphEdgeData* edges,
     size_t count),
    (graph, from, to, edges, count))
CUSEAM_CONTEXT_ROW(cudaGraphGetEdges_v2, GraphGetEdgesV2,
    (CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* edges, size_t* count),
    (graph, from, to, edges, count))
CUSEAM_CONTEXT_ROW(cudaGraphNodeGetDependencies_v2, GraphNodeGetDependenciesV2,
    (CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count),
    (node, nodes, edges, count))
CUSEAM_CONTEXT_ROW(cudaGraphNodeGetDependentNodes_v2, GraphNodeGetDependentNodesV2,
    (CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count),
    (node, nodes, edges, count))
CUSEAM_CONTEXT_ROW(cudaStreamGetCaptureInfo_v3, StreamGetCaptureInfoV3,
    (CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
     const CUgraphNode** dependencies, const CUgraphEdgeData** edges, size_t* count),
    (stream, status, id, graph, dependencies, edges, count))
CUSEAM_CONTEXT_ROW(cudaStreamUpdateCaptureDependencies_v2, StreamUpdateCaptureDependenciesV2,
    (CUstream stream, CUgraphNode* dependencies, const CUgraphEdgeData* edges, size_t count,
     unsigned flags),
    (stream, dependencies, edges, count, flags))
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
CUSEAM_RUNTIME_ROW(cudaGraphAddNode, GraphAddNodeWithEdges,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
     const CUgraphEdgeData* edges, size_t count, CUgraphNodeParams* parameters),
    (node, graph, dependencies, edges, count, parameters))
CUSEAM_RUNTIME_ROW(cudaGraphNodeGetParams, GraphNodeGetParams,
    (CUgraphNode node, CUgraphNodeParams* parameters), (node, parameters))
CUSEAM_RUNTIME_ROW(cudaGraphConditionalHandleCreate_v2, GraphConditionalHandleCreateIn,
    (CUgraphConditionalHandle* handle, CUgraph graph, CUcontext context, unsigned value,
     unsigned flags),
    (handle, graph, context, value, flags))
CUSEAM_CONTEXT_ROW(cudaGraphRemoveDependencies, GraphRemoveDependenciesV2,
    (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, const CUgraphEdgeData* edges,
     size_t count),
    (graph, from, to, edges, count))
CUSEAM_CONTEXT_ROW(cudaGraphGetId, GraphGetId, (CUgraph graph, unsigned* id), (graph, id))
CUSEAM_CONTEXT_ROW(cudaGraphExecGetId, GraphExecGetId,
    (CUgraphExec executable, unsigned* id), (executable, id))
CUSEAM_CONTEXT_ROW(cudaGraphNodeGetLocalId, GraphNodeGetLocalId,
    (CUgraphNode node, unsigned* id), (node, id))
CUSEAM_CONTEXT_ROW(cudaGraphNodeGetToolsId, GraphNodeGetToolsId,
    (CUgraphNode node, unsigned long long* id), (node, id))
CUSEAM_CONTEXT_ROW(cudaGraphNodeGetContainingGraph, GraphNodeGetContainingGraph,
    (CUgraphNode node, CUgraph* graph), (node, graph))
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
