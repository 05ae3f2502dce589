// The fake in process, with no test framework.

#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/fake_driver/profiles/machine_file.h"

int main() {
  const auto machine = cuseam::ParseMachineFile("gpus = '2xL4'", "a string");
  if (!machine) return 1;
  cuseam::FakeDriver driver(*machine);
  int count = 0;
  driver.Init(0);
  driver.DeviceGetCount(&count);
  return count == 2 ? 0 : 1;
}
