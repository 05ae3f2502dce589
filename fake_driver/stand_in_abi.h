/* The C interface between the fake and the host functions that stand in for kernels.
 * stand_in.h wraps it for C++. The structures only ever grow at their ends. */
#ifndef CUSEAM_FAKE_DRIVER_STAND_IN_ABI_H_
#define CUSEAM_FAKE_DRIVER_STAND_IN_ABI_H_

/* NOLINTBEGIN(modernize-use-using): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One launch. It is valid until the stand-in returns, on the thread that it was called on.
 *
 * A function that returns NULL or 0 has faulted the launch, or found that it must stop, and the
 * stand-in should return. A fault is sticky, as it is on a GPU. */
typedef struct CuseamLaunch CuseamLaunch;
struct CuseamLaunch {
  size_t struct_size;
  const char* kernel;
  int device;
  unsigned grid[3];
  unsigned block[3];
  unsigned dynamic_shared_bytes;

  /* The %smid of each SM that the launch may use. */
  const unsigned* sms;
  size_t sm_count;

  const void* const* arguments;
  const size_t* argument_sizes;
  size_t argument_count;

  /* The host address of device memory, if this device may use all of the range so. */
  void* (*view)(const CuseamLaunch* launch, uint64_t address, size_t size, int writable);

  /* Writes to every member of a multicast address. */
  int (*multicast_store)(const CuseamLaunch* launch, uint64_t address, const void* value,
                         size_t size);

  /* Reads an aligned word from each member into `values`, and gives their number. */
  size_t (*multicast_load)(const CuseamLaunch* launch, uint64_t address, size_t size, void* values,
                           size_t most_members);

  /* Lets other work run for a moment. Call it in each turn of a loop that waits. */
  int (*pause)(const CuseamLaunch* launch);

  /* Faults the launch with a CUresult, as __trap() does with 719. */
  void (*fault)(const CuseamLaunch* launch, int error, const char* reason);

  /* The rest tell --check more than `view` does. An older fake lacks them: see struct_size. */

  /* As `view`, of a range of which only `rows` runs of `width` bytes are used. */
  void* (*view_rows)(const CuseamLaunch* launch, uint64_t address, size_t width, size_t pitch,
                     size_t rows, int writable);

  /* As `view`, of a word that is only used atomically, and so orders other accesses. */
  void* (*view_flag)(const CuseamLaunch* launch, uint64_t address, size_t size);

  /* Says that it does not end until the others that give this key have started. */
  void (*meet)(const CuseamLaunch* launch, uint64_t key);
};

/* Does the work of the whole grid. Launches on different streams run at the same time. */
typedef void (*CuseamStandIn)(const CuseamLaunch* launch, void* data);

typedef struct CuseamRegistry CuseamRegistry;
struct CuseamRegistry {
  size_t struct_size;

  /* `kernel` is the name in the image, so it is mangled unless the kernel is extern "C". */
  void (*add)(const CuseamRegistry* registry, const char* kernel, CuseamStandIn stand_in,
              void* data);
};

/* A plug-in library defines this. cuInit calls it, so it must not call the driver. */
__attribute__((visibility("default"))) void CuseamRegisterStandIns(const CuseamRegistry* registry);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-use-using) */

#endif  // CUSEAM_FAKE_DRIVER_STAND_IN_ABI_H_
