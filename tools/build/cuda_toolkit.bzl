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

cc_library(
    name = "nvml_headers",
    hdrs = ["include/nvml.h"],
    includes = ["include"],
)
"""

def _cuda_toolkit(ctx):
    home = ctx.os.environ.get("CUDA_HOME") or "/usr/local/cuda"
    for include in ["include", "targets/x86_64-linux/include", "targets/sbsa-linux/include"]:
        if ctx.path("{}/{}/cuda.h".format(home, include)).exists:
            ctx.symlink("{}/{}".format(home, include), "include")
            tools = ctx.os.environ.get("CUSEAM_KERNEL_TOOLS") or home
            ctx.symlink(tools + "/bin", "bin")
            ctx.symlink(tools + ("/lib64" if ctx.path(tools + "/lib64").exists else "/lib"), "lib")
            ctx.file("BUILD.bazel", _BUILD)
            return
    fail("cuda.h is not under {}. Set CUDA_HOME to a CUDA toolkit, or build with tools/bazel.".format(home))

cuda_toolkit = repository_rule(
    implementation = _cuda_toolkit,
    environ = ["CUDA_HOME", "CUSEAM_KERNEL_TOOLS"],
    local = True,
)
