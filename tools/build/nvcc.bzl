"""Compiles a .cu file: to a .fatbin, which has the device code alone, to a .o, or to a program."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

# Machine code for each GPU that this nvcc knows, and its PTX, for later GPUs and for the fake.
# Drivers before 12.4 cannot unpack all that later toolkits pack.
_COMPILE = """
set -eu
nvcc=$(readlink -f "$1"); shift
gpus=$1; shift
targets=
for gpu in $("$nvcc" --list-gpu-code | sed -nE "s/^sm_($gpus)\\$/\\1/p"); do
  targets="$targets -gencode=arch=compute_$gpu,code=sm_$gpu -gencode=arch=compute_$gpu,code=compute_$gpu"
done
exec "$nvcc" -std=c++17 --no-compress -Werror all-warnings -Wno-deprecated-gpu-targets $targets "$@"
"""

def _nvcc(ctx):
    toolchain = find_cpp_toolchain(ctx)
    context = cc_common.merge_compilation_contexts(
        compilation_contexts = [library[CcInfo].compilation_context for library in ctx.attr.deps],
    )

    # For a build whose own compiler nvcc does not take.
    host_compiler = ctx.var.get("nvcc_host_compiler", toolchain.compiler_executable)
    arguments = ctx.actions.args().add(ctx.file._nvcc).add("|".join(ctx.attr.gpus)).add("-ccbin", host_compiler)
    modes = {"": ["-rdc=true"] if ctx.files.linked_with else [], "fatbin": ["--fatbin"], "o": ["--compile", "-Xcompiler=-fPIC"]}
    arguments.add_all(modes[ctx.outputs.out.extension]).add_all(ctx.files.linked_with)
    arguments.add_all(ctx.attr.copts)
    arguments.add_all(context.includes, format_each = "-I%s").add(ctx.file.src).add("-o", ctx.outputs.out)
    ctx.actions.run_shell(
        arguments = [arguments],
        command = _COMPILE,
        inputs = depset([ctx.file.src, ctx.file._nvcc] + ctx.files.linked_with, transitive = [context.headers, toolchain.all_files]),
        mnemonic = "Nvcc",
        outputs = [ctx.outputs.out],
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([ctx.outputs.out]))]

nvcc = rule(
    implementation = _nvcc,
    attrs = {
        "copts": attr.string_list(doc = "More options for nvcc."),
        "deps": attr.label_list(providers = [CcInfo], doc = "For their headers."),
        "gpus": attr.string_list(default = ["80", "90", "100"], doc = "Compute capabilities."),
        "linked_with": attr.label_list(allow_files = [".cu"], doc = "A program's other sources."),
        "out": attr.output(mandatory = True),
        "src": attr.label(allow_single_file = [".cu"]),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
        "_nvcc": attr.label(default = "@cuseam_cuda//:bin/nvcc", allow_single_file = True),
    },
    toolchains = use_cpp_toolchain(),
)
