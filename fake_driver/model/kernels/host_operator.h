// An operator of a framework's that the calling thread computes, in place of its kernels.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_KERNELS_HOST_OPERATOR_H_
#define CUSEAM_FAKE_DRIVER_MODEL_KERNELS_HOST_OPERATOR_H_

#include <cstddef>
#include <string>
#include <vector>

#include "cuseam/fake_driver/model/streams/stream.h"

namespace cuseam::model {

class DriverInstance;

// It reads memory as its stream leaves it. Under a schedule that holds work, its writes are held
// as a kernel's are. Nothing here is a call of the driver's, so nothing traces or fails it.
// Each function fails by throwing a Failure.
class HostOperator {
 public:
  // Waits for the stream, and counts the operator. The caller keeps other operators off the stream
  // until the end. A stream that is capturing gives CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED.
  HostOperator(DriverInstance& instance, std::string name, CUdevice device, CUstream stream);

  // The bytes of a range of device memory, for as long as this lives.
  std::byte* Borrow(CUdeviceptr address, std::size_t size, bool write);

  // Queues a memset, under which untouched pages cost the host nothing.
  void Zero(CUdeviceptr address, std::size_t size);

  // Queues the writes that were not made in place.
  void End();

 private:
  struct Loan {
    Claim claim;
    View view;
    std::vector<std::byte> copy;      // Empty if the view itself was lent.
    std::vector<std::byte> original;  // Kept for a read too: not every schema declares its writes.
  };

  DriverInstance& instance_;
  std::string name_;
  StreamPtr stream_;
  std::vector<Loan> loans_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_KERNELS_HOST_OPERATOR_H_
