#ifndef CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_EDGE_H_
#define CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_EDGE_H_

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::model {

struct GraphNode;

// An edge, as one of its ends sees it.
struct Edge {
  // A kernel's ports, and the type of an edge that lets the next kernel start early. Waiting for
  // all of the first kernel is one of the orders that they allow.
  static constexpr unsigned char kProgrammaticPort = 1;
  static constexpr unsigned char kLaunchOrderPort = 2;
  static constexpr unsigned char kProgrammaticType = 1;

  GraphNode* node;
  CUgraphEdgeData data{};
};

inline constexpr char kEdgeDataIsLost[] = "an edge has data, and the call has no array for it";

inline bool IsSame(const CUgraphEdgeData& left, const CUgraphEdgeData& right) {
  return left.from_port == right.from_port && left.to_port == right.to_port &&
         left.type == right.type;
}

inline bool IsPlain(const CUgraphEdgeData& data) { return IsSame(data, {}); }

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_EDGE_H_
