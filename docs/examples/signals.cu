// The kernel of signals.cc: it adds the previous rank's words to its own, once they are ready.

#include "cuseam/symm_mem/device.h"

constexpr unsigned kReady = 0;  // Channels.
constexpr unsigned kRead = 1;

extern "C" __global__ void add_previous(cuseam::SymmetricView view, unsigned* sums) {
  const int previous = (view.rank + view.ranks - 1) % view.ranks;
  const bool failed = threadIdx.x == 0 && !cuseam::WaitSignal(view, previous, kReady);
  if (__syncthreads_or(failed)) return;

  sums[threadIdx.x] = cuseam::BufferOf<unsigned>(view, view.rank)[threadIdx.x] +
                      cuseam::BufferOf<unsigned>(view, previous)[threadIdx.x];

  __syncthreads();
  if (threadIdx.x == 0)
    (void)cuseam::PutSignal(view, previous, kRead);  // The host hears of a failure.
}
