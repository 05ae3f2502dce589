// The calls on streams and events that are not quite the driver's.

#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {

void StreamCreate(Call& call, CUstream* stream) { Check(call.InContext().StreamCreate(stream, 0)); }

void StreamGetDevice(Call& call, CUstream stream, int* device) {
  call.RequireExport("cuStreamGetDevice");
  Check(call.InContext().StreamGetDevice(stream, device));
}

void EventCreate(Call& call, CUevent* event) { Check(call.InContext().EventCreate(event, 0)); }

void EventElapsedTime(Call& call, float* milliseconds, CUevent start, CUevent end) {
  RequireOutput(milliseconds);
  call.Return(call.InContext().EventElapsedTime(milliseconds, start, end));
}

void EventElapsedTimeV2(Call& call, float* milliseconds, CUevent start, CUevent end) {
  call.RequireExport("cuEventElapsedTime_v2");
  EventElapsedTime(call, milliseconds, start, end);
}

}  // namespace cuseam::runtime
