{
  global: cublas*; CuseamAttachBlas;
  local: *;
};
