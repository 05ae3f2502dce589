"""Dependencies for WORKSPACE builds, under their Bazel Central Registry names."""

load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")
load("@bazel_tools//tools/build_defs/repo:utils.bzl", "maybe")
load(":cuda_toolkit.bzl", "cuda_toolkit")
load(":zipper.bzl", "zipper")

def _library(name, sources = [], headers = "include", include = "include"):
    return """
load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "{name}",
    srcs = glob({sources}),
    hdrs = glob(["{headers}/**"]),
    includes = ["{include}"],
    visibility = ["//visibility:public"],
)
""".format(name = name, sources = sources, headers = headers, include = include)

def _system_library_impl(ctx):
    ctx.file("./{}/BUILD.bazel".format(ctx.attr.package), "\n".join(['load("@rules_cc//cc:defs.bzl", "cc_library")'] + [
        'cc_library(name = "{}", linkopts = {}, visibility = ["//visibility:public"])'.format(*target)
        for target in ctx.attr.linkopts.items()
    ]))

# For libraries that have no Bazel build outside the registry.
_system_library = repository_rule(
    implementation = _system_library_impl,
    attrs = {
        "linkopts": attr.string_list_dict(doc = "Those of each target."),
        "package": attr.string(doc = "Where the targets are."),
    },
)

def cuseam_dependencies():
    """Declares each dependency that the calling workspace has not declared already."""
    maybe(cuda_toolkit, name = "cuseam_cuda")
    maybe(zipper, name = "cuseam_zipper")
    maybe(_system_library, name = "elfutils", linkopts = {"libdw": ["-ldw", "-lelf"], "libelf": ["-lelf"]})
    maybe(_system_library, name = "libarchive", package = "libarchive", linkopts = {"libarchive": ["-larchive"]})
    maybe(_system_library, name = "lz4", linkopts = {"lz4": ["-llz4"]})
    maybe(_system_library, name = "zstd", linkopts = {"zstd": ["-lzstd"]})
    maybe(
        http_archive,
        name = "cli11",
        build_file_content = _library("cli11"),
        integrity = "sha256-xuprLlYIs+qGF5mb1fR0IMcbLr243EdnwQNNHaV4VxE=",
        strip_prefix = "CLI11-2.6.2",
        url = "https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.6.2.tar.gz",
    )
    maybe(
        http_archive,
        name = "eigen",
        build_file_content = _library("eigen", headers = "Eigen", include = "."),
        integrity = "sha256-6cMm3IwFzR4ETHHzDxsuNKYWGjtuz0RdVrU/8WaePew=",
        strip_prefix = "eigen-5.0.1",
        url = "https://github.com/eigen-mirror/eigen/archive/refs/tags/5.0.1.tar.gz",
    )
    maybe(
        http_archive,
        name = "google_benchmark",
        integrity = "sha256-szRljt01788GqZ2b4h5Ok+CSvV+VB0wWc9XIcF2VwQQ=",
        strip_prefix = "benchmark-1.9.4",
        url = "https://github.com/google/benchmark/archive/refs/tags/v1.9.4.tar.gz",
    )
    maybe(
        http_archive,
        name = "googletest",
        sha256 = "65fab701d9829d38cb77c14acdc431d2108bfdbf8979e40eb8ae567edf10b27c",
        strip_prefix = "googletest-1.17.0",
        url = "https://github.com/google/googletest/releases/download/v1.17.0/googletest-1.17.0.tar.gz",
    )
    maybe(
        http_archive,
        name = "nlohmann_json",
        build_file_content = _library("json"),
        integrity = "sha256-uMsO8t1/V/GJM5l8mTS7H6liWU9wHNWo08LIBUFVk3I=",
        url = "https://github.com/nlohmann/json/releases/download/v3.12.0/include.zip",
    )
    maybe(
        http_archive,
        name = "rapidcheck",
        build_file_content = _library("rapidcheck", ["src/**"]),
        integrity = "sha256-eueo1ZVg+U62jtCf2lmr2Ycf47DPxazGBQbeUGKJqiQ=",
        strip_prefix = "rapidcheck-ff6af6fc683159deb51c543b065eba14dfcf329b",
        url = "https://github.com/emil-e/rapidcheck/archive/ff6af6fc683159deb51c543b065eba14dfcf329b.tar.gz",
    )
    maybe(
        http_archive,
        name = "tl-expected",
        build_file_content = _library("tl-expected"),
        integrity = "sha256-mgT09HL7tcML9gQC8cpibEp2mH+GeXjQuKNderP7j+c=",
        strip_prefix = "expected-1.3.1",
        url = "https://github.com/TartanLlama/expected/archive/refs/tags/v1.3.1.tar.gz",
    )
    maybe(
        http_archive,
        name = "tomlplusplus",
        build_file_content = _library("toml++-src"),
        integrity = "sha256-hRf2WTik+q6cz467NmMaOMHK37XvqF2acuFbnpfSUVU=",
        strip_prefix = "tomlplusplus-3.4.0",
        url = "https://github.com/marzer/tomlplusplus/archive/refs/tags/v3.4.0.tar.gz",
    )
