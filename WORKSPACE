workspace(name = "cuseam")

load("//tools/build:dependencies.bzl", "cuseam_dependencies")

cuseam_dependencies()
