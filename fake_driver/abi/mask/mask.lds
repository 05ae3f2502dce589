{
  global: kCuseamMask;
  local: *;
};
