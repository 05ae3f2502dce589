{
  global: CuseamAttach*; CuseamNoteDlsym;
  local: *;
};
