"""The one Skylib macro that Bazel's own tools load."""

def bzl_library(name, srcs = [], visibility = None, **_ignored):
    native.filegroup(name = name, srcs = srcs, visibility = visibility)
