{
  global: CuseamAttach*;
  local: *;
};
