#ifndef CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_NODE_PARAMETERS_H_
#define CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_NODE_PARAMETERS_H_

#include <cstddef>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::model {

// CUgraphNodeParams as the newest toolkit lays it out. Older ones lack it, or some of its fields.
struct NodeParameters {
  static constexpr auto kConditionalType = static_cast<CUgraphNodeType>(13);

  struct Copy {
    int flags;
    int reserved;
    CUcontext context;
    CUDA_MEMCPY3D copy;
  };
  struct Fill {
    CUDA_MEMSET_NODE_PARAMS fill;
    CUcontext context;
  };
  struct Host {
    CUDA_HOST_NODE_PARAMS call;
    unsigned sync_mode;
  };
  struct Child {
    static constexpr unsigned kMoved = 1;

    CUgraph graph;
    unsigned ownership;
  };
  struct Conditional {
    cuuint64_t condition;
    unsigned type;
    unsigned size;
    CUgraph* bodies;
    CUcontext context;
  };

  CUgraphNodeType type;
  int reserved_head[3];
  union {
    unsigned char bytes[232];
    CUDA_KERNEL_NODE_PARAMS kernel;
    Copy copy;
    Fill fill;
    Host host;
    Child child;
    CUevent event;
    CUDA_MEM_ALLOC_NODE_PARAMS allocation;
    CUdeviceptr freed;
    CUDA_BATCH_MEM_OP_NODE_PARAMS words;
    Conditional conditional;
  };
  long long reserved_tail;
};

static_assert(sizeof(NodeParameters) == sizeof(CUgraphNodeParams));

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_NODE_PARAMETERS_H_
