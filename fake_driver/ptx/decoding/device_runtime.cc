#include "cuseam/fake_driver/ptx/decoding/device_runtime.h"

namespace cuseam::ptx {

// A group's handle is the address of the grid's workspace, whose third word counts arrivals.
const Unit& DeviceRuntime() {
  static const Unit& unit = *new Unit(R"(
    .version 7.0
    .target sm_70
    .address_size 64

    .visible .func (.reg .b64 handle) cudaCGGetIntrinsicHandle(.reg .b32 scope) {
      .reg .b32 low, high;
      mov.b32 high, %envreg1;
      mov.b32 low, %envreg2;
      mov.b64 handle, {low, high};
    }

    .visible .func (.reg .b32 error) cudaCGSynchronize(.reg .b64 handle, .reg .b32 flags) {
      .reg .b32 x, y, z, blocks, goal, seen;
      .reg .pred p;
      barrier.sync 0;
      mov.b32 x, %tid.x; mov.b32 y, %tid.y; mov.b32 z, %tid.z;
      or.b32 x, x, y; or.b32 x, x, z;
      setp.ne.b32 p, x, 0;
      @p bra done;
      mov.b32 x, %nctaid.x; mov.b32 y, %nctaid.y; mov.b32 z, %nctaid.z;
      mul.lo.u32 blocks, x, y; mul.lo.u32 blocks, blocks, z;
      atom.acq_rel.gpu.add.u32 goal, [handle+8], 1;
      div.u32 goal, goal, blocks;
      mad.lo.u32 goal, goal, blocks, blocks;
    wait:
      ld.acquire.gpu.u32 seen, [handle+8];
      setp.lt.u32 p, seen, goal;
      @p bra wait;
    done:
      barrier.sync 0;
      mov.b32 error, 0;
    })");
  return unit;
}

}  // namespace cuseam::ptx
