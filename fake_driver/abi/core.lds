{
  global: CuseamAttach*; CuseamNoteDlsym; CuseamOperator*;
  local: *;
};
