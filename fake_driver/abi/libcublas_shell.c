void CuseamAttachBlas(int version);

__attribute__((constructor)) static void Attach(void) { CuseamAttachBlas(CUSEAM_BLAS_VERSION); }
