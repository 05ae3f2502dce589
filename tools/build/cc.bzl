"""The C++ rules with the project's flags, which a downstream .bazelrc would not supply."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

_COPTS = ["-std=c++20", "-Wall", "-Wextra", "-Wshadow", "-Wno-missing-field-initializers"]

# Test code runs for milliseconds and takes several times as long to compile when optimised.
UNOPTIMIZED = ["-O0", "-U_FORTIFY_SOURCE"]

SANITIZED = [Label("//tools/build:asan"), Label("//tools/build:tsan")]

# Bazel appends -lstdc++, which undoes -static-libstdc++. The sanitizers need the shared one.
STATIC_CXX_RUNTIME = select({
    SANITIZED[0]: [],
    SANITIZED[1]: [],
    "//conditions:default": ["-l:libstdc++.a", "-static-libgcc", "-Wl,--as-needed"],
})

def cuseam_library(name, copts = [], **kwargs):
    """A cc_library whose headers are included as "cuseam/<package>/<file>"."""
    cc_library(
        name = name,
        copts = _COPTS + copts,
        include_prefix = "cuseam/" + native.package_name(),
        linkstatic = True,
        strip_include_prefix = "/" + native.package_name(),
        **kwargs
    )

def cuseam_binary(name, copts = [], linkopts = [], **kwargs):
    """A program or shared library that needs nothing but glibc where it runs."""
    cc_binary(name = name, copts = _COPTS + copts, linkopts = linkopts + STATIC_CXX_RUNTIME, **kwargs)

def cuseam_test_binary(name, copts = [], **kwargs):
    """A program that links GoogleTest or Google Benchmark, and that something else runs."""
    cc_binary(name = name, copts = _COPTS + copts, testonly = True, **kwargs)

def cuseam_test(name, deps = [], size = "small", **kwargs):
    """A GoogleTest test."""
    cc_test(
        name = name,
        copts = _COPTS + UNOPTIMIZED,
        deps = deps + [Label("@googletest//:gtest_main")],
        linkstatic = True,
        size = size,
        **kwargs
    )
