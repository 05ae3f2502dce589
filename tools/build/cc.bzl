"""The C++ rules with the project's flags, which a downstream .bazelrc would not supply."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load(":unity.bzl", "unity_sources")

# Keep in step with MODULE.bazel.
VERSION = "0.1.0"

_COPTS = ["-std=c++20", "-Wall", "-Wextra", "-Wshadow", "-Wno-missing-field-initializers"]

# Test code runs for milliseconds and takes several times as long to compile when optimised.
UNOPTIMIZED = ["-O0", "-U_FORTIFY_SOURCE"]

SANITIZED = [Label("//tools/build:asan"), Label("//tools/build:tsan")]

# Bazel appends -lstdc++, which undoes -static-libstdc++. The sanitizers need the shared one.
STATIC_CXX_RUNTIME = select({
    SANITIZED[0]: [],
    SANITIZED[1]: [],
    "//conditions:default": ["-l:libstdc++.a", "-static-libgcc", "-Wl,--as-needed"],
}) + select({
    # The archive's debug information is 10 MB, and names the machine that built it.
    Label("//tools/build:release"): ["-Wl,--strip-debug"],
    "//conditions:default": [],
})

def _sources(name, srcs, unity):
    return unity_sources(name, srcs) if unity else srcs

def cuseam_library(name, srcs = [], unity = False, copts = [], **kwargs):
    """A cc_library whose headers are included as "cuseam/<package>/<file>". See unity.bzl."""
    cc_library(
        name = name,
        srcs = _sources(name, srcs, unity),
        copts = _COPTS + copts,
        include_prefix = "cuseam/" + native.package_name(),
        linkstatic = True,
        strip_include_prefix = "/" + native.package_name(),
        **kwargs
    )

def cuseam_binary(name, copts = [], linkopts = [], is_cxx = True, **kwargs):
    """A program or shared library that needs nothing but glibc where it runs."""
    cc_binary(
        name = name,
        copts = (_COPTS if is_cxx else []) + copts,
        linkopts = linkopts + STATIC_CXX_RUNTIME,
        **kwargs
    )

def cuda_program(name, deps = [], linkopts = [], toolkit = Label("@cuseam_cuda//:driver_headers"), **kwargs):
    """A program that links libcuda.so.1 as -lcuda would, and knows nothing of cuseam."""
    stub = Label("//fake_driver/abi:stub/libcuda.so.1")
    cuseam_binary(
        name = name,
        additional_linker_inputs = [stub],
        deps = deps + [toolkit],
        linkopts = linkopts + ["$(execpath {})".format(stub), "-ldl"],
        **kwargs
    )

def cuseam_test_binary(name, srcs, unity = False, copts = [], **kwargs):
    """A program that links GoogleTest or Google Benchmark, and that something else runs."""
    cc_binary(name = name, srcs = _sources(name, srcs, unity), copts = _COPTS + copts, testonly = True, **kwargs)

def cuseam_test(name, srcs, unity = False, deps = [], linkopts = [], size = "small", **kwargs):
    """A GoogleTest test."""
    cc_test(
        name = name,
        srcs = _sources(name, srcs, unity),
        copts = _COPTS + UNOPTIMIZED,
        deps = deps + [Label("@googletest//:gtest_main")],
        linkopts = linkopts + ["-pthread"],
        linkstatic = True,
        size = size,
        **kwargs
    )
