// Internal.

#ifndef CUSEAM_SYMM_MEM_KERNELS_IMAGE_H_
#define CUSEAM_SYMM_MEM_KERNELS_IMAGE_H_

namespace cuseam::symm {

// kernels.cu, as a fatbin.
extern const unsigned char kKernelImage[];

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_KERNELS_IMAGE_H_
