"""Compiles a .cu file: to a .fatbin, which has the device code alone, or to a .o."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

# Machine code for each GPU that this nvcc knows, and PTX for later ones. Drivers before 12.4
# cannot unpack all that later toolkits pack.
_COMPILE = """
set -eu
nvcc=$(readlink -f "$1"); shift
targets=-gencode=arch=compute_80,code=compute_80
for gpu in $("$nvcc" --list-gpu-code | sed -nE 's/^sm_(80|90|100)$/\\1/p'); do
  targets="$targets -gencode=arch=compute_$gpu,code=sm_$gpu"
done
exec "$nvcc" -std=c++17 --no-compress -Werror all-warnings $targets "$@"
"""

def _nvcc(ctx):
    toolchain = find_cpp_toolchain(ctx)
    context = cc_common.merge_compilation_contexts(
        compilation_contexts = [library[CcInfo].compilation_context for library in ctx.attr.deps],
    )

    # For a build whose own compiler nvcc does not take.
    host_compiler = ctx.var.get("nvcc_host_compiler", toolchain.compiler_executable)
    arguments = ctx.actions.args().add(ctx.file._nvcc).add("-ccbin", host_compiler)
    arguments.add_all(["--fatbin"] if ctx.outputs.out.extension == "fatbin" else ["--compile", "-Xcompiler=-fPIC"])
    arguments.add_all(context.includes, format_each = "-I%s").add(ctx.file.src).add("-o", ctx.outputs.out)
    ctx.actions.run_shell(
        arguments = [arguments],
        command = _COMPILE,
        inputs = depset([ctx.file.src, ctx.file._nvcc], transitive = [context.headers, toolchain.all_files]),
        mnemonic = "Nvcc",
        outputs = [ctx.outputs.out],
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([ctx.outputs.out]))]

nvcc = rule(
    implementation = _nvcc,
    attrs = {
        "deps": attr.label_list(providers = [CcInfo], doc = "For their headers."),
        "out": attr.output(mandatory = True),
        "src": attr.label(allow_single_file = [".cu"]),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
        "_nvcc": attr.label(default = "@cuseam_cuda//:bin/nvcc", allow_single_file = True),
    },
    toolchains = use_cpp_toolchain(),
)
