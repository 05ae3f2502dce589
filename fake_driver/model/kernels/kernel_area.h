#ifndef CUSEAM_FAKE_DRIVER_MODEL_KERNELS_KERNEL_AREA_H_
#define CUSEAM_FAKE_DRIVER_MODEL_KERNELS_KERNEL_AREA_H_

#include <climits>

#include "cuseam/fake_driver/model/handle_table.h"
#include "cuseam/fake_driver/model/kernels/device_heap.h"
#include "cuseam/fake_driver/model/kernels/kernel_output.h"
#include "cuseam/fake_driver/model/kernels/module.h"
#include "cuseam/fake_driver/model/kernels/stand_ins.h"

namespace cuseam::model {

// The code that a process has loaded.
struct KernelArea {
  explicit KernelArea(Ledger& ledger)
      : modules(ledger, "module"),
        functions(ledger, "function"),
        libraries(ledger, "library"),
        of_libraries(ledger, "kernel"),
        linkers(ledger, "linker") {}

  // Unloads a context's modules. Libraries belong to none, and stay.
  void TearDown(const Context& context);

  HandleTable<CUmodule, Module> modules;
  HandleTable<CUfunction, Function> functions;
  HandleTable<CUlibrary, Library> libraries;
  HandleTable<CUkernel, LibraryKernel> of_libraries;
  HandleTable<CUlinkState, Linker> linkers;
  StandIns stand_ins;
  bool has_shipped_stand_ins = false;
  bool has_told_of_other_ptx = false;
  std::uint64_t launches = 0;                                     // That have run PTX.
  std::map<unsigned long long, std::optional<DeviceHeap>> heaps;  // By context id.
  KernelOutput output;
  Lane threads{INT_MAX};  // One each, since a kernel may wait for other work.
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_KERNELS_KERNEL_AREA_H_
