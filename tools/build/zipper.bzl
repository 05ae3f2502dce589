"""Bazel's zipper, as @cuseam_zipper//:zipper.

conda's Bazel has it in its prefix and not in @bazel_tools. tools/bazel gives that prefix as CUDA_HOME.
"""

def _zipper(ctx):
    of_conda = ctx.path(ctx.os.environ.get("CUDA_HOME", "") + "/bin/zipper")
    if of_conda.exists:
        ctx.symlink(of_conda, "zipper")
        ctx.file("BUILD.bazel", 'exports_files(["zipper"])')
    else:
        ctx.file("BUILD.bazel", 'alias(name = "zipper", actual = "@bazel_tools//tools/zip:zipper", visibility = ["//visibility:public"])')

zipper = repository_rule(
    implementation = _zipper,
    environ = ["CUDA_HOME"],
    local = True,
)
