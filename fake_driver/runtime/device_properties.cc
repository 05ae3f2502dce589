#include <cstddef>
#include <cstring>

#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {
namespace {

// A driver that is older than an attribute leaves its field zero.
int Attribute(IDriver& driver, CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  const CUresult result = driver.DeviceGetAttribute(&value, attribute, device);
  if (result != CUDA_ERROR_INVALID_VALUE) Check(result);
  return value;
}

void Attributes(IDriver& driver, CUdevice device, int* values,
                std::initializer_list<CUdevice_attribute> attributes) {
  for (const CUdevice_attribute attribute : attributes)
    *values++ = Attribute(driver, device, attribute);
}

DeviceIdentity IdentityOf(IDriver& driver, CUdevice device) {
  DeviceIdentity identity{};
  Check(driver.DeviceGetName(identity.name, sizeof identity.name, device));
  Check(driver.DeviceGetUuid(&identity.uuid, device));
  Check(driver.DeviceTotalMem(&identity.totalGlobalMem, device));
  return identity;
}

#define CUSEAM_PROPERTY(type, field, attribute) \
  properties.field = static_cast<type>(Attribute(driver, device, CU_DEVICE_ATTRIBUTE_##attribute));
#define CUSEAM_PROPERTIES(field, ...) Attributes(driver, device, properties.field, {__VA_ARGS__});

DeviceProperties12 Read12(IDriver& driver, CUdevice device) {
  DeviceProperties12 properties{IdentityOf(driver, device)};
#define CUSEAM_RUNTIME_MAJOR 12
#include "cuseam/fake_driver/runtime/device_properties.inc"
#undef CUSEAM_RUNTIME_MAJOR
  return properties;
}

DeviceProperties13 Read13(IDriver& driver, CUdevice device) {
  DeviceProperties13 properties{IdentityOf(driver, device)};
#define CUSEAM_RUNTIME_MAJOR 13
#include "cuseam/fake_driver/runtime/device_properties.inc"
#undef CUSEAM_RUNTIME_MAJOR
  return properties;
}

template <class Properties>
void Write(Call& call, void* properties, int device, Properties (*read)(IDriver&, CUdevice),
           std::size_t size) {
  RequireOutput(properties);
  const Properties found = read(call.Driver(), device);
  std::memcpy(properties, &found, size);
}

// The structure's padding is where the reserved words start.
#define CUSEAM_END_OF(Properties, field) (offsetof(Properties, field) + sizeof(Properties::field))

}  // namespace

// In CUDA 12 the plain symbol has CUDA 11's layout, with which the later one starts.
void GetDeviceProperties(Call& call, void* properties, int device) {
  if (call.major() == 12) {
    Write(call, properties, device, Read12,
          CUSEAM_END_OF(DeviceProperties12, reservedSharedMemPerBlock));
  } else {
    Write(call, properties, device, Read13,
          CUSEAM_END_OF(DeviceProperties13, hostNumaMultinodeIpcSupported));
  }
}

void GetDevicePropertiesV2(Call& call, void* properties, int device) {
  Write(call, properties, device, Read12,
        CUSEAM_END_OF(DeviceProperties12, unifiedFunctionPointers));
}

}  // namespace cuseam::runtime
