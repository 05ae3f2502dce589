// Makes each row of the next table a constant: k_CU_CTX_SYNC_MEMOPS, or k_CUmemPoolProps_maxSize.
#define CUSEAM_ENUMERATOR(type, name, value, release, basis) \
  inline constexpr Declaration k_##name{                     \
      {release, basis}, Declaration::kEnumerator, #type, #name, value};
#define CUSEAM_MACRO(name, value, release, basis) \
  inline constexpr Declaration k_##name{{release, basis}, Declaration::kMacro, "", #name, value};
#define CUSEAM_FIELD(type, name, release, basis)  \
  inline constexpr Declaration k_##type##_##name{ \
      {release, basis}, Declaration::kField, #type, #type "::" #name, 0};
