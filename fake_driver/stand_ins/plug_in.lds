{ global: CuseamRegisterStandIns; local: *; };
