// What tools/python/cuseam_torch calls in the core: model::HostOperator, for ctypes.
#ifndef CUSEAM_FAKE_DRIVER_ABI_HOST_OPERATORS_H_
#define CUSEAM_FAKE_DRIVER_ABI_HOST_OPERATORS_H_

#include <cstddef>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::model {
class DriverInstance;
class HostOperator;
}  // namespace cuseam::model

namespace cuseam::abi {

// Says which driver the operators are for.
void HostOperatorsUse(model::DriverInstance& instance);

}  // namespace cuseam::abi

extern "C" {

// These four give null or false if they fail. Ending an operator frees it, even then.
cuseam::model::HostOperator* CuseamOperatorBegin(const char* name, CUdevice device,
                                                 CUstream stream);
void* CuseamOperatorBorrow(cuseam::model::HostOperator* begun, CUdeviceptr address,
                           std::size_t size, bool write);
bool CuseamOperatorZero(cuseam::model::HostOperator* begun, CUdeviceptr address, std::size_t size);
bool CuseamOperatorEnd(cuseam::model::HostOperator* begun);

// The thread's last failure. The reason lasts until its next one.
CUresult CuseamOperatorFailure(const char** reason);

// Says that the operator cannot run, and reports it as a kernel that could not.
void CuseamOperatorRefuse(const char* name, const char* text);
}

#endif  // CUSEAM_FAKE_DRIVER_ABI_HOST_OPERATORS_H_
