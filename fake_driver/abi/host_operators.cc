#include "cuseam/fake_driver/abi/host_operators.h"

#include <atomic>
#include <memory>
#include <optional>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/base/uninstrumented.h"
#include "cuseam/fake_driver/model/driver_instance.h"
#include "cuseam/fake_driver/model/kernels/host_operator.h"

namespace cuseam::abi {
namespace {

std::atomic<model::DriverInstance*> driver_of_operators = nullptr;
thread_local model::Failure operator_failure;

model::DriverInstance& DriverOfOperators() {
  model::Require(driver_of_operators != nullptr, CUDA_ERROR_NOT_INITIALIZED,
                 "the fake driver is not loaded");
  return *driver_of_operators;
}

template <class Body>
bool Succeeds(const Body& body) {
  const model::Uninstrumented in_the_fake;
  std::optional<model::Failure> failure = model::Attempt(body);
  if (!failure) return true;
  operator_failure = *std::move(failure);
  return false;
}

}  // namespace

void HostOperatorsUse(model::DriverInstance& instance) { driver_of_operators = &instance; }

}  // namespace cuseam::abi

using cuseam::abi::DriverOfOperators;
using cuseam::abi::Succeeds;
using cuseam::model::HostOperator;

HostOperator* CuseamOperatorBegin(const char* name, CUdevice device, CUstream stream) {
  HostOperator* begun = nullptr;
  Succeeds([&] { begun = new HostOperator(DriverOfOperators(), name, device, stream); });
  return begun;
}

void* CuseamOperatorBorrow(HostOperator* begun, CUdeviceptr address, std::size_t size, bool write) {
  void* bytes = nullptr;
  Succeeds([&] { bytes = begun->Borrow(address, size, write); });
  return bytes;
}

bool CuseamOperatorZero(HostOperator* begun, CUdeviceptr address, std::size_t size) {
  return Succeeds([&] { begun->Zero(address, size); });
}

bool CuseamOperatorEnd(HostOperator* begun) {
  return Succeeds([&] { std::unique_ptr<HostOperator>(begun)->End(); });
}

CUresult CuseamOperatorFailure(const char** reason) {
  *reason = cuseam::abi::operator_failure.reason.c_str();
  return cuseam::abi::operator_failure.code;
}

void CuseamOperatorRefuse(const char* name, const char* text) {
  Succeeds([&] {
    DriverOfOperators().notices.Tell(cuseam::model::NoteKind::kKernelMissing, name, text);
  });
}
