"""NVIDIA's headers and compiler, from the toolkit that CUDA_HOME names.

CUSEAM_KERNEL_TOOLS may name another toolkit for the compiler.
"""

_BUILD = """
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

exports_files(["bin/fatbinary", "bin/nvcc", "bin/ptxas", "lib/libcudart_static.a"])

cc_library(
    name = "driver_headers",
    hdrs = glob(["include/cuda.h", "include/cudaProfiler*.h", "include/cudaTypedefs.h"]),
    includes = ["include"],
)

# NVIDIA's runtime, for tests: that of CUDA_HOME, and that of the compiler's toolkit.
[cc_library(
    name = name,
    srcs = glob([name + "/libcudart.so.*"]),
    hdrs = glob([name + "/include/*.h*", name + "/include/crt/*.h"]),
    includes = [name + "/include"],
) for name in ["runtime", "kernel_runtime"]]

cc_library(
    name = "nvml_headers",
    hdrs = ["include/nvml.h"],
    includes = ["include"],
)
"""

def _first_with(ctx, home, folders, file):
    for folder in folders:
        if ctx.path("{}/{}/{}".format(home, folder, file)).exists:
            return "{}/{}".format(home, folder)
    return None

def _include_folder(ctx, home):
    folder = _first_with(ctx, home, ["include", "targets/x86_64-linux/include", "targets/sbsa-linux/include"], "cuda.h")
    return folder or fail("cuda.h is not under {}. Set CUDA_HOME to a CUDA toolkit, or build with tools/bazel.".format(home))

def _link_runtime(ctx, name, home):
    ctx.symlink(_include_folder(ctx, home), name + "/include")
    for library in ["libcudart.so.13", "libcudart.so.12"]:
        folder = _first_with(ctx, home, ["lib64", "lib", "targets/x86_64-linux/lib"], library)
        if folder:
            ctx.symlink(folder + "/" + library, name + "/" + library)
            return

def _cuda_toolkit(ctx):
    home = ctx.os.environ.get("CUDA_HOME") or "/usr/local/cuda"
    tools = ctx.os.environ.get("CUSEAM_KERNEL_TOOLS") or home
    ctx.symlink(_include_folder(ctx, home), "include")
    ctx.symlink(tools + "/bin", "bin")
    ctx.symlink(tools + ("/lib64" if ctx.path(tools + "/lib64").exists else "/lib"), "lib")
    _link_runtime(ctx, "runtime", home)
    _link_runtime(ctx, "kernel_runtime", tools)
    ctx.file("BUILD.bazel", _BUILD)

cuda_toolkit = repository_rule(
    implementation = _cuda_toolkit,
    environ = ["CUDA_HOME", "CUSEAM_KERNEL_TOOLS"],
    local = True,
)
