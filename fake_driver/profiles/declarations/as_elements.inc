// Makes each row of the next table an element of an array of Declaration.
#define CUSEAM_ENUMERATOR(type, name, value, release, basis) \
  {{release, basis}, Declaration::kEnumerator, #type, #name, value},
#define CUSEAM_MACRO(name, value, release, basis) \
  {{release, basis}, Declaration::kMacro, "", #name, value},
#define CUSEAM_FIELD(type, name, release, basis) \
  {{release, basis}, Declaration::kField, #type, #type "::" #name, 0},
