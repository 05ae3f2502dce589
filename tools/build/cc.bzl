"""The C++ rules with the project's flags, which a downstream .bazelrc would not supply."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load(":unity.bzl", "unity_sources")

# Keep in step with MODULE.bazel.
VERSION = "0.1.0"

COPTS = ["-std=c++20", "-Wall", "-Wextra", "-Wshadow", "-Wno-missing-braces", "-Wno-missing-field-initializers"]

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

def _precompiled(name):
    """The options and the dependency with which a target uses a header of //tools/build."""
    if not name:
        return struct(copts = [], deps = [])
    header = Label("//tools/build:precompiled_" + name)
    path = "/".join([part for part in ["$(BINDIR)", header.workspace_root, header.package, header.name] if part])
    settings = [Label("//tools/build:precompile_" + it) for it in (["all"] if name == "standard" else ["all", "tests"])]
    choose = lambda value: select({it: value for it in settings} | {"//conditions:default": []})
    return struct(copts = choose(["-include", path + ".h", "-include", path + ".stamp.h", "-Winvalid-pch"]), deps = choose([header]))

def cuseam_library(name, srcs = [], unity = False, precompiled = "standard", copts = [], deps = [], **kwargs):
    """A cc_library whose headers are included as "cuseam/<package>/<file>". See unity.bzl.

    Args:
      name: as for cc_library.
      srcs: likewise.
      unity: whether to compile the sources several at a time.
      precompiled: "standard", None, or for UNOPTIMIZED test code "gtest" or "mock".
      copts: as for cc_library.
      deps: likewise.
      **kwargs: likewise.
    """
    header = _precompiled(precompiled if srcs else None)
    cc_library(
        name = name,
        srcs = _sources(name, srcs, unity),
        copts = COPTS + copts + header.copts,
        deps = deps + header.deps,
        include_prefix = "cuseam/" + native.package_name(),
        linkstatic = True,
        strip_include_prefix = "/" + native.package_name(),
        **kwargs
    )

def cuseam_binary(name, copts = [], linkopts = [], is_cxx = True, **kwargs):
    """A program or shared library that needs nothing but glibc where it runs."""

    # A sanitizer finds __cxa_throw at start-up, before the program loads the fake, which throws.
    throws = [] if kwargs.get("linkshared") else select({it: ["-Wl,--no-as-needed", "-lstdc++"] for it in SANITIZED} | {"//conditions:default": []})
    cc_binary(
        name = name,
        copts = (COPTS if is_cxx else []) + copts,
        linkopts = linkopts + throws + STATIC_CXX_RUNTIME,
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

def cuseam_test_binary(name, srcs, unity = False, copts = [], deps = [], **kwargs):
    """A program that links GoogleTest or Google Benchmark, and that something else runs."""
    header = _precompiled("gtest" if copts == UNOPTIMIZED else "standard")
    cc_binary(
        name = name,
        srcs = _sources(name, srcs, unity),
        copts = COPTS + copts + header.copts,
        deps = deps + header.deps,
        testonly = True,
        **kwargs
    )

def cuseam_test(name, srcs, unity = False, precompiled = "gtest", deps = [], linkopts = [], size = "small", **kwargs):
    """A GoogleTest test."""
    header = _precompiled(precompiled)
    cc_test(
        name = name,
        srcs = _sources(name, srcs, unity),
        copts = COPTS + UNOPTIMIZED + header.copts,
        deps = deps + [Label("@googletest//:gtest_main")] + header.deps,
        linkopts = linkopts + ["-pthread"],
        linkstatic = True,
        size = size,
        **kwargs
    )
