#ifndef CUSEAM_FAKE_DRIVER_PTX_DECODING_DEVICE_RUNTIME_H_
#define CUSEAM_FAKE_DRIVER_PTX_DECODING_DEVICE_RUNTIME_H_

#include "cuseam/fake_driver/ptx/unit.h"

namespace cuseam::ptx {

// Our own PTX for the functions of libcudadevrt that Numba's grid groups call. NVIDIA's copy comes
// to the driver as machine code.
const Unit& DeviceRuntime();

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_DECODING_DEVICE_RUNTIME_H_
